"""A stateful system as a black box: reset, then one output for each input."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from contextlib import ExitStack
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn, Protocol, TypeAlias, Unpack

from lstar.alphabet import Alphabet, Word, brief
from lstar.automata import Automaton, Mealy
from lstar.budget import Budget
from lstar.errors import BoxError, FlakyError, InputError, LstarError
from lstar.learners.counterexamples import cut_at_difference
from lstar.observations import ObservationTree
from lstar.teacher import Restart
from oracles.answers import checked_output
from oracles.box import Box, BoxOptions
from oracles.store import Identity, identify

Trace: TypeAlias = tuple[Hashable, ...]


class System(Protocol):
    """If it also has `close()`, that is called when the run ends, however it ends."""

    def reset(self) -> object: ...

    def step(self, symbol: Any) -> Hashable: ...


class _Task(NamedTuple):
    word: Word
    expected: Trace | None
    """Stop at the first output that differs from this."""


class _Seat:
    """One system, and what it has been through since its last reset."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.word: Word | None = None
        self.outputs: list[Hashable] = []
        self.resets = self.steps = 0

    def can_go_on(self, task: _Task) -> bool:
        done = self.word
        return (
            done is not None
            and len(done) < len(task.word)
            and task.word[: len(done)] == done
            and (task.expected is None or task.expected[: len(done)] == tuple(self.outputs))
        )


class _Driver:
    """Runs tasks on idle systems, and skips the reset if a system is already part of the way."""

    def __init__(self, make_system: Callable[[], System], alphabet: Alphabet) -> None:
        self.seats: list[_Seat] = []
        self.on_progress: Callable[[], None] = lambda: None
        self._idle: list[_Seat] = []
        self._lock = threading.Lock()
        self._make_system = make_system
        self._alphabet = alphabet

    def __call__(self, task: _Task) -> Trace:
        seats, seat = self.seats, self._take_seat(task)
        try:
            self._drive(seat, task, seats)
            return tuple(seat.outputs)
        finally:
            if seats is self.seats:
                self._idle.append(seat)

    def _take_seat(self, task: _Task) -> _Seat:
        with self._lock:
            if self._idle:
                seat = next((s for s in self._idle if s.can_go_on(task)), self._idle[0])
                self._idle.remove(seat)
                return seat
        self.seats.append(seat := _Seat(checked_system(self._make_system())))
        return seat

    def _drive(self, seat: _Seat, task: _Task, seats: list[_Seat]) -> None:
        word, expected = task
        going_on, seat.word = seat.can_go_on(task), None  # unknown until the task is through
        if not going_on:
            seat.resets += 1
            seat.outputs = []
            seat.system.reset()
        outputs = seat.outputs
        for place in range(len(outputs), len(word)):
            if seats is not self.seats:
                raise BoxError("was closed")  # the run has ended, and left this call behind
            self.on_progress()
            seat.steps += 1
            outputs.append(checked_output(seat.system.step(self._alphabet[word[place]])))
            if expected and outputs[place] != expected[place]:
                break
        seat.word = word[: len(outputs)]

    def close(self) -> None:
        seats, self.seats, self._idle = self.seats, [], []
        with ExitStack() as stack:  # all are closed, even if one fails
            for seat in seats:
                stack.callback(getattr(seat.system, "close", lambda: None))


def is_maker(system: object) -> bool:
    return isinstance(system, type) or (callable(system) and not hasattr(system, "step"))


def checked_system(system: Any) -> System:
    if not all(callable(getattr(system, name, None)) for name in ("reset", "step")):
        raise InputError(f"{brief(system)} is not a system: it needs reset() and step(symbol)")
    checked: System = system
    return checked


class SystemOracle(Box):
    """`system` is one system, or a class or function that makes one for each worker."""

    kind = Mealy
    tree: ObservationTree

    def __init__(
        self,
        system: System | Callable[[], System],
        alphabet: Iterable[Hashable],
        **options: Unpack[BoxOptions],
    ) -> None:
        self._system = system
        source: Any = system
        makes = is_maker(system)
        if not makes:
            checked_system(system)
        workers = options.get("workers", 1)
        if not isinstance(workers, int) or (workers > 1 and not makes):
            raise InputError(
                "each worker needs a system of its own: pass a number of workers, and a class or "
                "function that makes a system"
            )
        alphabet = Alphabet(alphabet)
        self._driver = _Driver(source if makes else lambda: source, alphabet)
        self._given = None if makes else source
        super().__init__(self._driver, alphabet, **options)
        self._driver.on_progress = self.workers.progress
        self.tree = ObservationTree(Mealy)
        self.position: Word = ()
        """The last word that was run. A word that extends it needs no reset."""
        self._stored_tree = ObservationTree(Mealy)
        self._expected: dict[Word, Trace] = {}

    def begin(self, budget: Budget) -> None:
        budget.steps = 0
        super().begin(budget)
        self._stored_tree = ObservationTree(Mealy)
        for word, trace in self.stored.items():
            self._stored_tree.add(word, trace)

    def end(self) -> None:
        try:
            super().end()
        finally:
            if self._given is not None and not self._driver.seats:
                self._driver.seats.append(_Seat(self._given))  # never used, but still to be closed
            try:
                self._driver.close()
            except LstarError:
                raise
            except Exception as error:
                raise BoxError(f"closing the system raised {error!r}") from error

    def traces(self, words: Sequence[Word]) -> list[Trace]:
        self._fetch_new(words)
        return [self.tree.trace(word) for word in words]

    def first_wrong(self, hypothesis: Automaton, words: Sequence[Word]) -> Word | None:
        """Run tests, each only up to its first wrong output, and give the shortest that failed."""
        expected = self._expected = {word: hypothesis.trace(word) for word in words}
        try:
            self._fetch_new(words)
        finally:
            self._expected = {}
        wrong = []
        for word, trace in expected.items():
            if (real := self.tree.trace(word)) != trace:
                wrong.append(cut_at_difference(word[: len(real)], real, trace[: len(real)]))
        return min(filter(None, wrong), key=len, default=None)

    def stored_against(self, hypothesis: Automaton) -> Word | None:
        word = self._stored_tree.shortest_conflict(hypothesis)
        return word and self.first_wrong(hypothesis, [word])

    def _fetch_new(self, words: Sequence[Word]) -> None:
        new = list(filter(self.is_new, words))
        if len(new) > 1:  # a word that starts another comes free with it
            new = [w for w, after in pairwise([*sorted(new), ()]) if after[: len(w)] != w]
        if new:
            self.fetch(new)
        else:
            self.budget.check_time()

    def is_new(self, word: Word) -> bool:
        return self.tree.find(word) is None

    def identity(self) -> Identity:
        return identify(self._system, "traces", False)

    def from_store(self, word: Word) -> tuple[Hashable] | None:
        trace = self._stored_tree.trace(word)
        expected = self._expected.get(word, trace)[: len(trace)]
        if wrong := cut_at_difference(word[: len(trace)], trace, expected):
            return (trace[: len(wrong)],)
        return (trace,) if len(trace) == len(word) else None

    def answered_part(self, word: Word, answer: Any) -> Word:
        return word[: len(answer)]

    def call(self, words: Sequence[Word], heard: Callable[[Word, Any], None]) -> None:
        try:
            self.run_tasks(
                [_Task(word, self._expected.get(word)) for word in words],
                lambda position, trace: heard(words[position], trace),
                lambda position: [words[position]],
            )
        finally:
            for seat in self._driver.seats:
                self.budget.calls += seat.resets
                self.budget.steps = (self.budget.steps or 0) + seat.steps
                seat.resets = seat.steps = 0

    def remember(self, answers: dict[Word, Any]) -> None:
        for word, trace in answers.items():
            self.position = word = word[: len(trace)]
            earlier = self.tree.trace(word)
            if earlier != trace[: len(earlier)]:
                self._expected = {}
                self._stored_tree = ObservationTree(Mealy)  # it may be where the error came from
                disputed = cut_at_difference(word[: len(earlier)], earlier, trace[: len(earlier)])
                assert disputed
                self.settle({disputed: trace[: len(disputed)]})
                raise Restart  # the earlier trace stands, but this query has no answer
            self.tree.add(word, trace)

    def recall(self, word: Word) -> Trace:
        return self.tree.trace(word)

    def remembered(self) -> Collection[Word]:
        return [
            self.tree.word(node)
            for node, below in enumerate(self.tree.children)
            if node and not below
        ]

    def correct(self, word: Word, answer: Any) -> None:
        wrong = cut_at_difference(word, self.recall(word), answer) or word
        kept = {w: self.recall(w) for w in self.remembered() if w[: len(wrong)] != wrong}
        self.tree = ObservationTree(Mealy)
        for other, trace in (kept | {word: answer}).items():
            self.tree.add(other, trace)

    def contradiction(self, word: Word, first: Any, second: Any) -> NoReturn:
        shared = min(len(first), len(second))
        word = cut_at_difference(word[:shared], first[:shared], second[:shared]) or word
        inputs = tuple(self.alphabet.decode(word))
        error = FlakyError(
            f"the system is not deterministic: for {inputs!r} it gave {first[: len(word)]!r}, and "
            f"then {second[: len(word)]!r}. Check that reset() clears everything; "
            f"{self.advice_on_votes()}",
            inputs,
        )
        error.answers = first[: len(word)], second[: len(word)]
        raise error
