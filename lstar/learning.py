"""The one learning loop: conjecture, test, refine."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lstar.core.alphabet import Symbols, Word, brief
from lstar.core.budget import Budget, Halt
from lstar.core.result import Cost, Guarantee, Result, Stop
from lstar.errors import InputError, Interrupted, LstarError, TeacherError
from lstar.learners import Learner, LearnerFactory, learner_factory
from lstar.learners.counterexamples import first_error
from lstar.learners.grouping import Grouped
from lstar.learners.snapshot import TableSnapshot
from lstar.learners.table import table_of
from lstar.models.finite import Automaton
from lstar.teacher import Oracle, Restart, Teacher, as_oracle

_AT_A_LIMIT = (
    "To go on, raise the limit; with a cache, nothing is asked twice. A smaller alphabet makes a "
    "run cheaper."
)


@dataclass(frozen=True)
class Round:
    """A hypothesis that is about to be tested."""

    number: int
    """From 1."""
    hypothesis: Automaton
    counterexample: Symbols | None
    """The word that refuted the previous hypothesis."""
    cost: Cost
    table: TableSnapshot | None
    """The observation table, if the learner has one."""


class Run(Iterator[Round]):
    """The rounds of one run. Once they are exhausted, `result` is set."""

    result: Result

    def __init__(self, oracle: Oracle, make_learner: LearnerFactory, budget: Budget) -> None:
        self._oracle = oracle
        self._make_learner = make_learner
        self._budget = budget
        self._best = _blank(oracle)
        self._number = 0
        self._rounds = self._guarded()

    def __next__(self) -> Round:
        return next(self._rounds)

    def close(self) -> None:
        """Leave early, and release the teacher's workers and files now."""
        self._rounds.close()

    def abort(self, error: BaseException) -> None:
        """End the run with an error from outside it, which then carries the result so far."""
        self._rounds.throw(error)

    def _guarded(self) -> Generator[Round, None, None]:
        """Run the loop, and keep the last hypothesis however it ends."""
        try:
            try:
                self._oracle.begin(self._budget)
                guarantee = yield from self._loop()
            finally:
                self._oracle.end()
        except Halt as halt:
            self.finish(halt.stop, str(halt))
        except LstarError as error:
            error.result = self.finish(Stop.ERROR, str(error))
            raise
        except KeyboardInterrupt:
            interrupted = Interrupted()
            interrupted.result = self.finish(Stop.INTERRUPTED, "the run was interrupted")
            raise interrupted from None
        else:
            self.finish(Stop.PASSED, "the teacher found no counterexample", guarantee)

    def _loop(self) -> Generator[Round, None, Guarantee]:
        while True:
            with suppress(Restart):
                return (yield from self._teach_new_learner())

    def _teach_new_learner(self) -> Generator[Round, None, Guarantee]:
        oracle, make = self._oracle, self._make_learner
        learner = Grouped(make, oracle) if oracle.groups_symbols else make(oracle)
        self._conjecture(learner)
        counterexample = None
        while True:
            self._number += 1
            table = table_of(learner)
            snapshot = None if table is None else table.snapshot()
            cost = self._budget.cost(self._number)
            yield Round(self._number, self._best, counterexample, cost, snapshot)
            verdict = self._oracle.test(self._best)
            if isinstance(verdict, Guarantee):
                return verdict
            self._refine(learner, verdict)
            counterexample = self._oracle.alphabet.decode(verdict)

    def _conjecture(self, learner: Learner) -> None:
        hypothesis = learner.hypothesis()
        self._budget.allow_states(hypothesis.size)
        self._best = hypothesis

    def _refine(self, learner: Learner, word: Word) -> None:
        """Use a counterexample until it is gone: one refinement may leave it standing."""
        error = first_error(self._oracle, self._best, word)
        if error is None:
            raise TeacherError(
                f"the teacher gave {self._oracle.alphabet.quote(word)} as a counterexample, "
                "but its own answer for that word agrees with the hypothesis"
            )
        stalls = 0
        while error is not None:
            previous = self._best
            learner.refine(error)
            self._conjecture(learner)
            error = first_error(self._oracle, self._best, word)
            stalls = stalls + 1 if self._best.size <= previous.size else 0
            # A learner need not report progress. Short of a new state, it may split a group of
            # symbols, which can happen once for each symbol.
            if error is not None and stalls > len(self._oracle.alphabet):
                raise TeacherError(
                    f"the counterexample {self._oracle.alphabet.quote(word)} changed nothing: "
                    "the teacher's answers contradict each other, or the learner ignored it"
                )

    def finish(self, stop: Stop, reason: str, guarantee: Guarantee | None = None) -> Result:
        """Set `result` from the last hypothesis. It asks no query, so a stuck run allows it."""
        if not self._number:
            reason += ". That was before the first hypothesis, so the model is only a blank"
        model = self._oracle.model(self._best)
        cost = self._budget.cost(self._number)
        notes = (*self._oracle.notes(), *[_AT_A_LIMIT] * stop.startswith("max_"))
        self.result = Result(model, stop, reason, guarantee, cost, notes)
        return self.result


def _blank(oracle: Oracle) -> Automaton:
    """One state that rejects everything, or outputs None."""
    kind, width = oracle.kind, len(oracle.alphabet)
    codes = np.zeros((1, len(kind.own_suffixes(width))), np.int32)
    loops = np.zeros((1, width), np.int32)
    return kind.from_codes(oracle.alphabet, loops, codes, kind.fixed_values or [None])


def rounds(
    teacher: Teacher | Oracle,
    learner: str | LearnerFactory | None = None,
    *,
    max_queries: float | None = None,
    max_seconds: float | None = None,
    max_states: float | None = None,
) -> Run:
    """Learn step by step: yield each round before its hypothesis is tested."""
    budget = Budget(max_queries, max_seconds, max_states)
    oracle = as_oracle(teacher)
    if not hasattr(oracle, "test"):
        raise InputError(f"{brief(teacher)} answers only membership queries; put it in a teacher")
    return Run(oracle, learner_factory(oracle.learner if learner is None else learner), budget)


def learn(
    teacher: Teacher | Oracle,
    learner: str | LearnerFactory | None = None,
    *,
    max_queries: float | None = None,
    max_seconds: float | None = None,
    max_states: float | None = None,
) -> Result:
    """Learn the teacher's target. At a limit, return the best model so far and say so."""
    run = rounds(
        teacher, learner, max_queries=max_queries, max_seconds=max_seconds, max_states=max_states
    )
    deque(run, maxlen=0)
    return run.result
