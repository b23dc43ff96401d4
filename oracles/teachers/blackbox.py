"""The teacher for real black boxes: known answers, then directed search, then the PAC test."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Unpack

from lstar.core.alphabet import PRINTABLE_ASCII, UNUSUAL_CHARACTERS, Symbols, Word
from lstar.core.result import Guarantee
from lstar.learners import LearnerFactory
from lstar.learners.sparse import sparse
from lstar.models.finite import Automaton, Dfa
from oracles import search
from oracles.equivalence import Chain, PacTest, Query, Search, known_answers, stored_answers
from oracles.equivalence.growth import GrowthCheck
from oracles.equivalence.limits import LengthLimits
from oracles.equivalence.pac import exact_length
from oracles.equivalence.support import Support, require_accepted_word
from oracles.hints.collecting import collect
from oracles.membership.options import BoxOptions
from oracles.membership.words import WordCache, cached_function
from oracles.samplers import SamplerFunction, word_list
from oracles.search import Strategy
from oracles.targets.programs import Program
from oracles.teachers.composed import ComposedTeacher
from oracles.teachers.notes import notes_on_examples


class BlackBoxTeacher(ComposedTeacher):
    """Aims at the exact language of `function`, and ends with the PAC test.

    `examples` should be accepted and `negative_examples` rejected, but the function has the last
    word. `effort` scales the search, and `strategy` replaces it. The PAC test draws from `sampler`
    if there is one, and otherwise from in and around the hypothesis's own language. With
    `hints=False`, nothing of the function is used but its answers.
    """

    learner: str | LearnerFactory = staticmethod(sparse)
    groups_symbols = True
    cache: WordCache

    def __init__(
        self,
        function: Callable[[Any], Any],
        alphabet: Iterable[Hashable] | None = None,
        examples: Iterable[Symbols] = (),
        effort: float = 1,
        seed: int | None = 0,
        *,
        negative_examples: Iterable[Symbols] = (),
        hints: bool = True,
        strategy: Strategy = search.DEFAULT,
        epsilon: float = 0.01,
        delta: float = 0.01,
        schedule: str = "tight",
        sampler: SamplerFunction | None = None,
        kind: type[Automaton] | None = None,
        batch: bool | int = False,
        **options: Unpack[BoxOptions],
    ) -> None:
        positive = word_list(examples, "examples")
        negative = word_list(negative_examples, "examples")
        given, optional = [*positive, *negative], ""
        if alphabet is None:
            alphabet, optional = _default_alphabet(function, given)
        cache = cached_function(function, alphabet, kind, batch, hints, **options)
        directed, support = Search(strategy, effort), Support()
        growth, pac = GrowthCheck(support), PacTest(epsilon, delta, sampler, schedule)
        self._limits = limits = LengthLimits(
            cache,
            effort,
            search=Chain(known_answers, lambda q: None if growth.nested_rounds else directed(q)),
            postponed=growth.nested_words,
            conclusion=Chain(pac, stored_answers, support, require_accepted_word),
        )
        steps = self._read_hints, limits.carry_over, support.when_doubled, growth, limits
        super().__init__(cache, *steps, exact_length, examples=given, seed=seed)
        encode = cache.alphabet.encode
        self._expected = {encode(w): True for w in positive} | {encode(w): False for w in negative}
        self._hints = cache.hints  # now, while the environment has all secrets to be kept out
        self._has_unread_hints = cache.target.gives_hints
        cache.scope.given.update(self._expected)
        cache.scope.optional = frozenset(encode(optional if sampler is None else ""))

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        if not isinstance(verdict := super().test(hypothesis), Guarantee):
            self.cache.scope.watch(verdict, self._hints.tokens)
        return verdict

    def model(self, hypothesis: Automaton) -> Automaton:
        is_within_bounds = self._passed or self._context.max_states == math.inf
        return self._limits.model(hypothesis.minimize(), is_within_bounds)

    def notes(self) -> tuple[str, ...]:
        on_examples = notes_on_examples(self.cache, self._expected, self._passed)
        return (*self.cache.scope.notes, *(on_examples if self.kind is Dfa else ()))

    def _read_hints(self, query: Query) -> None:
        """After the first calls, which may import what the function needs."""
        if self._has_unread_hints:
            hints, function = self._hints, self.cache.target.function
            hints.words, hints.constants = collect(function, self.alphabet, self._was_asked)
            self._has_unread_hints = False

    def _was_asked(self, text: str) -> bool:
        word = self.alphabet.encode(text) if set(text).issubset(self.alphabet) else None
        return word in self.known or word in self.cache.stored.answers


def _default_alphabet(function: Any, examples: Iterable[Symbols]) -> tuple[str, str]:
    """The alphabet, and those of its characters that nobody asked for."""
    shown = {c for word in examples if isinstance(word, str) for c in word} - set(PRINTABLE_ASCII)
    can_carry = function.can_carry if isinstance(function, Program) else bool
    unusual = "".join(c for c in UNUSUAL_CHARACTERS if can_carry(c) and c not in shown)
    return PRINTABLE_ASCII + "".join(sorted([*unusual, *shown])), unusual
