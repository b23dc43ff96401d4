"""Alphabets and words as they are typed on a command line or listed in a file."""

import re
import string
import sys
from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lstar.core.alphabet import Alphabet, Symbols, brief
from lstar.core.values import to_plain
from lstar.errors import InputError
from lstar.formats.files import read_text
from lstar.formats.tables import parse_tokens

MAX_SYMBOLS = 20_000

_PIECE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|.", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v"}
_NATURAL_RANGES = (string.digits, string.ascii_lowercase, string.ascii_uppercase)


class _Character(NamedTuple):
    value: str
    source: str

    @property
    def by_number(self) -> bool:
        return len(self.source) > 2


def given_alphabet(characters: str | None, symbols: str | None) -> Alphabet | None:
    if symbols is None:
        return None if characters is None else Alphabet(parse_alphabet(characters))
    if characters is not None:
        raise InputError("give --alphabet or --symbols, not both")
    return Alphabet(parse_tokens(symbols))


def parse_alphabet(text: str) -> str:
    """Characters, ranges such as `a-z`, and backslash escapes. Repeats count once."""
    pieces = [_character(source) for source in _PIECE.findall(text)]
    characters: dict[str, None] = {}
    index = 0
    while index < len(pieces):
        first = last = pieces[index]
        if index + 2 < len(pieces) and pieces[index + 1].source == "-":
            last = pieces[index + 2]
            _check_range(first, last)
            index += 2
        index += 1
        points = range(ord(first.value), ord(last.value) + 1)
        characters |= dict.fromkeys(map(chr, points[: MAX_SYMBOLS + 1]))
        if len(characters) > MAX_SYMBOLS:
            raise InputError(f"the alphabet has more than {MAX_SYMBOLS:,} symbols")
    return "".join(characters)


def _character(source: str) -> _Character:
    if len(source) > 2:
        if (point := int(source[2:], 16)) > sys.maxunicode:
            raise InputError(f"{source} in the alphabet is not a character")
        return _Character(chr(point), source)
    if len(source) == 2 and source[1].isalnum() and source[1] not in _ESCAPES:
        raise InputError(
            f"the alphabet has the unknown escape {source}; write a backslash as \\\\, "
            "and a class as a range such as 0-9"
        )
    return _Character(_ESCAPES.get(source[1:], source[-1]), source)


def _check_range(first: _Character, last: _Character) -> None:
    """`+-_` could be three characters or fifty-three, so only an evident range is taken as one."""
    evident = (
        any(first.value in kind and last.value in kind for kind in _NATURAL_RANGES)
        or (first.value in " !" and last.value == "~")
        or all(end.by_number or not end.value.isascii() for end in (first, last))
        or (first.by_number and last.value == "~")
    )
    typed = f"{first.source}-{last.source}"
    if evident and first.value > last.value:
        raise InputError(f"the range '{typed}' in the alphabet runs backwards")
    if not evident:
        raise InputError(
            f"'{typed}' in the alphabet is ambiguous: for a hyphen, write \\- or put it last; "
            "for a range, give both ends as \\xNN"
        )


def parse_word(text: str, alphabet: Alphabet | None, role: str) -> Symbols:
    """Without an alphabet, any text is a word."""
    if alphabet is None:
        return text
    word: Symbols = text
    if not alphabet.is_text:
        named = _by_name(alphabet)
        names = (text,) if text in named else parse_tokens(text)
        if alphabet.is_characters and not set(names) <= named.keys() and "," not in text:
            names = tuple(text)
        word = tuple(named.get(name, name) for name in names)
    alphabet.encode(word, role)
    return word


@lru_cache(maxsize=2)
def _by_name(alphabet: Alphabet) -> dict[str, Hashable]:
    """Symbols by their text, so that 0 can be typed. A string wins over its look-alike."""
    return {str(symbol): symbol for symbol in sorted(alphabet, key=lambda s: isinstance(s, str))}


def spell_word(word: Symbols) -> str:
    """The line that `parse_word` reads back."""
    line = word if isinstance(word, str) else ",".join(map(_spell_token, word))
    if "\n" in line or "\r" in line:
        raise InputError(f"the word {brief(word)} has a line break, so it needs --json")
    return line


def plain_word(word: Symbols) -> Any:
    """As a report in JSON has it."""
    return to_plain(word if isinstance(word, str) else tuple(word))


def listed(words: Sequence[Symbols]) -> str:
    return ", ".join(map(brief, words)) or "none"


def _spell_token(token: Hashable) -> str:
    text = str(token)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",]|^\s', text) else text


def read_words(path: Path, alphabet: Alphabet | None) -> list[Symbols]:
    """One word a line, taken as it stands. Blank lines are skipped."""
    lines = enumerate(read_text(path).split("\n"), 1)
    words = [
        parse_word(x, alphabet, f"{path}, line {n}: the example") for n, x in lines if x.strip()
    ]
    if not words:
        raise InputError(f"{path} holds no words")
    return words
