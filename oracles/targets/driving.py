"""What a system is, and how words are run on one."""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from typing import Any, NamedTuple, Protocol, TypeAlias

from lstar.core.alphabet import Alphabet, Word, brief
from lstar.errors import BoxError
from oracles.targets.answers import checked_output
from oracles.targets.base import NotATarget
from oracles.targets.workers import is_async

Trace: TypeAlias = tuple[Hashable, ...]


class System(Protocol):
    """If it also has `close()`, that is called when the run ends, however it ends."""

    def reset(self) -> object: ...

    def step(self, symbol: Any) -> Hashable: ...


class Task(NamedTuple):
    word: Word
    expected: Trace | None
    """Stop at the first output that differs from this."""


class Seat:
    """One system, and what it has been through since its last reset."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.word: Word | None = None
        self.outputs: list[Hashable] = []
        self.resets = self.steps = 0

    def can_go_on(self, task: Task) -> bool:
        done = self.word
        return (
            done is not None
            and len(done) < len(task.word)
            and task.word[: len(done)] == done
            and (task.expected is None or task.expected[: len(done)] == tuple(self.outputs))
        )


class Driver:
    """Runs tasks on idle systems, and skips the reset if a system is already part of the way."""

    def __init__(self, make_system: Callable[[], System], alphabet: Alphabet) -> None:
        self.seats: list[Seat] = []
        self.on_progress: Callable[[], None] = lambda: None
        self._idle: list[Seat] = []
        self._lock = threading.Lock()
        self._make_system = make_system
        self._alphabet = alphabet

    def __call__(self, task: Task) -> Trace:
        seats, seat = self.seats, self._take_seat(task)
        try:
            self._drive(seat, task, seats)
            return tuple(seat.outputs)
        finally:
            if seats is self.seats:
                self._idle.append(seat)

    def _take_seat(self, task: Task) -> Seat:
        with self._lock:
            if self._idle:
                seat = next((s for s in self._idle if s.can_go_on(task)), self._idle[0])
                self._idle.remove(seat)
                return seat
        self.seats.append(seat := Seat(checked_system(self._make_system())))
        return seat

    def _drive(self, seat: Seat, task: Task, seats: list[Seat]) -> None:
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

    def start_afresh(self) -> None:
        for seat in self.seats:
            seat.word = None

    def close(self) -> None:
        seats, self.seats, self._idle = self.seats, [], []
        with ExitStack() as stack:  # all are closed, even if one fails
            for seat in seats:
                stack.callback(getattr(seat.system, "close", lambda: None))


def is_maker(system: object) -> bool:
    return isinstance(system, type) or (callable(system) and not hasattr(system, "step"))


def checked_system(system: Any) -> System:
    name = type(system).__name__
    for method, arguments in (("reset", ()), ("step", ("symbol",))):
        wanted = f"{method}({', '.join(arguments)})"
        if not callable(function := getattr(system, method, None)):
            raise NotATarget(f"{name} is not a system: it has no method {wanted}")
        if is_async(function) or inspect.isgeneratorfunction(function):
            raise NotATarget(f"{name} is not a system: {wanted} must not be async, or yield")
        _check_call(function, arguments, f"{name} is not a system: {wanted} cannot be called")
    checked: System = system
    return checked


def _check_call(function: Callable[..., Any], arguments: tuple[str, ...], problem: str) -> None:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except ValueError:
        pass  # built in, with no signature to check
    except TypeError as error:
        raise NotATarget(f"{problem}: {error}") from None


def check_maker(make: Callable[..., Any]) -> None:
    name = getattr(make, "__name__", None) or brief(make)
    _check_call(make, (), f"{name} must make a system without arguments")
