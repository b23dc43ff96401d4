"""Which short input sequences have been seen from which states of a hypothesis."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

from lstar.core.alphabet import Integers, Word
from lstar.core.observations import ObservationTree
from lstar.models.finite import Automaton

MAX_COVERED = 6  # inputs in a sequence
_SLOTS_PER_NODE, _MIN_BITS, _MAX_BITS = 64, 23, 28  # a sparse table, of 8 to 256 MiB

Key = TypeVar("Key", int, Integers)


class Coverage:
    """A table of hashes, filled from all observations. A collision can only postpone a test."""

    def __init__(self, tree: ObservationTree, hypothesis: Automaton) -> None:
        parents, symbols, depths, _ = tree.arrays()
        bits = (_SLOTS_PER_NODE * len(parents)).bit_length()
        self._mask = (1 << min(max(_MIN_BITS, bits), _MAX_BITS)) - 1
        seen = np.zeros(self._mask + 1, np.uint8)
        keys: Integers = tree.states(hypothesis).astype(np.int64)
        for length in range(1, MAX_COVERED + 1):
            keys = self._extended(keys[parents], symbols)
            seen[keys[depths >= length]] = 1
        self._seen = seen.data
        self._recent: list[int] = []

    def has(self, state: int, word: Word) -> bool:
        key = state
        for symbol in word:
            key = self._extended(key, symbol)
        return len(word) <= MAX_COVERED and bool(self._seen[key])

    def restart(self) -> None:
        self._recent = []

    def step(self, state: int, symbol: int) -> None:
        """Note a step of a planned test, and with it every sequence that ends there."""
        self._recent = [
            self._extended(key, symbol) for key in (state, *self._recent[: MAX_COVERED - 1])
        ]
        for key in self._recent:
            self._seen[key] = 1

    def _extended(self, key: Key, symbol: Key) -> Key:
        return ((key + 1) * 1_000_003 + symbol * 7_919) & self._mask
