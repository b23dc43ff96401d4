"""Stop a run whose hypotheses keep growing, and say why the target is probably not regular."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from lstar.core.alphabet import Word
from lstar.core.budget import Halt
from lstar.core.result import Stop, counted
from lstar.errors import BoxError
from lstar.models.finite import Dfa
from lstar.teacher import MembershipOracle
from oracles.equivalence.chain import Context, Query
from oracles.equivalence.support import Support
from oracles.search import Scene
from oracles.search.vocabulary import BRACKETS

MAX_STATES = 1000
"""Where a run stops by itself, unless the user sets `max_states`."""
GO_ON = "To go on all the same, set max_states="
PROVEN_DEPTH = 128  # few targets count this far and then stop
_MAX_DEPTH = 100_000  # repeats in one word, whatever `max_states` is
_MIN_REPEATS = 3  # fewer are common in regular languages
_MAX_UNIT = 6  # symbols that repeat together
_TRIES_PER_ROUND, _TRIES_PER_SHAPE = 4, 20  # so that a regular target pays little for the probe
_PUMPED_STATES, _PUMPED_RUNS = 40, 4  # the deepest states, and the outermost runs of their words
_SHOWN = 3  # words in a message
_NESTED_ROUNDS, _NESTED_LENGTH = 10, 12  # enough to show a level or two of brackets in the model


class GrowthCheck:
    """Halts once the target is seen to count. If it counts brackets, the rest is learned first."""

    def __init__(self, support: Support) -> None:
        self._support = support

    def begin(self, context: Context) -> None:
        self._context, self._cache = context, context.word_cache
        self._probe = CountingProbe(self._cache, context.max_states)
        self._nesting: str | None = None
        self.nested_rounds = 0
        self._cache.scope.postponed = frozenset()
        if context.max_states == math.inf:
            context.budget.limit_states(MAX_STATES, self._too_many_states)

    def __call__(self, query: Query) -> None:
        if not (found := self._probe.evidence(query.scene, self._cache.scope.postponed)):
            return
        if self._nesting or not found.brackets:
            self._halt(query, self._nesting or found.reason)
        self._nesting = found.reason
        self._cache.scope.postpone(found.brackets)

    def nested_words(self, query: Query) -> Word | None:
        """Once the language without brackets is learned: a short counterexample with them."""
        if not self._nesting:
            return None
        self.nested_rounds += 1
        scope, words = self._cache.scope, self._cache.conflicts(query.minimal, in_scope=False)
        word = next((w for w in words if not scope.postponed.isdisjoint(w)), ())
        is_last = not 0 < len(word) <= _NESTED_LENGTH or self.nested_rounds > _NESTED_ROUNDS
        if is_last or scope.withholds(word):
            self._halt(query, self._nesting)
        return word

    def _halt(self, query: Query, reason: str) -> None:
        self._support(query)
        raise Halt(Stop.GROWING, f"{reason}. {self._probe.advice}")

    def _too_many_states(self) -> Halt:
        if self._nesting:
            return Halt(Stop.GROWING, f"{self._nesting}. {GO_ON}")
        cache = self._cache
        reason = (
            f"the states kept growing, past {MAX_STATES:,}: the target is not regular, or is very "
            "large. "
        )
        if cache.kind is not Dfa and len(outputs := set(cache.known.values())) > MAX_STATES // 2:
            reason += f"It gave {counted(len(outputs), 'different output')}. "
        latest = self._context.counterexamples[-_SHOWN:] or list(cache.known)[-_SHOWN:]
        reason += (
            f"It was still showing new ones on {', '.join(map(cache.alphabet.quote, latest))}. "
        )
        return Halt(Stop.GROWING, reason + GO_ON)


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


class Growth(NamedTuple):
    reason: str
    brackets: frozenset[int]
    """All brackets of the alphabet, if it is one of them that is counted."""


class CountingProbe:
    """Looks for parts of a word that must be repeated equally often, as brackets must.

    If u·vᴺ·x·yᴺ·z gets another answer than u·vʲ·x·yᴺ·z for every j < N, then u·vᴺ reaches a state
    that no u·vʲ does. So all those words reach different states: the target has more than N.
    A target that stops counting within the user's `max_states` is not reported.
    """

    def __init__(self, oracle: MembershipOracle, max_states: float) -> None:
        self._oracle = oracle
        self._tried: dict[tuple[Word, ...], set[Word]] = defaultdict(set)
        self._depth = PROVEN_DEPTH
        self.advice = GO_ON
        if max_states < math.inf:
            self._depth = int(min(max(max_states, PROVEN_DEPTH), _MAX_DEPTH))
            self.advice = "If it stops counting at some depth, set max_states above that"

    def evidence(self, scene: Scene, ignored: frozenset[int]) -> Growth | None:
        candidates = chain(_bracket_pumps(scene), _unrolled_pumps(scene))
        pumps = (pump for pump in candidates if ignored.isdisjoint(pump.word))
        for pump in islice(self._untried(pumps), _TRIES_PER_ROUND):
            if self._counts(pump):
                self._oracle.ask([pump.pumped(extra, extra) for extra in range(_SHOWN)])
                brackets = frozenset(chain(*scene.spelled("".join(BRACKETS))))
                nests = brackets.intersection(pump.first.unit) and len(scene.classes) > 2
                return Growth(self._describe(pump), brackets if nests else frozenset())
        return None

    def _untried(self, pumps: Iterator[_Pump]) -> Iterator[_Pump]:
        for pump in pumps:
            tried = self._tried[pump.first.unit, *(run.unit for run in pump.later)]
            if len(tried) < _TRIES_PER_SHAPE and pump.word not in tried:
                tried.add(pump.word)
                yield pump

    def _counts(self, pump: _Pump) -> bool:
        def answers(extras: range, depth: int = PROVEN_DEPTH) -> list[object]:
            return [*self._oracle.ask([pump.pumped(extra, depth) for extra in extras])]

        def is_balanced(depth: int) -> bool:
            return len(set(answers(range(depth - 1, depth + 2), depth))) > 1

        proved = False
        try:
            if is_balanced(PROVEN_DEPTH):
                *fewer, equal, more = answers(range(PROVEN_DEPTH + 2))
                proved = equal not in fewer or more not in [*fewer, equal]
            return proved and is_balanced(self._depth)
        except BoxError as error:
            # A parser that cannot recurse this deep need not fail the run for a probe.
            if not isinstance(error.__cause__, RecursionError):
                raise
            return proved

    def _describe(self, pump: _Pump) -> str:
        quote = self._oracle.alphabet.quote
        words = ", ".join(quote(pump.pumped(extra, extra)) for extra in range(_SHOWN))
        later = " and ".join(quote(run.unit) for run in pump.later)
        return (
            f"the states kept growing, so the target is probably not regular. In {words}, … it "
            f"counts {quote(pump.first.unit)} against {later}, and still does after {PROVEN_DEPTH} "
            f"more of each, which takes more than {PROVEN_DEPTH} states"
        )


def _bracket_pumps(scene: Scene) -> Iterator[_Pump]:
    """From the last counterexample, if it is accepted: each pair of its brackets, doubled."""
    for (left, right), word in product(scene.spelled(BRACKETS), scene.counterexamples[-1:]):
        if left in word and right in word[word.index(left) :] and scene.hypothesis.predict(word):
            start = word.index(left)
            stop = word.index(right, start)
            wrapped = (*word[:start], left, *word[start : stop + 1], right, *word[stop + 1 :])
            closing = _Run(stop + 1, stop + 3, (right,))
            yield _Pump(wrapped, _Run(start, start + 2, (left,)), [closing])


def _unrolled_pumps(scene: Scene) -> Iterator[_Pump]:
    """From the deepest states, where the hypothesis has unrolled a run instead of looping."""
    for state in reversed(scene.live[-_PUMPED_STATES:]):
        word = scene.access[state] + scene.completion[state]
        runs, path = _runs(word), scene.hypothesis.path(word)
        for index, first in enumerate(runs[:_PUMPED_RUNS]):
            states = path[first.start : first.stop + 1]
            if len(set(states)) == len(states):
                later = runs[index + 1 :]
                yield from (_Pump(word, first, [run]) for run in later[-_PUMPED_RUNS:])
                if len(later) > 1:
                    yield _Pump(word, first, later)


@lru_cache(maxsize=256)  # most rounds leave the deepest words as they were
def _runs(word: Word) -> list[_Run]:
    """Stretches in which a short unit repeats, from left to right."""
    runs, start = [], 0
    while start < len(word):
        for size in range(1, _MAX_UNIT + 1):
            unit, stop = word[start : start + size], start
            while word[stop : stop + size] == unit and stop < len(word):
                stop += size
            if stop - start >= _MIN_REPEATS * size:
                runs.append(_Run(start, stop, unit))
                start = stop - 1
                break
        start += 1
    return runs
