"""The row labels of an observation table, stored as a tree of arrays."""

from __future__ import annotations

import numpy as np

from lstar.core.alphabet import Integers, Word
from lstar.core.arrays import with_room


class PrefixTree:
    """A growing, prefix-closed set of words. Node 0 is the empty word.

    A million rows cost two integers each, and a teacher that has a transition table can follow
    all of them with array operations. Other teachers ask for `word(node)`.
    """

    def __init__(self) -> None:
        self.size = 1
        self.parents: Integers = np.zeros(1, np.int32)
        self.symbols: Integers = np.zeros(1, np.int32)
        self._words: dict[int, Word] = {0: ()}

    def add(self, parents: Integers, symbols: Integers) -> range:
        """Add one child to each of `parents`, and return the new nodes."""
        start, self.size = self.size, self.size + len(parents)
        self.parents = with_room(self.parents, self.size)
        self.symbols = with_room(self.symbols, self.size)
        self.parents[start : self.size] = parents
        self.symbols[start : self.size] = symbols
        return range(start, self.size)

    def word(self, node: int) -> Word:
        known, tail = node, []
        while known not in self._words:
            tail.append(self.symbols.item(known))
            known = self.parents.item(known)
        if tail:
            self._words[node] = self._words[known] + tuple(reversed(tail))
        return self._words[node]
