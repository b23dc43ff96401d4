"""Angluin's sampling teacher: equivalence is tested on fresh draws from EX."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice, repeat
from operator import itemgetter
from typing import Any, Unpack

from lstar.core.alphabet import Word, brief
from lstar.core.budget import Halt
from lstar.core.result import Stop
from lstar.errors import InputError, TeacherError
from lstar.models.finite import Automaton, Dfa
from lstar.pac.sources import Source, draws_from, seeded
from oracles.equivalence.chain import Context, Query, Verdict, stored_answers
from oracles.equivalence.pac import PacSeries
from oracles.membership.options import BoxOptions
from oracles.membership.words import MAX_BATCH, WordCache, cached_function
from oracles.samplers import RandomWords, SamplerFunction, as_sampler
from oracles.teachers.composed import ComposedTeacher


class PacTeacher(ComposedTeacher):
    """`function` answers membership queries, and labels the draws of `sampler` (Angluin's EX).

    Instead, `source` may give (word, label) pairs, as an iterable or as a function of a random
    generator. The guarantee holds if its pairs are independent draws from one distribution.
    """

    def __init__(
        self,
        function: Callable[[Any], Any],
        alphabet: Iterable[Hashable],
        epsilon: float = 0.01,
        delta: float = 0.01,
        sampler: SamplerFunction | None = None,
        schedule: str = "angluin",
        seed: int | None = 0,
        *,
        source: Source | None = None,
        kind: type[Automaton] | None = Dfa,
        batch: bool | int = False,
        **options: Unpack[BoxOptions],
    ) -> None:
        cache = cached_function(function, alphabet, kind, batch, **options)
        self._test = _FreshDraws(cache, PacSeries(epsilon, delta, schedule), sampler, source, seed)
        super().__init__(cache, self._test, stored_answers, seed=seed)

    @property
    def draws_used(self) -> int:
        """How many draws from EX all tests together have looked at."""
        return self._test.used


class _FreshDraws:
    """The PAC test on a distribution that is fixed, so that no draw need be thrown away."""

    def __init__(
        self,
        cache: WordCache,
        series: PacSeries,
        sampler: SamplerFunction | None,
        source: Source | None,
        seed: int | None,
    ) -> None:
        if sampler is not None and source is not None:
            raise InputError("give a sampler or a source of labelled words, not both")
        self._cache, self._series, self.used = cache, series, 0
        self._rng = seeded(seed)
        self._sampler = as_sampler(RandomWords(cache.alphabet) if sampler is None else sampler)
        for word in self._sampler.fixed_words():
            self._cache.alphabet.encode(word, "the sample")
        self._source = None if source is None else draws_from(source, self._rng)
        # Draws that no test has looked at are still fresh, so they wait here for the next one.
        self._fresh: deque[tuple[Word, Any]] = deque()

    def begin(self, context: Context) -> None:
        self._series.begun = 0
        if not self._fresh:
            self._draw_ahead(self._series.next_draws)  # a stray symbol shows before any query

    def __call__(self, query: Query) -> Verdict:
        draws = self._draws(self._series.begin_test())
        if self._source is None:
            return self._series.judge(query, map(itemgetter(0), draws), str(self._sampler))
        accepted = 0
        for word, label in draws:
            output = self._cache.output_for(label)
            if output != query.model.predict(word):
                if output != (answer := self._cache.ask([word])[0]):
                    raise TeacherError(
                        f"the source labels {self._cache.alphabet.quote(word)} as {brief(label)}, "
                        f"but the black box answers {brief(answer)}"
                    )
                return word
            accepted += bool(output)
        is_dfa = self._cache.kind is Dfa
        return self._series.passed("your labelled words", accepted if is_dfa else None)

    def _draws(self, needed: int) -> Iterator[tuple[Word, Any]]:
        for taken in range(needed):
            if not self._fresh:
                self._cache.budget.check_time()
                self._draw_ahead(needed - taken)
            if not self._fresh:
                raise Halt(
                    Stop.OUT_OF_EXAMPLES,
                    f"the labelled words ran out after {taken:,} of the {needed:,} fresh ones "
                    "that the last test needed",
                )
            self.used += 1
            yield self._fresh.popleft()

    def _draw_ahead(self, wanted: int) -> None:
        count = min(wanted, MAX_BATCH)
        if self._source is None:
            words = self._sampler.draw_encoded(self._rng, count, self._cache.alphabet)
            self._fresh.extend(zip(words, repeat(None)))
            return
        for word, label in islice(self._source, count):
            self._fresh.append((self._cache.alphabet.encode(word, "the sample"), label))
