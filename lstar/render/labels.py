"""Symbols, words and sets of symbols as text in which nothing is invisible or ambiguous."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

EMPTY_WORD = "ε"
SPACE = "␣"
_SPECKS = set(" .,:;'`_-")  # alone beside an arrow, these are easy to miss


def visible(text: str) -> str:
    """Show a space as ␣, and other unseen characters as Python escapes."""
    return "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    if character == " ":
        return SPACE
    unseen = not character.isprintable() or unicodedata.category(character) in ("Mn", "Me")
    if unseen or character in (SPACE, "\\"):
        return character.encode("unicode_escape").decode()
    return character


def symbol_label(symbol: Hashable, quoted: bool = False) -> str:
    """`quoted` tells "0" from 0 in an alphabet of mixed types."""
    if not isinstance(symbol, str):
        return output_label(symbol)
    quoted = quoted or not symbol or (len(symbol) > 1 and "," in symbol)
    return f'"{visible(symbol)}"' if quoted else visible(symbol)


def output_label(output: Hashable) -> str:
    text = str(output)
    if not text or text != text.strip():
        return f'"{visible(text)}"'
    return " ".join(map(visible, text.split(" ")))


def word_label(word: Sequence[Hashable]) -> str:
    if not word:
        return EMPTY_WORD
    label = visible(word) if isinstance(word, str) else " ".join(map(symbol_label, word))
    return f'"{label}"' if label == EMPTY_WORD else label


class SetLabels:
    """Labels for subsets of one alphabet: `[0-9a-f]` for characters, else a list."""

    def __init__(self, alphabet: Sequence[Hashable]) -> None:
        self._alphabet = alphabet
        self._characters = all(isinstance(s, str) and len(s) == 1 for s in alphabet)
        self._quoted = not all(isinstance(symbol, str) for symbol in alphabet)

    def __call__(self, indices: Sequence[int]) -> str:
        symbols = [self._alphabet[index] for index in indices]
        if not self._characters or (len(symbols) == 1 and symbols[0] not in _SPECKS):
            return ", ".join(symbol_label(symbol, self._quoted) for symbol in symbols)
        listed = _class_body(map(str, symbols))
        others = _class_body(map(str, set(self._alphabet) - set(symbols)))
        # The complement depends on the alphabet, so use it only when it is much shorter.
        if len(listed) > 2 * len(others) + 8:
            return f"[^{others}]" if others else "any"
        return f"[{listed}]"


def _class_body(characters: Iterable[str]) -> str:
    points = sorted(map(ord, characters))
    ranges, singles = [], []
    for _, group in groupby(enumerate(points), lambda item: item[1] - item[0]):
        run = [chr(point) for _, point in group]
        if len(run) >= (3 if run[0].isalnum() and run[-1].isalnum() else 6):
            ranges.append(f"{_in_class(run[0])}-{_in_class(run[-1])}")
        else:
            singles += run
    hyphen = "-" if "-" in singles else ""
    return "".join([*ranges, *(_in_class(single) for single in singles if single != "-"), hyphen])


def _in_class(character: str) -> str:
    return "\\" + character if character in "[]^-" else visible(character)
