"""From a function's code or a program's files to words and tokens worth asking."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from oracles.hints.patterns import PatternWords, may_be_pattern
from oracles.hints.python_code import Text, texts_in
from oracles.hints.secrets import looks_secret, mentions_secret
from oracles.targets.programs import Program

MAX_WORDS = 1500
MAX_TOKENS = 1500
MAX_PATTERNS = 60
MAX_PATTERN_LENGTH = 10_000
MAX_BYTES = 16 << 20  # read from one program
MAX_SCRIPT_BYTES = 1 << 18
_MAX_TOKEN_LENGTH = 64
_MAX_LINE_LENGTH = 2000
_TOKENS_PER_PATTERN = 3  # its shortest words also serve as tokens
_PROSE_BLANKS = 3  # a string with so many is a sentence, not a token
_IN_QUOTES = re.compile(r"""(?<![\w'"])[rb]?(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|/(\^.+\$)/)""")
_BARE = re.compile(r"[^\s|;()\"'=,]+")
_C_STRING = re.compile(rb"(?<=\0)[!-~]{2,24}(?=\0)")
# Symbols of the linker, formats of printf, paths and options: most of any binary.
_MACHINERY = re.compile(r"^[-_/]|%|[a-z]_[a-z]|GLIBC|\.so\b|^\.(gnu|rela|note|debug|plt|got)")


def collect(
    box: Any, alphabet: Sequence[str], was_asked: Callable[[str], bool] = lambda _: False
) -> tuple[list[str], list[str]]:
    """Words of the box's patterns, and its short strings."""
    texts = _in_files(box.files()) if isinstance(box, Program) else texts_in(box, was_asked)
    drawing, words, patterns = PatternWords(alphabet), list[str](), 0
    whole, pieces = list[str](), list[str]()
    for text, flags, is_doc in texts:
        if is_doc or (flags is None and " " in text.strip()):
            pieces += _pieces(text, is_doc)
        if is_doc or len(text) > MAX_PATTERN_LENGTH or looks_secret(text):
            continue
        if (flags is not None or may_be_pattern(text)) and (
            patterns := patterns + 1
        ) <= MAX_PATTERNS:
            words += (drawn := drawing.draw(text, flags or 0))
            whole += drawn[:_TOKENS_PER_PATTERN]
            whole += re.findall(r"(?<![\\<])\b[A-Za-z]{2,}\b", text)
        if flags is None and text.count(" ") < _PROSE_BLANKS:
            whole.append(text)
    tokens = (t for t in dict.fromkeys(whole + pieces) if 1 < len(t) <= _MAX_TOKEN_LENGTH)
    safe = [token for token in tokens if not looks_secret(token)]
    return [*dict.fromkeys(words)][:MAX_WORDS], safe[:MAX_TOKENS]


def _pieces(text: str, is_doc: bool) -> Iterator[str]:
    """What prose puts in quotes; and the items of a list that is written as one string."""
    for line in text.splitlines():
        if len(line) < _MAX_LINE_LENGTH and not mentions_secret(line):
            yield from map("".join, _IN_QUOTES.findall(line))
            if not is_doc and not re.search(r"[.:!?]|\b(the|must|is|not|be)\b", text, re.I):
                yield from line.replace(",", " ").split()


def _in_files(paths: Iterable[Path]) -> Iterator[Text]:
    contents = []
    for path in paths:
        with suppress(OSError), path.open("rb") as file:
            contents.append(file.read(MAX_BYTES))
    # An interpreter's own strings say nothing about the script that it runs.
    if scripts := [data[:MAX_SCRIPT_BYTES] for data in contents if b"\0" not in data]:
        for script in scripts:
            yield from _in_script(script.decode(errors="replace"))
        return
    found = (match.decode() for data in contents for match in _C_STRING.findall(data))
    plain = {text: None for text in found if not _MACHINERY.search(text)}
    yield from map(Text, sorted(plain, key=lambda text: (not _is_wordy(text), len(text))))


def _is_wordy(text: str) -> bool:
    """Machine code has short printable stretches too."""
    return bool(re.fullmatch(r"\W?([A-Z]{3,}|[A-Z]?[a-z]{2,})([-.:/][a-z]*)*[0-9]*", text))


def _in_script(source: str) -> Iterator[Text]:
    lines, depth = [], 0
    for line in source.splitlines():
        if depth > 0 or mentions_secret(line[:_MAX_LINE_LENGTH]):
            # A value may go on below its name.
            depth = max(0, depth + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")))
        elif len(line) < _MAX_LINE_LENGTH and not line.lstrip().startswith(("#", "//")):
            lines.append(line)
    yield from (Text("".join(groups)) for line in lines for groups in _IN_QUOTES.findall(line))
    yield from (Text(word) for line in lines for word in _BARE.findall(_IN_QUOTES.sub(" ", line)))
