"""Symbols, words and sets of symbols as text in which nothing is invisible or ambiguous."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby

from lstar.core.alphabet import Alphabet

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

    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._characters = alphabet.is_characters
        self._quoted = not all(isinstance(symbol, str) for symbol in alphabet)

    def whole(self) -> str:
        """The alphabet itself, which is never `any`."""
        if self._characters:
            return f"[{class_body(self._alphabet, _in_class)}]"
        return self._listed(self._alphabet)

    def __call__(self, indices: Sequence[int]) -> str:
        symbols = [self._alphabet[index] for index in indices]
        if len(symbols) == 1 and symbols[0] not in _SPECKS:
            return self._listed(symbols)
        chosen = set(symbols)
        rest = [symbol for symbol in self._alphabet if symbol not in chosen]
        if self._characters:
            listed, others = (f"[{class_body(part, _in_class)}]" for part in (symbols, rest))
            others = f"[^{others[1:]}"
        else:
            listed, others = self._listed(symbols), f"all but {self._listed(rest)}"
        others = others if rest else "any"
        # The complement depends on the alphabet, so use it only when it is much shorter.
        return others if len(listed) > 2 * len(others) + 4 else listed

    def _listed(self, symbols: Iterable[Hashable]) -> str:
        return ", ".join(symbol_label(symbol, self._quoted) for symbol in symbols)


def class_body(characters: Iterable[str], spell: Callable[[str], str]) -> str:
    """The inside of a character class, with runs as ranges."""
    parts = []
    for run in sorted(_runs(characters), key=lambda run: not run[0].isalnum()):
        if len(run) >= (3 if run.isalnum() else 6):
            parts.append(f"{spell(run[0])}-{spell(run[-1])}")
        else:
            parts += map(spell, run)
    if spell("-") in parts:
        parts.remove(spell("-"))
        parts.append("-")
    return "".join(parts)


def _runs(characters: Iterable[str]) -> Iterator[str]:
    """Consecutive characters. A short run is cut where digits or letters begin and end."""
    points = enumerate(sorted(map(ord, characters)))
    for _, group in groupby(points, lambda item: item[1] - item[0]):
        run = "".join(chr(point) for _, point in group)
        yield from [run] if len(run) > 32 else ("".join(g) for _, g in groupby(run, str.isalnum))


def _in_class(character: str) -> str:
    return "\\" + character if character in "[]^-" else visible(character)
