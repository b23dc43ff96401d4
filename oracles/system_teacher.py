"""The teacher for stateful systems: directed tours, then a test that carries a guarantee."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random
from typing import Literal, Unpack

from lstar.alphabet import Word, brief
from lstar.automata import Automaton, Mealy
from lstar.automata.analysis import access_words
from lstar.budget import Budget, Halt
from lstar.errors import InputError
from lstar.pac.sources import seeded
from lstar.result import CompleteGuarantee, Guarantee, Stop, counted
from lstar.teacher import Restart
from oracles.box import GO_ON, MOST_STATES, BoxOptions
from oracles.conformance.earlier import disagreements, landmarks
from oracles.conformance.suites import complete_suite
from oracles.conformance.tours import Tours
from oracles.systems import System, SystemOracle
from oracles.testing import PacTests, check_effort, passes

_LONGEST_RUN = 300
_MEAN_WALK = 6
_WALKS = f"the way to a uniformly chosen state, then random inputs, {_MEAN_WALK} on average"


class SystemTeacher(SystemOracle):
    """Teaches the Mealy machine of a `System`.

    `effort` scales the directed testing. After it comes the PAC test or, with `extra_states`, a
    complete `suite`. `initial` is an earlier model, which only suggests where to test.
    """

    learner = "lsharp"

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
        super().__init__(system, alphabet, **options)
        if suite not in ("w", "wp"):
            raise InputError(f"suite must be 'w' or 'wp', not {brief(suite)}")
        if extra_states is None and suite == "w":
            raise InputError("a complete suite needs extra_states (--extra-states)")
        if not (extra_states is None or (isinstance(extra_states, int) and extra_states >= 0)):
            raise InputError(f"extra_states must be a whole number, not {brief(extra_states)}")
        if not (initial is None or isinstance(initial, Mealy)):
            raise InputError(f"the initial model must be a Mealy machine, not {brief(initial)}")
        if initial and set(initial.alphabet).isdisjoint(self.alphabet):
            raise InputError("the initial model has no symbol in common with the system")
        self._effort = check_effort(effort)
        self._extra_states = extra_states
        self._suite = suite
        self._initial = initial
        self._counterexamples: list[Word] = []
        self._tests = PacTests(epsilon, delta, schedule)
        self._rng = Random(int(seeded(seed).integers(2**63)))

    def begin(self, budget: Budget) -> None:
        self._tests.begun = 0
        self._longest_search = 0
        most = MOST_STATES if budget.max_states == math.inf else int(budget.max_states)
        budget.limit_states(most, partial(self._too_many_states, budget.max_states))
        super().begin(budget)
        if self._initial:
            with suppress(Restart):  # no learner has started yet
                self.traces(list(landmarks(self._initial, self.alphabet)))

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        model = hypothesis.minimize()
        word = self.tree.shortest_conflict(model)
        if not word and self._initial:
            word = self._run(model, disagreements(model, self._initial))
        word = word or self._run(model, self._tours(model))
        word = word or self._run(model, self._long_runs())
        verdict = word or self._conclude(model)
        if isinstance(verdict, Guarantee):
            return self.stored_against(model) or self.confirm_model(model) or verdict
        # A wrong output far beyond the model would cost a state for each input before it.
        if len(verdict) > min(20 + 2 * model.size, 60):
            self.confirm([verdict])
        self._counterexamples.append(verdict)
        return verdict

    def _run(self, model: Automaton, words: Iterable[Word]) -> Word | None:
        """One test at a time while a failure is likely; later in batches, which workers share."""
        stream, done = iter(words), 0
        while batch := list(islice(stream, 1 if done < 128 else 8 * min(done // 128, 8))):
            if wrong := self.first_wrong(model, batch):
                return wrong
            done += len(batch)
        return None

    def _tours(self, model: Automaton) -> Iterator[Word]:
        longest_before, spent = self._longest_search, 0
        for effort in passes(self._effort):
            allowance = spent + effort * patience(model, longest_before)
            for word in Tours(model, self.tree, self.position, self._counterexamples, self._rng):
                spent += 1 + len(word)
                self._longest_search = max(longest_before, spent)
                yield word
                if spent >= allowance:
                    break
        self._longest_search = longest_before  # it found nothing

    def _long_runs(self) -> Iterator[Word]:
        """Each input many times and then all the others: finds a limit on a count."""
        symbols = range(len(self.alphabet))
        if length := int(_LONGEST_RUN * min(self._effort, 1)):
            yield from ((symbol,) * length + tuple(symbols) for symbol in symbols)

    def _conclude(self, model: Automaton) -> Word | Guarantee:
        if self._extra_states is not None:
            tests = complete_suite(model, self._extra_states, partial=self._suite == "wp")
            guarantee = CompleteGuarantee(self._suite, self._extra_states, model.size)
            return self._run(model, tests) or guarantee
        access, rng = list(access_words(model).values()), self._rng
        symbols = range(len(self.alphabet))
        stay = math.log(1 - 1 / _MEAN_WALK)
        draws = (
            (*rng.choice(access), *rng.choices(symbols, k=1 + int(rng.expovariate(-stay))))
            for _ in range(self._tests.begin_test())
        )
        return self._run(model, draws) or self._tests.passed(_WALKS, None)

    def _too_many_states(self, limit: float) -> Halt:
        advice = (
            f"last on {self.alphabet.quote(self.position)}. If outputs hold counters, times or "
            "ids, map them to a few values"
        )
        if limit == math.inf:
            reason = f"the states kept growing, past {MOST_STATES:,}, {advice}. {GO_ON}"
            return Halt(Stop.GROWING, reason)
        states = counted(int(limit), "state")
        return Halt(Stop.MAX_STATES, f"the target needs more than the limit of {states}, {advice}")


def patience(model: Automaton, longest_search: int) -> float:
    """The resets and inputs to spend without a counterexample, at effort 1."""
    transitions = model.transitions.size
    return max(min(400 * transitions, 80_000 + 20 * transitions), 5 * longest_search)
