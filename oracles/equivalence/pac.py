"""Angluin's replacement for an equivalence query: a test on random draws."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice, product

from lstar.core.alphabet import Word
from lstar.core.result import PacGuarantee
from lstar.models.finite import Dfa
from lstar.models.finite.analysis import access_words
from lstar.pac.schedules import check_accuracy, schedule_named
from oracles.equivalence.chain import Context, Query, Verdict
from oracles.samplers import Sampler, SamplerFunction, as_sampler
from oracles.search.scene import NEARBY

_MEAN_WALK = 6  # inputs; a missing state mostly shows within a few
_WALKS = f"the way to a uniformly chosen state, then random inputs, {_MEAN_WALK} on average"


class PacSeries:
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

    def judge(self, query: Query, draws: Iterable[Word], distribution: str) -> Word | PacGuarantee:
        """Label the draws of the current test by asking, up to the first disagreement."""
        cache, accepted, is_dfa = query.cache, 0, isinstance(query.model, Dfa)
        for batch in cache.batches(draws):
            if is_dfa and (shown := cache.traces(batch)) == query.model.traces(batch):
                accepted += shown.count((True,))
            elif wrong := cache.failures(query.model, batch):
                return wrong[0]
        return self.passed(distribution, accepted if is_dfa else None)

    def passed(self, distribution: str, accepted: int | None) -> PacGuarantee:
        return PacGuarantee(
            *self._accuracy,
            distribution=distribution,
            schedule=self._schedule,
            tests=self.begun,
            draws=self._draws,
            accepted_draws=accepted,
        )


class PacTest:
    """Draws from `sampler`, or else from in and around the hypothesis."""

    def __init__(
        self,
        epsilon: float = 0.01,
        delta: float = 0.01,
        sampler: SamplerFunction | None = None,
        schedule: str = "tight",
    ) -> None:
        self._series = PacSeries(epsilon, delta, schedule)
        self._sampler = None if sampler is None else as_sampler(sampler)

    def begin(self, context: Context) -> None:
        self._series.begun = 0
        if sampler := self._sampler:  # a stray symbol shows before any query
            for word in [*sampler.fixed_words(), sampler(context.generator)]:
                context.cache.alphabet.encode(word, "the sample")

    def __call__(self, query: Query) -> Verdict:
        if self._sampler:
            draws, distribution = _sampled(query.context, self._sampler), str(self._sampler)
        elif query.cache.target.is_stepwise:
            draws, distribution = _walks(query), _WALKS
        else:
            nearby = iter(query.scene.nearby_word, None)
            draws = filter(query.context.word_cache.scope.__contains__, nearby)
            distribution = NEARBY
        return self._series.judge(query, islice(draws, self._series.begin_test()), distribution)


def _sampled(context: Context, sampler: Sampler) -> Iterator[Word]:
    while True:
        word = context.cache.alphabet.encode(sampler(context.generator), "the sample")
        if not context.cache.target.is_stepwise:
            context.word_cache.scope.given.add(word)
        yield word


def _walks(query: Query) -> Iterator[Word]:
    access, rng = list(access_words(query.minimal).values()), query.context.rng
    symbols, rate = range(len(query.cache.alphabet)), -math.log(1 - 1 / _MEAN_WALK)
    while True:
        yield (*rng.choice(access), *rng.choices(symbols, k=1 + int(rng.expovariate(rate))))


def exact_length(query: Query) -> Verdict:
    """Add to a PAC guarantee the length up to which all words were asked, and the model holds."""
    assert isinstance(query.guarantee, PacGuarantee)
    cache = query.context.word_cache
    symbols = cache.scope.kept_symbols()
    for length in count():
        is_asked = all(map(cache.known.__contains__, product(symbols, repeat=length)))
        if not is_asked or cache.failures(query.model, [*product(symbols, repeat=length)]):
            break
    return replace(query.guarantee, exact_up_to=length - 1 if length else None)
