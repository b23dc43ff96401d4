"""Limits on length, kept apart from the DFA that they restrict.

"At most 255 long" multiplies a DFA's states by 255. An `Outline` keeps the small DFA and the limit,
and writes out their product only for those who need the table.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lstar.core.alphabet import Alphabet, Integers, Word, brief
from lstar.core.arrays import row_keys
from lstar.errors import FormatError, TooLargeError
from lstar.models.finite.analysis import dead_states
from lstar.models.finite.minimize import minimal_tables
from lstar.models.finite.table import Table
from lstar.models.protocol import required
from lstar.render.labels import SetLabels

CLOSES, RELEASES = -1, -2
"""In place of a weight: the symbol ends a field, which must be within the limit, or need not be."""

MAX_WRITTEN_STATES = 500_000
_MAX_NUMBER = 10**9  # the sum of two still fits 32 bits
_IDLE = -1


@dataclass(frozen=True)
class Limit:
    """A field begins in any of `starts`, and runs while the symbols have weights.

    Its weights may add up to `most`. For the whole word, it begins in 0 and all symbols weigh 1.
    """

    starts: frozenset[int]
    weights: tuple[int, ...]
    most: int
    at_end: bool = True
    """Whether the end of the word closes a field, as opposed to releasing it."""

    @cached_property
    def safe_length(self) -> int:
        """No word of this length can pass the limit."""
        return self.most // max(1, *self.weights)

    def allows(self, word: Word, successors: list[list[int]]) -> bool:
        if len(word) <= self.safe_length:
            return True
        starts, weights, state, total = self.starts, self.weights, 0, _IDLE
        for symbol in word:
            if (weight := weights[symbol]) < 0:
                if total > self.most and weight == CLOSES:
                    return False
                total = _IDLE
            elif total != _IDLE:
                total += weight
            elif state in starts:
                total = weight
            state = successors[state][symbol]
        return total <= self.most or not self.at_end

    def describe(self, alphabet: Alphabet) -> str:
        def symbols(*weights: int) -> str:
            return SetLabels(alphabet)([s for s, w in enumerate(self.weights) if w in weights])

        inside = {weight for weight in self.weights if weight >= 0}
        text = f"at most {self.most:,} long"
        if 0 in inside:
            text = f"with at most {self.most:,} of {symbols(*inside - {0})}"
        elif inside != {1}:
            names = (
                name
                for name, sizes in encoded_sizes(alphabet).items()
                if all(w < 0 or w == size for w, size in zip(self.weights, sizes, strict=True))
            )
            text = f"at most {self.most:,} {next(names, 'in weight')}"
        start = "state " + " or ".join(map(str, sorted(self.starts)))
        if min(self.weights) < 0:
            text = f"each run of {symbols(*inside)} from {start} {text}"
        elif self.starts != {0}:
            text = f"the rest from {start} {text}"
        free = [symbols(RELEASES)] * (RELEASES in self.weights) + ["the end"] * (not self.at_end)
        return f"{text}, unless {' or '.join(free)} follows" if free else text

    def to_data(self) -> dict[str, Any]:
        return asdict(self) | {"starts": sorted(self.starts)}

    @classmethod
    def from_data(cls, data: Any, core: Table) -> Limit:
        if not isinstance(data, dict):
            raise FormatError(f"each limit must be an object, not {brief(data)}")
        starts, weights = required(data, "starts", list), required(data, "weights", list)
        most, at_end = required(data, "most", int), required(data, "at_end", bool)
        if not all(type(state) is int and 0 <= state < core.size for state in starts):
            raise FormatError(f'"starts" must be states from 0 to {core.size - 1}')
        in_range = (type(n) is int and RELEASES <= n <= _MAX_NUMBER for n in (*weights, most))
        if len(weights) != len(core.alphabet) or not all(in_range) or most < 0:
            raise FormatError(
                f"a limit needs a weight for each symbol, and at most {_MAX_NUMBER:,}"
            )
        return cls(frozenset(starts), tuple(weights), most, at_end)


@dataclass(frozen=True)
class Outline:
    """The words that `core` accepts and all `limits` allow."""

    core: Any
    """A `Dfa`. That class is built on this one, so it cannot be named here."""
    limits: tuple[Limit, ...]

    def allows(self, word: Word) -> bool:
        return all(limit.allows(word, self.core.successors) for limit in self.limits)

    def accepts(self, word: Word) -> bool:
        return bool(self.core.predict(word)) and self.allows(word)

    def over(self, symbols: Sequence[int]) -> Outline:
        """The same with only these of its symbols."""
        limits = (replace(x, weights=tuple(x.weights[s] for s in symbols)) for x in self.limits)
        return Outline(self.core.over(symbols), tuple(limits))

    @cached_property
    def tables(self) -> tuple[Integers, Integers]:
        """The transitions and codes of the minimal DFA."""
        weights = np.array([limit.weights for limit in self.limits], np.int32)
        _, firsts, class_of = np.unique(
            np.vstack([self.core.transitions, weights]),
            axis=1,
            return_index=True,
            return_inverse=True,
        )
        symbols = np.sort(firsts)  # in order, so that the states get their usual numbers
        transitions, codes = minimal_tables(*_product(self.core, self.limits, symbols))
        return transitions[:, np.searchsorted(symbols, firsts)[class_of.ravel()]], codes


def encoded_sizes(alphabet: Alphabet) -> dict[str, list[int]]:
    """Programs count the units of an encoding as often as they count characters."""
    units = [("UTF-8 bytes", "utf-8", 1), ("UTF-16 units", "utf-16-le", 2)] * alphabet.is_characters
    return {
        name: [len(symbol.encode(encoding, "surrogatepass")) // unit for symbol in alphabet]
        for name, encoding, unit in units
    }


def _product(core: Table, limits: Sequence[Limit], symbols: Integers) -> tuple[Integers, Integers]:
    """Breadth first, a level at a time. A state is a row: the core's state, then each total."""
    sink = core.size
    moves = np.vstack([core.transitions[:, symbols], np.full(len(symbols), sink)])
    moves[np.isin(moves, list(dead_states(core)))] = sink
    weights = np.array([limit.weights for limit in limits])[:, symbols].T
    begins = np.array([[s in limit.starts for limit in limits] for s in range(sink + 1)])
    most = np.array([limit.most for limit in limits])
    at_end = np.array([limit.at_end for limit in limits])
    strict = at_end & (weights != RELEASES).all(axis=0)

    level = np.array([[0] + [_IDLE] * len(limits)], np.int32)
    number, levels, rows = dict.fromkeys(row_keys(level), 0), [], []
    while len(level):
        levels.append(level)
        totals = np.maximum(level[:, 1:], begins[level[:, 0]] - 1)[:, None]
        after = np.where(
            (weights < 0) | (totals < 0), _IDLE, np.minimum(totals + weights, most + 1)
        )
        passed = ((totals > most) & (weights == CLOSES)) | ((after > most) & strict)
        states = np.where(passed.any(axis=2), sink, moves[level[:, 0]])
        after[states == sink] = _IDLE
        targets = np.dstack([states, after]).astype(np.int32).reshape(states.size, -1)
        old = len(number)
        numbers = np.array([number.setdefault(key, len(number)) for key in row_keys(targets)])
        if len(number) > MAX_WRITTEN_STATES:
            raise TooLargeError(
                f"with its limits written out, the DFA has over {MAX_WRITTEN_STATES:,} states"
            )
        rows.append(numbers.reshape(states.shape))
        found, places = np.unique(numbers, return_index=True)
        level = targets[places[found >= old]]
    states = np.vstack(levels)
    within = ~((states[:, 1:] > most) & at_end).any(axis=1)
    accepting = np.append(core.codes[:, 0] > 0, False)[states[:, 0]] & within
    return np.vstack(rows).astype(np.int32), accepting.astype(np.int32)[:, None]
