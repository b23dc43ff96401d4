"""A stateful system as a target: a reset, then one output for each input."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Executor
from itertools import groupby
from typing import Any

from lstar.core.alphabet import Alphabet, Word, brief
from lstar.errors import BoxError, FlakyError, InputError, LstarError
from oracles.targets.alarm import Alarm
from oracles.targets.base import DEFAULT_TIMEOUT, Heard, Target
from oracles.targets.driving import (
    Driver,
    Seat,
    System,
    Task,
    Trace,
    check_maker,
    checked_system,
    is_maker,
)
from oracles.targets.identity import Identity, identify
from oracles.targets.workers import TaskFailed, Workers

_INPUTS_SHOWN = 12  # so that a message stays on one line


class SystemTarget(Target):
    """`system` is one system, or a class or function that makes one for each worker."""

    is_stepwise = True

    def __init__(
        self,
        system: System | Callable[[], System],
        alphabet: Iterable[Hashable],
        *,
        workers: int | Executor = 1,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> None:
        self._system = system
        source: Any = system
        makes = is_maker(system)
        (check_maker if makes else checked_system)(source)
        if not isinstance(workers, int) or (workers > 1 and not makes):
            raise InputError(
                "each worker needs a system of its own: pass a number of workers, and a class or "
                "function that makes a system"
            )
        alphabet = Alphabet(alphabet)
        self._driver = Driver(source if makes else lambda: source, alphabet)
        self._given = None if makes else source
        super().__init__(self._driver, alphabet, workers, timeout)
        self._driver.on_progress = self.workers.progress
        self.expected: dict[Word, Trace] = {}
        """A run of one of these words stops at the first output that differs."""

    def close(self) -> None:
        try:
            super().close()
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

    def identity(self) -> Identity:
        return identify(self._system, "traces", False)

    def call(self, words: Sequence[Word], heard: Heard, afresh: bool = False) -> None:
        if afresh:
            self._driver.start_afresh()  # going on would take over the outputs that are in doubt
        try:
            self._run_tasks(
                [Task(word, self.expected.get(word)) for word in words],
                lambda position, trace: heard(words[position], trace),
                lambda position: [words[position]],
            )
        finally:
            for seat in self._driver.seats:
                self.budget.calls += seat.resets
                self.budget.steps = (self.budget.steps or 0) + seat.steps
                seat.resets = seat.steps = 0

    def difference(self, word: Word, first: Any, second: Any) -> tuple[str, Hashable, Hashable]:
        step = _steps_to_difference(first, second)
        runs = [(symbol, len(list(run))) for symbol, run in groupby(word[:step])]
        shown = [
            brief(self.alphabet[symbol]) + (f" × {times}" if times > 1 else "")
            for symbol, times in runs[-_INPUTS_SHOWN:]
        ]
        inputs = ", ".join(["…"] * (len(runs) > _INPUTS_SHOWN) + shown)
        return f"step {step}, the last of ({inputs})", first[step - 1], second[step - 1]

    def contradiction(self, word: Word, first: Any, second: Any, advice: str) -> FlakyError:
        step = _steps_to_difference(first, second)
        where, one, other = self.difference(word, first, second)
        error = FlakyError(
            f"the system is not deterministic: at {where}, it gave {brief(one)}, and then "
            f"{brief(other)}. Check that reset() clears everything; {advice}",
            tuple(self.alphabet.decode(word[:step])),
        )
        error.answers = first[:step], second[:step]
        return error

    def _reason_for_silence(self) -> str:
        reasons = (getattr(seat.system, "waiting_for", "") for seat in self._driver.seats)
        return next((f": {reason}" for reason in reasons if reason), "")


def _steps_to_difference(first: Trace, second: Trace) -> int:
    pairs = enumerate(zip(first, second, strict=False), 1)
    return next(step for step, (one, other) in pairs if one != other)
