"""Directed search: tests where a hypothesis is likely to be wrong. It guarantees nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lstar.core.alphabet import Word
from lstar.errors import BoxError
from lstar.models.finite import Automaton
from oracles.conformance.tours import Tours
from oracles.equivalence.chain import Context, Query
from oracles.search import DEFAULT, Strategy
from oracles.search.effort import check_effort, passes

_MAX_RUN = 300  # inputs; past 256, where a counter of one byte wraps
_STEPS_PER_TRANSITION = 400  # so that each is followed by many different inputs
_LARGE, _STEPS_IF_LARGE = 80_000, 20  # beyond so many steps, each transition adds only a few
_PATIENCE = 5  # times the longest search that did find a counterexample


class Search:
    """Tests a function on a strategy's words. For the same equivalence query, it resumes."""

    def __init__(self, strategy: Strategy = DEFAULT, effort: float = 1) -> None:
        self._strategy, self._effort = strategy, check_effort(effort)
        self._query: Query | None = None

    def __call__(self, query: Query) -> Word | None:
        if query is not self._query:
            self._query, self._found = query, failures(query, self._strategy, passes(self._effort))
        return next(self._found, None)


def failures(query: Query, strategy: Strategy, efforts: Iterable[float]) -> Iterator[Word]:
    """The shortest counterexample of each batch. The cache then knows the others."""
    cache, scene = query.context.word_cache, query.scene
    for scene.effort in efforts:
        cache.budget.check_time()
        for batch in cache.batches(filter(scene.is_new, strategy(scene))):
            try:
                wrong = cache.failures(query.model, batch)
            except BoxError as error:
                cache.scope.give_up_on_length(error)
                continue
            if wrong:
                yield min(wrong, key=len)


class TourSearch:
    """Takes a system on tours of the hypothesis, and then through long runs of each input."""

    def __init__(self, effort: float = 1) -> None:
        self._effort = check_effort(effort)

    def begin(self, context: Context) -> None:
        self._longest_search = 0

    def __call__(self, query: Query) -> Word | None:
        cache, model = query.cache, query.minimal
        word = cache.first_failure(model, self._tours(query.context, model))
        return word or cache.first_failure(model, self._long_runs(len(model.alphabet)))

    def _tours(self, context: Context, model: Automaton) -> Iterator[Word]:
        cache = context.tree_cache
        longest_before, spent = self._longest_search, 0
        for effort in passes(self._effort):
            allowance = spent + effort * _patience(model, longest_before)
            for word in Tours(
                model, cache.tree, cache.position, context.counterexamples, context.rng
            ):
                spent += 1 + len(word)
                self._longest_search = max(longest_before, spent)
                yield word
                if spent >= allowance:
                    break
        self._longest_search = longest_before  # it found nothing

    def _long_runs(self, width: int) -> Iterator[Word]:
        """Each input many times and then all the others: finds a limit on a count."""
        symbols = range(width)
        if length := int(_MAX_RUN * min(self._effort, 1)):
            yield from ((symbol,) * length + tuple(symbols) for symbol in symbols)


def _patience(model: Automaton, longest_search: int) -> float:
    """The resets and inputs to spend without a counterexample, at effort 1."""
    transitions = model.transitions.size
    usual = min(_STEPS_PER_TRANSITION * transitions, _LARGE + _STEPS_IF_LARGE * transitions)
    return max(usual, _PATIENCE * longest_search)
