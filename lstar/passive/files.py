"""Samples in files: Abbadingo, StaMinA, CSV and TSV, and JSON Lines."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lstar.alphabet import Symbols, brief
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.errors import FormatError
from lstar.formats.files import read_text
from lstar.formats.tables import truth_value
from lstar.passive.columns import WORD_NAMES, label_name, word_rows
from lstar.passive.lists import padding_notes, word_on_line
from lstar.passive.sample import Sample
from lstar.result import counted
from lstar.values import from_plain

_ABBADINGO_HEADER = re.compile(r"\s*[0-9]{1,12}\s+[0-9]{1,12}(:0)?\s*")  # FlexFringe adds :0
_STAMINA_ROW = re.compile(r"\s*[-+?](\s.*)?")
_TABLES = (".csv", ".tsv")


class _Entry(NamedTuple):
    line: int
    word: Symbols
    label: Any


def read_sample(
    path: str | os.PathLike[str],
    *,
    kind: type[Automaton] | None = None,
    alphabet: Iterable[Hashable] | None = None,
    tokens: bool = False,
    word: str | None = None,
    label: str | None = None,
) -> Sample:
    """Read labelled words. The content tells the format, unless the name ends in .csv or .tsv.

    Words in a table are characters or, with `tokens`, tokens between blanks or commas. `word` and
    `label` name columns, or keys in JSON.
    """
    path = Path(path)
    text = read_text(path)
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    # A title or a comment may stand above the data of the competitions' formats.
    data = [(n, line) for n, line in lines if not line.lstrip().startswith("#")]
    start = next((i for i, (_, x) in enumerate(data[:5]) if re.match(r"\s*[-+?\d]", x)), 0)
    title, body = data[:start], data[start:]
    is_json = path.suffix.lower() in (".jsonl", ".ndjson")
    is_table = (
        not data
        or path.suffix.lower() in _TABLES
        or any(re.search(r"[,;\t]\s*\d$", x) for _, x in title)
    )
    notes: list[str] = []
    traces = False
    try:
        if not lines:
            raise FormatError("it holds no words")
        if not is_table and (is_json or data[0][1].lstrip().startswith(("{", "["))):
            entries, kind, traces = _json_lines(data, kind, tokens, word, label)
        elif not is_table and _is_abbadingo(body):
            entries = _labelled(_abbadingo(body), "-1", notes)
        elif not is_table and 2 * sum(map(_is_stamina, body)) > len(body):
            entries = _labelled(map(_stamina, body), "?", notes)
        else:
            rows = word_rows(text, path.suffix.lower(), word, label, kind in (None, Dfa))
            entries = [_Entry(n, word_on_line(n, w, tokens), text) for n, w, text in rows]
            if kind is Mealy:
                entries = [_Entry(n, w, word_on_line(n, text, True)) for n, w, text in entries]
        if kind in (None, Dfa):
            entries = list(map(_with_truth, entries))
    except FormatError as error:
        place = ", " if str(error).startswith("line") else ": "
        raise FormatError(f"{path}{place}{error}") from None
    pairs = [(entry.word, entry.label) for entry in entries]
    return Sample(
        pairs,
        kind or Dfa,
        alphabet,
        traces=traces,
        places=lambda index: f"{path}, line {entries[index].line}",
        notes=notes + padding_notes(pairs),
    )


def _with_truth(entry: _Entry) -> _Entry:
    if (truth := truth_value(str(entry.label))) is None:
        raise FormatError(
            f"line {entry.line}: the label {brief(entry.label)} is not 1 or 0, true or false, or "
            "yes or no; for other labels give --kind moore, and for another column --label"
        )
    return entry._replace(label=truth)


def _is_abbadingo(lines: list[tuple[int, str]]) -> bool:
    rows = [line.split() for _, line in lines[1:20]]
    fitting = sum(len(row) > 1 and row[1] == str(len(row) - 2) for row in rows)
    return bool(_ABBADINGO_HEADER.fullmatch(lines[0][1])) and 2 * fitting > len(rows)


def _abbadingo(lines: list[tuple[int, str]]) -> Iterator[_Entry]:
    for number, line in lines[1:]:
        label, *fields = line.split()
        if not fields or fields[0] != str(len(fields) - 1):
            raise FormatError(f"line {number}: expected a label, a length, and that many symbols")
        yield _Entry(number, fields[1:], label)
    if (promised := int(lines[0][1].split()[0])) != len(lines) - 1:
        raise FormatError(
            f"line {lines[0][0]}: the header promises {counted(promised, 'word')}, but there are "
            f"{len(lines) - 1:,}; the file may be cut short"
        )


def _is_stamina(line: tuple[int, str]) -> bool:
    return bool(_STAMINA_ROW.fullmatch(line[1]))


def _stamina(line: tuple[int, str]) -> _Entry:
    if not _is_stamina(line):
        raise FormatError(f"line {line[0]}: expected +, - or ?, and then the symbols")
    label, *symbols = line[1].split()
    return _Entry(line[0], symbols, label)


def _labelled(entries: Iterable[_Entry], unlabelled: str, notes: list[str]) -> list[_Entry]:
    """Drop the words without a label. Symbols of one character each make words into text."""
    given = list(entries)
    kept = [entry for entry in given if entry.label != unlabelled]
    if not kept:
        raise FormatError("none of its words has a label")
    if len(kept) < len(given):
        notes.append(f"Left out {counted(len(given) - len(kept), 'word')} without a label.")
    is_text = all(len(symbol) == 1 for entry in kept for symbol in entry.word)
    return [_Entry(n, "".join(word) if is_text else tuple(word), x) for n, word, x in kept]


def _json_lines(
    lines: list[tuple[int, str]],
    kind: type[Automaton] | None,
    tokens: bool,
    word_key: str | None,
    label_key: str | None,
) -> tuple[list[_Entry], type[Automaton] | None, bool]:
    entries, name = [], ""
    for number, line in lines:
        try:
            record = json.loads(line)
            if isinstance(record, list) and len(record) == 2:
                record = {word_key or "word": record[0], label_key or "label": record[1]}
            if not isinstance(record, dict):
                raise FormatError('expected an object such as {"word": "ab", "label": true}')
            fields = {key.casefold(): value for key, value in record.items()}
            words = [word_key.casefold()] if word_key else WORD_NAMES
            word = next((fields[key] for key in words if key in fields), None)
            name = name or label_name(fields, label_key) or ""
            if not isinstance(word, str | list) or name not in fields:
                raise FormatError(
                    "expected a word (text, or a list of symbols) and a label; --word and --label "
                    "name other keys"
                )
            symbols: Any = from_plain(word)
            label = from_plain(fields[name])
        except (ValueError, RecursionError) as error:
            cause = (
                f"it is not JSON with one record a line: {error.msg}"
                if hasattr(error, "msg")
                else error
            )
            raise FormatError(f"line {number}: {cause}") from None
        entries.append(
            _Entry(number, word_on_line(number, symbols, tokens and word == symbols), label)
        )
    if name == "output":
        return entries, kind or Moore, False
    if name != "outputs":
        return entries, kind, False
    first = entries[0]
    has_start = isinstance(first.label, tuple) and len(first.label) > len(first.word)
    return entries, kind or (Moore if has_start else Mealy), kind is not Dfa
