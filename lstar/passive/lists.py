"""Plain lists of words, one a line."""

import os
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from lstar.core.alphabet import Symbols, brief
from lstar.core.result import counted
from lstar.errors import FormatError, InputError
from lstar.formats.files import read_text
from lstar.formats.tables import in_file, parse_tokens
from lstar.models.finite import Dfa
from lstar.passive.competitions import is_unlabelled, unlabelled
from lstar.passive.deadline import paced
from lstar.passive.lookalikes import other_form
from lstar.passive.sample import Sample


def read_lists(
    positive: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    negative: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    *,
    alphabet: Iterable[Hashable] | None = None,
    tokens: bool = False,
    blank_lines: Literal["word", "skip"] | None = None,
    verbatim: bool = False,
) -> Sample:
    """Read files with one word a line, taken as it stands.

    By default one blank line among the words is the empty word, and those at the end are skipped.
    Unless `verbatim`, PAutomaC's form is read as such, and tables and event logs are refused.
    """
    pairs, places = [], []
    notes: list[str] = []
    for paths, label in ((positive, True), (negative, False)):
        for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
            lines = read_text(path).split("\n")
            lines = lines if lines[-1] else lines[:-1]
            if not lines and label:
                raise FormatError(f"{path} holds no words")
            try:
                entries = None if verbatim else _other_form(path, lines, tokens, notes)
                for number, word in entries or _words(path, lines, tokens, blank_lines, notes):
                    pairs.append((word, label))
                    places.append((path, number))
            except FormatError as error:
                raise in_file(path, error) from None
    return Sample(
        pairs,
        Dfa,
        alphabet,
        places=lambda i: "{}, line {}".format(*places[i]),
        notes=notes + padding_notes(pairs),
    )


def _other_form(
    path: Path, lines: list[str], tokens: bool, notes: list[str]
) -> list[tuple[int, Symbols]] | None:
    filled = [(number, line) for number, line in paced(enumerate(lines, 1)) if line.strip()]
    if not filled:
        return None
    if is_unlabelled(filled):
        notes.append(f"{path} is read in PAutomaC's form, with a header and lengths.")
        return [(entry.line, entry.word) for entry in unlabelled(filled)]
    if form := other_form(filled, path.suffix.lower() in (".csv", ".tsv"), tokens):
        raise FormatError(f"it looks like {form}. If each line is a word, give verbatim=True")
    return None


def _words(
    path: Path, lines: list[str], tokens: bool, blank_lines: str | None, notes: list[str]
) -> Iterator[tuple[int, Symbols]]:
    if not any(line.strip() != line for line in lines if line.strip()):
        lines = [line.strip() for line in lines]  # stray blanks on an empty line
    notes += _blank_line_notes(path, lines) if blank_lines is None else []
    while blank_lines is None and len(lines) > 1 and not lines[-1]:
        lines.pop()
    for number, line in paced(enumerate(lines, 1)):
        if line or blank_lines != "skip":
            yield number, word_on_line(number, line, tokens)


def _blank_line_notes(path: Path, lines: list[str]) -> list[str]:
    last_word = max((n for n, line in enumerate(lines, 1) if line), default=1)
    blank = [n for n, line in enumerate(lines[:last_word], 1) if not line]
    if len(blank) > 1:
        raise FormatError(
            f"lines {blank[0]} and {blank[1]}: blank lines may be gaps or the empty word; "
            "give blank_lines='skip' or blank_lines='word'"
        )
    if blank:
        return [f"The blank line {blank[0]} of {path} is the empty word (see blank_lines=)."]
    if len(lines) > last_word:
        return [f"Blank lines at the end of {path} are skipped (see blank_lines=)."]
    return []


def padding_notes(pairs: list[tuple[Symbols, Any]]) -> list[str]:
    padded = [word for word, _ in pairs if isinstance(word, str) and word != word.strip()]
    count = counted(len(padded), "word")
    return (
        [f"Blanks are kept at the ends of {count}, such as {brief(padded[0])}."] if padded else []
    )


def word_on_line(line: int, text: str, tokens: bool) -> Symbols:
    try:
        return parse_tokens(text) if tokens else text
    except InputError as error:
        raise FormatError(f"line {line}: {error}") from None
