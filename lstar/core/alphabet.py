"""The boundary between users' symbols and outputs, and the integers used inside."""

from __future__ import annotations

import reprlib
import sys
from codecs import charmap_decode
from collections.abc import Hashable, Iterable, Sequence, Set
from functools import cached_property
from itertools import chain, repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lstar.errors import InputError

Word: TypeAlias = tuple[int, ...]
"""A word inside the library: indices into the alphabet."""

Symbols: TypeAlias = Sequence[Any]
"""A word as users write it: a `str`, or a sequence of symbols."""

Integers: TypeAlias = NDArray[np.integer[Any]]

PRINTABLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))
UNUSUAL_CHARACTERS = "\0\t\n\xa0\xe9\u0663\U0001f600"
"""NUL, tab, newline, and beyond ASCII a space, a letter, a digit and an emoji."""

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxtuple = _brief.maxlist = 16


def brief(value: object) -> str:
    """A `repr` short enough for a one-line message."""
    return _brief.repr(value)


class Alphabet(tuple[Any, ...]):
    """A tuple of distinct symbols. Its words are `str` if it was given as one, else tuples."""

    is_text: bool
    _list: list[Any]  # a subclass of tuple is slow to index
    _indices: dict[Hashable, int]

    def __new__(cls, symbols: Iterable[Hashable]) -> Alphabet:
        if isinstance(symbols, Alphabet):
            return symbols
        if isinstance(symbols, np.ndarray):
            symbols = symbols.tolist()
        elif isinstance(symbols, Set):
            symbols = sorted(symbols, key=repr)  # a set's own order changes between processes
        try:
            self = super().__new__(cls, symbols)
            self._indices = {symbol: index for index, symbol in enumerate(self)}
        except TypeError as error:
            raise InputError(f"the alphabet must be hashable symbols: {error}") from None
        if not self:
            raise InputError("the alphabet is empty")
        if len(self._indices) < len(self):
            repeated = next(s for index, s in enumerate(self) if self._indices[s] != index)
            raise InputError(f"the alphabet has {brief(repeated)} twice")
        self.is_text, self._list = isinstance(symbols, str), list(self)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Alphabet, ("".join(self) if self.is_text else tuple(self),)

    @cached_property
    def is_characters(self) -> bool:
        return all(isinstance(symbol, str) and len(symbol) == 1 for symbol in self)

    def encode_many(self, words: Sequence[Symbols]) -> tuple[Integers, Integers]:
        """All the words' indices end to end, and the words' lengths."""
        try:
            lengths = np.fromiter(map(len, words), np.int64, len(words))
            if self.is_characters and set(map(type, words)) <= {str}:
                text = "".join(map(str, words)).encode("utf-32-le", "surrogatepass")
                index_of = np.full(sys.maxunicode + 1, -1, np.int32)
                index_of[[*map(ord, self)]] = np.arange(len(self))
                indices = index_of[np.frombuffer(text, "<u4")]
            else:
                symbols = chain.from_iterable(words)
                indices = np.fromiter(map(self._indices.get, symbols, repeat(-1)), np.int32)
            if indices.min(initial=0) == 0:
                return indices, lengths
        except TypeError:
            pass
        for word in words:
            self.encode(word)  # names the word at fault
        raise InputError("each word must be a sequence of symbols")

    def encode(self, word: Symbols, role: str = "the word") -> Word:
        """Turn symbols into indices. `role` says what the word is, for the error message."""
        try:
            return tuple(map(self._indices.__getitem__, word))
        except KeyError as error:
            stray = brief(error.args[0])
            raise InputError(
                f"{role} {brief(word)} has {stray}, which is not in the alphabet"
            ) from None
        except TypeError:
            raise InputError(f"{role} {brief(word)} is not a sequence of symbols") from None

    def decode(self, word: Iterable[int]) -> Symbols:
        symbols = self._list
        spelled = [symbols[index] for index in word]
        return "".join(spelled) if self.is_text else tuple(spelled)

    def decode_many(self, words: Iterable[Word]) -> list[Symbols]:
        if self.is_text and len(self) <= 256 and "\ufffe" not in self._indices:  # a codec's gap
            table: Any = "".join(self)
            return [charmap_decode(bytes(word), "strict", table)[0] for word in words]
        return [*map(self.decode, words)]

    def quote(self, word: Iterable[int]) -> str:
        """An encoded word, as a message shows it."""
        return brief(self.decode(word))

    def select(self, indices: Iterable[int]) -> Alphabet:
        return Alphabet(self.decode(indices))


class Codebook(dict[Hashable, int]):
    """Numbers outputs in order of first appearance: `codebook[output]` is its code."""

    def __init__(self, outputs: Iterable[Hashable] = ()) -> None:
        self.outputs: list[Hashable] = []
        self.encode(outputs)

    def __missing__(self, output: Hashable) -> int:
        if output != output:
            raise InputError(f"{output!r} cannot be an output, since it does not equal itself")
        code = self[output] = len(self.outputs)
        self.outputs.append(output.item() if isinstance(output, np.generic) else output)
        return code

    def encode(self, outputs: Iterable[Hashable]) -> Integers:
        try:
            return np.fromiter(map(self.__getitem__, outputs), np.int32)
        except TypeError as error:
            raise InputError(f"outputs must be hashable: {error}") from None
