"""Angluin's sampling teacher: equivalence is tested on fresh draws from EX."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice, repeat
from operator import itemgetter
from typing import Any, Unpack

from lstar.alphabet import Word, brief
from lstar.automata import Automaton, Dfa
from lstar.budget import Budget, Halt
from lstar.errors import InputError, TeacherError
from lstar.pac.sources import Source, draws_from, seeded
from lstar.result import Guarantee, Stop
from oracles.box import BoxOptions
from oracles.functions import FunctionOracle
from oracles.samplers import RandomWords, SamplerFunction, as_sampler
from oracles.testing import MOST_DRAWN_AT_ONCE, PacTests


class PacTeacher(FunctionOracle):
    """IN is `function`. EX is `sampler` labelled by IN, or else `source`, which labels itself.

    `source` is an iterable of (word, label) pairs, or a function from a random generator to one
    pair. The guarantee holds if its pairs are independent draws from one distribution.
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
        super().__init__(function, alphabet, kind, batch, **options)
        if sampler is not None and source is not None:
            raise InputError("give a sampler or a source of labelled words, not both")
        self._tests = PacTests(epsilon, delta, schedule)
        self.draws_used = 0
        """How many draws from EX all tests together have looked at."""
        self._rng = seeded(seed)
        self._sampler = as_sampler(RandomWords(self.alphabet) if sampler is None else sampler)
        for word in self._sampler.fixed_words():
            self.alphabet.encode(word, "the sample")
        self._source = None if source is None else draws_from(source, self._rng)
        # Draws that no test has looked at are still fresh, so they wait here for the next one.
        self._fresh: deque[tuple[Word, Any]] = deque()

    def begin(self, budget: Budget) -> None:
        self._tests.begun = 0
        if not self._fresh:
            self._draw_ahead(self._tests.next_draws)  # a stray symbol shows before any query
        super().begin(budget)

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        verdict = self._sample(hypothesis)
        if isinstance(verdict, Guarantee) and (word := self.stored_against(hypothesis)) is not None:
            return word
        return verdict

    def _sample(self, hypothesis: Automaton) -> Word | Guarantee:
        draws = self._draws(self._tests.begin_test())
        if self._source is None:
            return self._tests.judge(
                self, hypothesis, map(itemgetter(0), draws), str(self._sampler)
            )
        accepted = 0
        for word, label in draws:
            output = self.output_for(label)
            if output != hypothesis.predict(word):
                if output != (answer := self.ask([word])[0]):
                    raise TeacherError(
                        f"the source labels {self.alphabet.quote(word)} as {brief(label)}, "
                        f"but the black box answers {brief(answer)}"
                    )
                return word
            accepted += bool(output)
        return self._tests.passed("your labelled words", accepted if self.kind is Dfa else None)

    def _draws(self, needed: int) -> Iterator[tuple[Word, Any]]:
        for taken in range(needed):
            if not self._fresh:
                self.budget.check_time()
                self._draw_ahead(needed - taken)
            if not self._fresh:
                raise Halt(
                    Stop.OUT_OF_EXAMPLES,
                    f"the labelled words ran out after {taken:,} of the {needed:,} fresh ones "
                    "that the last test needed",
                )
            self.draws_used += 1
            yield self._fresh.popleft()

    def _draw_ahead(self, wanted: int) -> None:
        count = min(wanted, MOST_DRAWN_AT_ONCE)
        if self._source is None:
            words = self._sampler.draw_encoded(self._rng, count, self.alphabet)
            self._fresh.extend(zip(words, repeat(None)))
            return
        for word, label in islice(self._source, count):
            self._fresh.append((self.alphabet.encode(word, "the sample"), label))
