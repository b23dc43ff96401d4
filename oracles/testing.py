"""Compare a hypothesis with the target on a stream of words."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count
from numbers import Real

from lstar.alphabet import Word, brief
from lstar.automata import Automaton, Dfa
from lstar.errors import InputError
from lstar.pac.schedules import check_accuracy, schedule_named
from lstar.result import PacGuarantee
from oracles.box import Box

MOST_DRAWN_AT_ONCE = 4096
PAUSE: Word = (-1,)
"""In a stream of words: what follows depends on the answers so far, so ask for them now."""


def check_effort(effort: float) -> float:
    if not (isinstance(effort, Real) and effort >= 0):
        raise InputError(f"effort must be a number from 0, not {brief(effort)}")
    return effort


def passes(effort: float) -> Iterable[float]:
    """The effort of each pass of a search. Infinite effort doubles until something stops it."""
    if effort == math.inf:
        return (2.0 ** min(doublings, 10) for doublings in count())
    return [effort] if effort else []


def batches(words: Iterable[Word], is_new: Callable[[Word], bool]) -> Iterator[list[Word]]:
    """Batches that grow, so that a test that fails early wastes little.

    Each has a multiple of 8 new words. The number of workers plays no part, so runs stay equal.
    """
    batch: list[Word] = []
    new: set[Word] = set()
    asked, size = 0, 8
    for word in words:
        if word is not PAUSE:
            batch.append(word)
            if is_new(word):
                new.add(word)
        if len(new) == size or len(batch) == MOST_DRAWN_AT_ONCE or word is PAUSE:
            yield batch
            asked += len(new)
            batch, new, size = [], set(), 8 * min(1 + asked // 64, 64)
    if batch:
        yield batch


class PacTests:
    """The series of sampling tests in one run, which share δ between them."""

    def __init__(self, epsilon: float, delta: float, schedule: str) -> None:
        check_accuracy(epsilon, delta)
        self._accuracy = float(epsilon), float(delta)
        self._schedule = schedule
        self._samples = schedule_named(schedule)
        self.begun = 0

    @property
    def next_draws(self) -> int:
        return self._samples(self.begun, *self._accuracy)

    def begin_test(self) -> int:
        """Start the next test, and return the number of draws that it needs."""
        self._draws = self.next_draws
        self.begun += 1
        return self._draws

    def judge(
        self, oracle: Box, hypothesis: Automaton, draws: Iterable[Word], distribution: str
    ) -> Word | PacGuarantee:
        """Label the draws of the current test by asking, up to the first disagreement."""
        accepted = 0
        for batch in batches(draws, oracle.is_new):
            shown, predicted = list(oracle.traces(batch)), hypothesis.traces(batch)
            if shown != predicted:
                return next(compress(batch, map(operator.ne, shown, predicted)))
            accepted += shown.count((True,))
        return self.passed(distribution, accepted if isinstance(hypothesis, Dfa) else None)

    def passed(self, distribution: str, accepted: int | None) -> PacGuarantee:
        return PacGuarantee(
            *self._accuracy,
            distribution=distribution,
            schedule=self._schedule,
            tests=self.begun,
            draws=self._draws,
            accepted_draws=accepted,
        )
