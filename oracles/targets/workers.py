"""Make the calls to a black box, here or on workers, under a timeout.

This layer knows nothing of words or answers. It runs `function(task)` and reports each outcome as
soon as it has it, so that nothing that was paid for is lost when another call fails.
"""

from __future__ import annotations

import inspect
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, TypeAlias

from lstar.core.alphabet import brief
from lstar.errors import InputError
from oracles.targets.alarm import Alarm, Overdue
from oracles.targets.executors import DaemonThreads, EventLoop

Report: TypeAlias = Callable[[int, Any], None]
"""Takes the position of a task, and what the function returned for it."""

MAX_WORKERS = 1000
_FOREIGN_WINDOW = 128  # tasks in flight on an executor whose size we do not know
_GRACE_SECONDS = 1.0


class TaskFailed(Exception):
    """The call for `tasks[position]` raised `__cause__`, or ran out of time if there is none."""

    def __init__(self, position: int) -> None:
        self.position = position


def is_async(function: Any) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(
        type(function).__call__
    )


class Workers:
    """`workers` is a number of threads (or concurrent coroutines), or the user's executor."""

    def __init__(
        self, function: Callable[[Any], Any], workers: int | Executor, timeout: float | None
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
        self.timeout = math.inf if timeout is None else timeout
        self.begun = 0
        """How many of the last tasks were started, whether or not they finished."""
        self.when_stuck: Callable[[], None] | None = None
        """Called from another thread, if an overdue call in the main thread cannot be stopped."""
        self._function = function
        self._own: Executor | None = None
        self._foreign: Executor | None = None
        self._alarm = Alarm(self.timeout)
        self._last_progress = 0.0
        self.count = 1
        if isinstance(workers, int) and 1 <= workers <= MAX_WORKERS:
            self.count = workers
        elif hasattr(workers, "get_executor"):
            # A Dask client. Unless told otherwise, it answers a repeated call from memory.
            self._foreign = workers.get_executor(pure=False)
        elif isinstance(workers, Executor):
            self._foreign = workers
        else:
            raise InputError(
                f"workers must be from 1 to {MAX_WORKERS} or an Executor, not {brief(workers)}"
            )
        if self._foreign and is_async(function):
            raise InputError("an async function takes a number of workers, not an Executor")

    def run(self, tasks: Sequence[Any], report: Report, deadline: float) -> None:
        """Call the function on each task. Past `deadline`, give up on the task at hand."""
        self.begun = 0
        alone = self.count == 1 and not self._foreign and not is_async(self._function)
        if alone and (min(self.timeout, deadline) == math.inf or Alarm.available()):
            self._run_here(tasks, report, deadline)
        else:
            self._run_on_executor(tasks, report, deadline)

    def progress(self) -> None:
        """A call of many steps has finished one, so its timeout starts again."""
        self._last_progress = now = monotonic()
        if (alarm := self._alarm).call_started:
            if alarm.rang:
                raise Overdue
            alarm.call_started = now

    def close(self) -> None:
        """Stop our own workers. The user's executor is theirs to shut down."""
        if self._own:
            self._own.shutdown(wait=False)
            self._own = None

    def _run_here(self, tasks: Sequence[Any], report: Report, deadline: float) -> None:
        function, alarm = self._function, self._alarm
        try:
            alarm.arm(deadline, self.when_stuck)
            for position, task in enumerate(tasks):
                if (now := monotonic()) >= deadline:
                    raise TaskFailed(position)
                self.begun += 1
                try:
                    alarm.call_started = now
                    outcome = function(task)
                    alarm.call_started = None
                except BaseException as error:
                    alarm.call_started = None
                    if isinstance(error, KeyboardInterrupt) or (
                        isinstance(error, Overdue) and not alarm.rang  # an outer run's alarm
                    ):
                        raise
                    raise TaskFailed(position) from (None if alarm.rang else error)
                if alarm.rang:  # the function swallowed the alarm; its answer means nothing
                    raise TaskFailed(position)
                report(position, outcome)
        finally:
            alarm.disarm()

    def _run_on_executor(self, tasks: Sequence[Any], report: Report, deadline: float) -> None:
        executor = self._foreign or self._own_executor()
        window = _FOREIGN_WINDOW if self._foreign else 2 * self.count
        upcoming = enumerate(tasks)
        flying: dict[Future[Any], int] = {}
        landed: SimpleQueue[Future[Any]] = SimpleQueue()
        try:
            while True:
                for position, task in islice(upcoming, window - len(flying)):
                    try:
                        future = executor.submit(self._function, task)
                    except Exception as error:
                        raise TaskFailed(position) from error
                    flying[future] = position
                    self.begun += 1
                    future.add_done_callback(landed.put)
                if not flying:
                    return
                future = self._next_landed(landed, flying, deadline)
                position = flying.pop(future)
                if future.cancelled():
                    raise TaskFailed(position) from RuntimeError("the executor cancelled the call")
                if (failure := future.exception()) is not None:
                    if isinstance(failure, KeyboardInterrupt):
                        raise KeyboardInterrupt
                    raise TaskFailed(position) from failure
                report(position, future.result())
        finally:
            self._salvage(flying, report, deadline)

    def _next_landed(
        self, landed: SimpleQueue[Future[Any]], flying: dict[Future[Any], int], deadline: float
    ) -> Future[Any]:
        # Time in a queue is no hang, so the clock measures the wait for any answer at all.
        self._last_progress = monotonic()
        while (left := min(self._last_progress + self.timeout, deadline) - monotonic()) > 0:
            with suppress(Empty):
                return landed.get(timeout=min(left, threading.TIMEOUT_MAX))
        raise TaskFailed(min(flying.values()))

    def _salvage(self, flying: dict[Future[Any], int], report: Report, deadline: float) -> None:
        running = [future for future in flying if not future.cancel()]
        self.begun -= len(flying) - len(running)
        grace = max(0.0, min(_GRACE_SECONDS, deadline - monotonic()))
        for future in wait(running, grace).done:
            if not future.cancelled() and future.exception() is None:
                report(flying[future], future.result())

    def _own_executor(self) -> Executor:
        if self._own is None:
            self._own = (EventLoop if is_async(self._function) else DaemonThreads)(self.count)
        return self._own
