"""The counter and the hard limits of one run."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from numbers import Real

from lstar.core.result import Cost, Stop, counted
from lstar.errors import InputError, LstarError


class Halt(LstarError):
    """Ends a run early but in good order: the loop turns it into a `Result`."""

    def __init__(self, stop: Stop, reason: str) -> None:
        super().__init__(reason)
        self.stop = stop


class Budget:
    """Teachers `spend` before they call the target; learners `allow_states` before they grow."""

    def __init__(
        self,
        max_queries: float | None = None,
        max_seconds: float | None = None,
        max_states: float | None = None,
    ) -> None:
        self.max_queries = _limit("max_queries", max_queries, least=0)
        self.max_seconds = _limit("max_seconds", max_seconds, least=0)
        self.max_states = _limit("max_states", max_states, least=1)
        self._too_many_states: Callable[[], Halt] = self._past_max_states
        self.calls = 0
        self.checks = 0
        self.steps: int | None = None
        self.started = time.monotonic()

    @property
    def deadline(self) -> float:
        """When time is up, on the clock of `time.monotonic`."""
        return self.started + self.max_seconds

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise Halt(Stop.MAX_SECONDS, f"the limit of {self.max_seconds:g} s was reached")

    def allow_calls(self, calls: int) -> None:
        self.check_time()
        if self.calls + calls > self.max_queries:
            limit = counted(int(self.max_queries), "query", "queries")
            raise Halt(Stop.MAX_QUERIES, f"going on would pass the limit of {limit}")

    def spend(self, calls: int) -> None:
        self.allow_calls(calls)
        self.calls += calls

    def allow_states(self, states: int) -> None:
        self.check_time()
        if states > self.max_states:
            raise self._too_many_states()

    def limit_states(self, states: int, halt: Callable[[], Halt]) -> None:
        """A teacher's own limit, with its own explanation."""
        self.max_states, self._too_many_states = states, halt

    def _past_max_states(self) -> Halt:
        limit = counted(int(self.max_states), "state")
        return Halt(Stop.MAX_STATES, f"the target needs more than the limit of {limit}")

    def cost(self, rounds: int) -> Cost:
        return Cost(self.calls, self.checks, self.steps, rounds, time.monotonic() - self.started)


def _limit(name: str, value: float | None, least: int) -> float:
    if value is None:
        return math.inf
    if not (isinstance(value, Real) and value >= least):
        raise InputError(f"{name} must be a number of at least {least}, not {value!r}")
    return value
