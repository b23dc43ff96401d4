"""Interrupt an overdue call in the main thread, whatever the black box does about it.

Boxes use `SIGALRM` for timeouts of their own, so this takes `SIGVTALRM`. A thread sends it to a
call that waits, and a timer of CPU time to one that lets no thread run, as a runaway regex does.
"""

from __future__ import annotations

import _thread
import math
import signal
import sys
import threading
from collections.abc import Callable
from time import monotonic, sleep
from types import FrameType
from typing import Any

_TICK = 0.05
_GRACE_SECONDS = 0.5  # for an interrupted call to tidy up
_TRIES = 3

_armed: list[Alarm] = []  # a black box may itself be learning
_lock = threading.Lock()


class Overdue(BaseException):
    """Not an `Exception`, so that a black box's own handlers do not turn it into "reject"."""


class Alarm:
    """Armed for a whole batch, so that a call costs no more than setting `call_started`."""

    @staticmethod
    def available() -> bool:
        return (
            hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        )

    def __init__(self, timeout: float) -> None:
        self.call_started: float | None = None
        self.rang = False
        self._timeout = timeout
        self._deadline = math.inf
        self._watching = False

    def arm(self, deadline: float, give_up: Callable[[], None] | None) -> None:
        """`give_up` is called from another thread, if an overdue call cannot be stopped."""
        self.rang, self._deadline, self._give_up = False, deadline, give_up
        if min(self._timeout, deadline) == math.inf:
            return
        self._interrupted = -math.inf
        self._their_tracer = sys.gettrace()
        self._their_handler = signal.signal(signal.SIGVTALRM, _on_signal)
        self._their_timer = signal.setitimer(signal.ITIMER_VIRTUAL, *self._ticks())
        with _lock:
            _armed.append(self)
            if not self._watching:
                self._watching = True
                threading.Thread(target=self._watch, name="lstar-alarm", daemon=True).start()

    def disarm(self) -> None:
        self.call_started = None
        if self not in _armed:
            return
        with _lock:
            _armed.remove(self)
        signal.setitimer(signal.ITIMER_VIRTUAL, *self._their_timer)
        # By default the signal ends the process, and one that the box blocked may still arrive.
        signal.signal(signal.SIGVTALRM, self._their_handler or _on_signal)
        if self.rang:
            sys.settrace(self._their_tracer)

    def interrupt_if_overdue(self, frame: FrameType | None) -> None:
        if self._overdue_for() < 0 or monotonic() < self._interrupted + _GRACE_SECONDS:
            return
        if self._interrupted > -math.inf:
            _raise_at_next_line(frame)
        self.rang, self._interrupted = True, monotonic()
        raise Overdue

    def _ticks(self) -> tuple[float, float]:
        """Several before the limit, since on a busy machine CPU time lags behind the clock."""
        tick = max(_TICK, min(self._timeout, self._deadline - monotonic(), 8) / 8)
        return tick, tick

    def _overdue_for(self) -> float:
        if (started := self.call_started) is None:
            return -math.inf
        return monotonic() - min(started + self._timeout, self._deadline)

    def _watch(self) -> None:
        main, ticks = threading.main_thread().ident, 0
        assert main
        while True:
            sleep(_TICK)
            with _lock:
                if self not in _armed:
                    self._watching = False
                    return
                ticks = ticks + 1 if self._overdue_for() >= 0 else 0
                if ticks:
                    self.rang = True
                    if signal.getsignal(signal.SIGVTALRM) is _on_signal:
                        _thread.interrupt_main(signal.SIGVTALRM)  # works even if it is blocked
                        signal.pthread_kill(main, signal.SIGVTALRM)  # ends a wait
                if self._give_up and ticks == round(_TRIES * _GRACE_SECONDS / _TICK):
                    self._give_up()  # under the lock, so that the run cannot end meanwhile


def _on_signal(_: int, frame: FrameType | None) -> None:
    for alarm in _armed:
        alarm.interrupt_if_overdue(frame)


def _raise_at_next_line(frame: FrameType | None) -> None:
    """The box has swallowed the exception before. Its next line is in the handler that does so."""

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            raise Overdue
        return on_line

    while frame and not str(frame.f_globals.get("__name__")).startswith("oracles."):
        frame.f_trace, frame = on_line, frame.f_back
    sys.settrace(lambda *_: None)
