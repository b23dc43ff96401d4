"""The teacher for stateful systems: directed tours, then a test that carries a guarantee."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Literal, Unpack

from lstar.core.alphabet import Word, brief
from lstar.core.budget import Budget, Halt
from lstar.core.result import Guarantee, Stop, counted
from lstar.errors import InputError
from lstar.models.finite import Automaton, Mealy
from lstar.teacher import Restart
from oracles.conformance.earlier import disagreements, landmarks
from oracles.equivalence import CompleteSuite, PacTest, Query, TourSearch, known_answers
from oracles.equivalence.chain import Confirmed, EquivalenceOracle
from oracles.equivalence.growth import GO_ON, MAX_STATES
from oracles.membership.options import BoxOptions, split_options
from oracles.membership.tree import TreeCache
from oracles.targets.driving import System
from oracles.targets.system import SystemTarget
from oracles.teachers.composed import ComposedTeacher

_NEAR = 20  # inputs; a shorter counterexample costs few states even if it is wrong
_FAR = 60  # a longer one is run again, however large the model


class SystemTeacher(ComposedTeacher):
    """Teaches the Mealy machine of a `System`.

    `effort` scales the directed testing. After it comes the PAC test or, with `extra_states`, a
    complete `suite`. `initial` is an earlier model, which only suggests where to test.
    """

    learner = "lsharp"
    cache: TreeCache

    def __init__(
        self,
        system: System | Callable[[], System],
        alphabet: Iterable[Hashable],
        effort: float = 1,
        seed: int | None = 0,
        *,
        extra_states: int | None = None,
        suite: Literal["w", "wp"] = "wp",
        initial: Mealy | None = None,
        epsilon: float = 0.01,
        delta: float = 0.01,
        schedule: str = "tight",
        **options: Unpack[BoxOptions],
    ) -> None:
        calling, caching = split_options(options)
        cache = TreeCache(SystemTarget(system, alphabet, **calling), **caching)
        if not (initial is None or isinstance(initial, Mealy)):
            raise InputError(f"the initial model must be a Mealy machine, not {brief(initial)}")
        if initial and set(initial.alphabet).isdisjoint(cache.alphabet):
            raise InputError("the initial model has no symbol in common with the system")
        self._initial = initial
        final: EquivalenceOracle = PacTest(epsilon, delta, None, schedule)
        if extra_states is not None or suite != "wp":
            final = CompleteSuite(extra_states, suite)
        tests = known_answers, self._earlier_model, TourSearch(effort), final
        super().__init__(cache, Confirmed(*tests, when=_is_far), seed=seed)

    def begin(self, budget: Budget) -> None:
        super().begin(budget)
        limit = MAX_STATES if budget.max_states == math.inf else int(budget.max_states)
        budget.limit_states(limit, self._too_many_states)
        if self._initial:
            with suppress(Restart):  # no learner has started yet
                self.traces(list(landmarks(self._initial, self.alphabet)))

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        if not isinstance(verdict := super().test(hypothesis), Guarantee):
            return verdict
        # These are no counterexamples of the search, so the tours do not build on them.
        model = hypothesis.minimize()
        return self.cache.stored_conflict(model) or self.cache.confirm_model(model) or verdict

    def _earlier_model(self, query: Query) -> Word | None:
        model, earlier = query.minimal, self._initial
        return self.cache.first_failure(model, disagreements(model, earlier)) if earlier else None

    def _too_many_states(self) -> Halt:
        advice = (
            f"last on {self.alphabet.quote(self.cache.position)}. If outputs hold counters, "
            "times or ids, map them to a few values"
        )
        if (limit := self._context.max_states) == math.inf:
            reason = f"the states kept growing, past {MAX_STATES:,}, {advice}. {GO_ON}"
            return Halt(Stop.GROWING, reason)
        states = counted(int(limit), "state")
        return Halt(Stop.MAX_STATES, f"the target needs more than the limit of {states}, {advice}")


def _is_far(word: Word, query: Query) -> bool:
    """A wrong output far beyond the model would cost a state for each input before it."""
    return len(word) > min(_NEAR + 2 * query.minimal.size, _FAR)
