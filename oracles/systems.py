"""A stateful system as a black box: reset, then one output for each input."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any, NoReturn, Unpack

from lstar.alphabet import Alphabet, Word, brief
from lstar.automata import Automaton, Mealy
from lstar.budget import Budget
from lstar.errors import BoxError, FlakyError, InputError, LstarError
from lstar.formats.json_model import to_json
from lstar.learners.counterexamples import cut_at_difference
from lstar.observations import ObservationTree
from lstar.teacher import Restart
from oracles.alarm import Alarm
from oracles.box import Box, BoxOptions
from oracles.conformance.support import supporting_words
from oracles.driving import Driver, Seat, Task, Trace, check_maker, checked_system, is_maker
from oracles.driving import System as System
from oracles.identity import Identity, identify
from oracles.votes import Ballot
from oracles.workers import TaskFailed, Workers

_INPUTS_SHOWN = 12
_CONFIRMED_AT_ONCE = 64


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
        (check_maker if makes else checked_system)(source)
        workers = options.get("workers", 1)
        if not isinstance(workers, int) or (workers > 1 and not makes):
            raise InputError(
                "each worker needs a system of its own: pass a number of workers, and a class or "
                "function that makes a system"
            )
        alphabet = Alphabet(alphabet)
        self._driver = Driver(source if makes else lambda: source, alphabet)
        self._given = None if makes else source
        super().__init__(self._driver, alphabet, **options)
        self._driver.on_progress = self.workers.progress
        self.tree = ObservationTree(Mealy)
        self.position: Word = ()
        """The last word that was run. A word that extends it needs no reset."""
        self._stored_tree = ObservationTree(Mealy)
        self._taught: dict[Word, None] = {}
        self._expected: dict[Word, Trace] = {}

    def begin(self, budget: Budget) -> None:
        budget.steps = 0
        super().begin(budget)
        self._stored_tree = _undisputed(self.stored)

    def end(self) -> None:
        try:
            super().end()
        finally:
            if self._given is not None and not self._driver.seats:
                self._driver.seats.append(Seat(self._given))  # never used, but still to be closed
            self._close_systems()

    def _close_systems(self) -> None:
        """Under the timeout, and even after the deadline. A system may be bound to this thread."""
        timeout = self.workers.timeout if Alarm.available() else None
        try:
            Workers(Driver.close, 1, timeout).run([self._driver], lambda *_: None, math.inf)
        except TaskFailed as failure:
            if isinstance(cause := failure.__cause__, LstarError):
                raise cause from None
            problem = f"raised {cause!r}" if cause else f"took more than {timeout:g} s"
            raise BoxError(f"closing the system {problem}") from cause

    def traces(self, words: Sequence[Word]) -> list[Trace]:
        self._fetch_new(words)
        self._taught.update(dict.fromkeys(words))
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

    def confirm(self, words: Iterable[Word]) -> None:
        """Run words from a reset, whether or not they are known, and keep what they show."""
        for word, trace in self._ask_afresh(_longest(list(words))).items():
            is_new = self.is_new(word)
            self.remember({word: trace})
            if is_new and self._store:
                self._store.put(word, trace, self._votes)

    def confirm_model(self, model: Automaton) -> Word | None:
        """Run the words that the model rests on again, and give one that it gets wrong, if any."""
        text = f"{self._votes} {to_json(model)}" if self._store else ""
        digest = hashlib.sha256(text.encode()).hexdigest()
        words = _longest(list(supporting_words(model, self.tree, self._taught)))
        if self._store and self._store.is_confirmed(digest):
            return self.first_wrong(model, words)
        for start in range(0, len(words), _CONFIRMED_AT_ONCE):
            self.confirm(batch := words[start : start + _CONFIRMED_AT_ONCE])
            if wrong := self.first_wrong(model, batch):
                return wrong
        if self._store:
            self._store.note_confirmed(digest)
        return None

    def stored_against(self, hypothesis: Automaton) -> Word | None:
        word = self._stored_tree.shortest_conflict(hypothesis)
        return word and self.first_wrong(hypothesis, [word])

    def _fetch_new(self, words: Sequence[Word]) -> None:
        if new := list(filter(self.is_new, words)):
            self.fetch(_longest(new))
        else:
            self.budget.check_time()

    def _ask_afresh(self, words: Sequence[Word], extra: int = 0) -> dict[Word, Hashable]:
        self._driver.start_afresh()  # going on would take over the outputs that are in doubt
        return super()._ask_afresh(words, extra)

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
        # With votes, a wrong output may be noise, and the steps after it need their votes too.
        expected = self._expected if self._votes == 1 else {}
        try:
            self.run_tasks(
                [Task(word, expected.get(word)) for word in words],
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

    def ballot(self, answer: Any) -> Ballot:
        trace: Trace = answer
        return trace

    def elected(self, winners: Ballot) -> Trace:
        return tuple(winners)

    def difference(self, word: Word, first: Any, second: Any) -> tuple[str, Hashable, Hashable]:
        step = _steps_to_difference(first, second)
        runs = [(symbol, len(list(run))) for symbol, run in groupby(word[:step])]
        shown = [
            brief(self.alphabet[symbol]) + (f" × {times}" if times > 1 else "")
            for symbol, times in runs[-_INPUTS_SHOWN:]
        ]
        inputs = ", ".join(["…"] * (len(runs) > _INPUTS_SHOWN) + shown)
        return f"step {step}, the last of ({inputs})", first[step - 1], second[step - 1]

    def contradiction(self, word: Word, first: Any, second: Any) -> NoReturn:
        step = _steps_to_difference(first, second)
        where, one, other = self.difference(word, first, second)
        error = FlakyError(
            f"the system is not deterministic: at {where}, it gave {brief(one)}, and then "
            f"{brief(other)}. Check that reset() clears everything; {self.advice_on_votes()}",
            tuple(self.alphabet.decode(word[:step])),
        )
        error.answers = first[:step], second[:step]
        raise error

    def reason_for_silence(self) -> str:
        reasons = (getattr(seat.system, "waiting_for", "") for seat in self._driver.seats)
        return next((f": {reason}" for reason in reasons if reason), "")


def _undisputed(traces: dict[Word, Trace]) -> ObservationTree:
    """A flaky run leaves traces that contradict each other. Each is kept up to such a step."""
    tree, disputed = ObservationTree(Mealy), set()
    for word, trace in traces.items():
        earlier = tree.trace(word)
        disputed.add(cut_at_difference(word[: len(earlier)], earlier, trace[: len(earlier)]))
        tree.add(word, trace)
    if disputed <= {None}:
        return tree
    tree = ObservationTree(Mealy)
    for word, trace in traces.items():
        kept = next((end for end in range(len(word)) if word[: end + 1] in disputed), len(word))
        tree.add(word[:kept], trace[:kept])
    return tree


def _longest(words: list[Word]) -> list[Word]:
    """A word that starts another comes free with it."""
    if len(words) == 1:
        return words
    return [w for w, after in pairwise([*sorted(words), ()]) if after[: len(w)] != w]


def _steps_to_difference(first: Trace, second: Trace) -> int:
    pairs = enumerate(zip(first, second, strict=False), 1)
    return next(step for step, (one, other) in pairs if one != other)
