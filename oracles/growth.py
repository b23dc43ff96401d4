"""Evidence that a target is not regular."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lstar.alphabet import Word
from lstar.errors import BoxError
from lstar.teacher import Oracle
from oracles.search import Scene

PROVEN_DEPTH = 128
_LEAST_REPEATS = 3
_LONGEST_UNIT = 6
_TRIES_PER_ROUND = 4
_TRIES_PER_SHAPE = 20


class _Run(NamedTuple):
    start: int
    stop: int
    unit: Word


class _Pump(NamedTuple):
    """A word with a run that may be counted against some later runs."""

    word: Word
    first: _Run
    later: list[_Run]

    def pumped(self, first_extra: int, later_extra: int) -> Word:
        word = self.word
        for run in reversed([self.first, *self.later]):
            extra = first_extra if run is self.first else later_extra
            word = word[: run.stop] + run.unit * extra + word[run.stop :]
        return word


class CountingProbe:
    """Looks for parts of a word that must be repeated equally often, as brackets must.

    If u·vᴺ·x·yᴺ·z gets another answer than u·vʲ·x·yᴺ·z for every j < N, then u·vᴺ reaches a state
    that no u·vʲ does. So all those words reach different states: the target has more than N.
    """

    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self._tried: dict[tuple[Word, ...], set[Word]] = defaultdict(set)

    def evidence(self, scene: Scene) -> str | None:
        for pump in islice(self._untried(scene), _TRIES_PER_ROUND):
            try:
                if self._counts(pump):
                    return self._describe(pump)
            except BoxError as error:
                # A parser that cannot recurse this deep need not fail the run for a probe.
                if not isinstance(error.__cause__, RecursionError):
                    raise
        return None

    def _untried(self, scene: Scene) -> Iterator[_Pump]:
        for pump in _pumps(scene):
            tried = self._tried[pump.first.unit, *(run.unit for run in pump.later)]
            if len(tried) < _TRIES_PER_SHAPE and pump.word not in tried:
                tried.add(pump.word)
                yield pump

    def _counts(self, pump: _Pump) -> bool:
        def answers(extras: range) -> list[object]:
            return [*self._oracle.ask([pump.pumped(extra, PROVEN_DEPTH) for extra in extras])]

        if len(set(answers(range(PROVEN_DEPTH - 1, PROVEN_DEPTH + 2)))) == 1:
            return False
        *fewer, equal, more = answers(range(PROVEN_DEPTH + 2))
        return equal not in fewer or more not in [*fewer, equal]

    def _describe(self, pump: _Pump) -> str:
        quote = self._oracle.alphabet.quote
        words = ", ".join(quote(pump.pumped(extra, extra)) for extra in range(3))
        later = " and ".join(quote(run.unit) for run in pump.later)
        return (
            f"the states kept growing, so the target is probably not regular. In {words}, … it "
            f"counts {quote(pump.first.unit)} against {later}, and still does after {PROVEN_DEPTH} "
            f"more of each, which takes more than {PROVEN_DEPTH} states"
        )


def _pumps(scene: Scene) -> Iterator[_Pump]:
    """From the deepest states, where the hypothesis has unrolled a run instead of looping."""
    for state in reversed(scene.live[-40:]):
        word = scene.access[state] + scene.completion[state]
        runs, path = _runs(word), scene.hypothesis.path(word)
        for index, first in enumerate(runs[:4]):
            states = path[first.start : first.stop + 1]
            if len(set(states)) == len(states):
                later = runs[index + 1 :]
                yield from (_Pump(word, first, [run]) for run in later[-4:])
                if len(later) > 1:
                    yield _Pump(word, first, later)


@lru_cache(maxsize=256)  # most rounds leave the deepest words as they were
def _runs(word: Word) -> list[_Run]:
    """Stretches in which a short unit repeats, from left to right."""
    runs, start = [], 0
    while start < len(word):
        for size in range(1, _LONGEST_UNIT + 1):
            unit, stop = word[start : start + size], start
            while word[stop : stop + size] == unit and stop < len(word):
                stop += size
            if stop - start >= _LEAST_REPEATS * size:
                runs.append(_Run(start, stop, unit))
                start = stop - 1
                break
        start += 1
    return runs
