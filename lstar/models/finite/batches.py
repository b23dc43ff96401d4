"""Run many words through an automaton at once."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np

from lstar.core.alphabet import Integers, Word
from lstar.core.arrays import with_room


class WordBatch:
    """Encoded words in one flat array, so that each step of all of them is one gather."""

    def __init__(self) -> None:
        self.lengths: Integers = np.empty(0, np.int64)
        self._symbols: Integers = np.empty(0, np.int32)
        self._used = 0

    def extend(self, words: Sequence[Word]) -> None:
        symbols = np.fromiter(chain.from_iterable(words), np.int32)
        self.extend_flat(symbols, np.fromiter(map(len, words), np.int64))

    def extend_flat(self, symbols: Integers, lengths: Integers) -> None:
        start, self._used = self._used, self._used + len(symbols)
        self._symbols = with_room(self._symbols, self._used)
        self._symbols[start : self._used] = symbols
        self.lengths = np.append(self.lengths, lengths)

    def end_states(self, transitions: Integers) -> Integers:
        order = np.argsort(-self.lengths, kind="stable")  # the words still running come first
        places = (np.cumsum(self.lengths) - self.lengths)[order]
        running = len(order) - np.cumsum(np.bincount(self.lengths))
        table, width = transitions.ravel().astype(np.intp), transitions.shape[1]
        states = np.zeros(len(order), np.intp)
        for step, count in enumerate(running[:-1].tolist()):
            symbols = self._symbols[step:].take(places[:count])
            states[:count] = table.take(states[:count] * width + symbols)
        ends = np.empty_like(states)
        ends[order] = states
        return ends
