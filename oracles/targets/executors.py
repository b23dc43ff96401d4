"""Two small executors that, unlike the standard ones, let Python exit while a call hangs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from time import monotonic
from typing import Any

_JOIN_SECONDS = 0.2


class DaemonThreads(Executor):
    def __init__(self, count: int) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._threads = [
            threading.Thread(target=self._serve, name="lstar-worker", daemon=True)
            for _ in range(count)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((future, partial(fn, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        deadline = monotonic() + _JOIN_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - monotonic()))

    def _serve(self) -> None:
        for future, call in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)


class EventLoop(Executor):
    """Awaits up to `count` coroutines at a time, on one loop in a thread of its own.

    The caller may itself be inside a running loop, as it is in a notebook.
    """

    def __init__(self, count: int) -> None:
        import asyncio

        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = runner.get_loop()
        self._slots = asyncio.Semaphore(count)
        self._closing = asyncio.Event()

        def serve() -> None:
            with runner:  # leaving cancels whatever still runs
                runner.run(self._closing.wait())

        self._thread = threading.Thread(target=serve, name="lstar-loop", daemon=True)
        self._thread.start()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        import asyncio

        future: Future[Any] = Future()

        async def call() -> None:
            async with self._slots:
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(await fn(*args, **kwargs))
                    except BaseException as error:
                        future.set_exception(error)

        asyncio.run_coroutine_threadsafe(call(), self._loop)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(_JOIN_SECONDS)
