"""One line out, one line back: over a child's pipes or a TCP connection."""

from __future__ import annotations

import os
import select
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress

from lstar.core.alphabet import brief
from lstar.errors import BoxError, InputError
from oracles.targets.processes import Children

MAX_REPLY = 1 << 20  # bytes
_EXIT_SECONDS, _CRASH_SECONDS = 0.25, 2.0  # to exit after its input ends, and after its output does


def check_single_line(texts: Iterable[str]) -> None:
    for text in texts:
        if "\n" in text or "\r" in text:
            raise InputError(f"{brief(text)} has a line break, so it cannot be sent in one line")


class Unasked(BoxError):
    """Text came before the request that it would have been taken to answer."""


class LineChannel:
    """Checks that replies stay in step with requests: one stray line would shift every answer."""

    def __init__(
        self, reader: int, writer: int, timeout: float | None, newline: str = "\n"
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._newline = newline
        self._timeout = timeout
        self._unread = b""

    def send(self, request: str) -> None:
        if self._unread or (self.ready(0) and self._receive()):
            stray = brief(self.unread_text())
            raise Unasked(f"wrote {stray} unasked; it must write one reply for each line")
        data = (request + self._newline).encode()
        with suppress(ConnectionError):  # reading then finds out why
            while data:
                data = data[os.write(self._writer, data) :]

    def unread_text(self) -> str:
        return self._unread.decode(errors="backslashreplace")

    def read_line(self, quiet: float | None = None) -> str:
        """With `quiet`, text after which nothing comes for so long is a line too: a prompt."""
        while b"\n" not in self._unread:
            if len(self._unread) > MAX_REPLY:
                raise BoxError(f"wrote more than {MAX_REPLY:,} bytes without a line break")
            if quiet and self._unread and not self.ready(quiet):
                break
            if not self.ready(self._timeout):
                raise BoxError(
                    f"wrote no whole line within {self._timeout:g} s; does it flush its output?"
                )
            if not self._receive():
                raise EOFError
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="backslashreplace").removesuffix("\r")

    def ready(self, seconds: float | None) -> bool:
        poll = select.poll()
        poll.register(self._reader, select.POLLIN)
        return bool(poll.poll(None if seconds is None else 1000 * seconds))

    def _receive(self) -> bool:
        try:
            data = os.read(self._reader, 65536)
        except ConnectionError:
            data = b""
        self._unread += data
        return bool(data)


class Conversation:
    """A child process that answers each line on its standard input with one line."""

    def __init__(self, children: Children, argv: Sequence[str], timeout: float | None) -> None:
        self._children = children
        self._child = children.start(argv, subprocess.PIPE, subprocess.PIPE)
        stdin, stdout = self._child.process.stdin, self._child.process.stdout
        assert stdin
        assert stdout
        self.descriptors = stdout.fileno(), stdin.fileno()
        self._channel = LineChannel(*self.descriptors, timeout)

    def exchange(self, request: str) -> str:
        try:
            self._channel.send(request)
            return self._channel.read_line()
        except EOFError:
            self.check_clean_exit()
            raise BoxError(f"{self._child.obituary()} instead of answering") from None

    def check_clean_exit(self) -> None:
        """Its output has ended: raise if that was a crash."""
        self._child.wait(_CRASH_SECONDS)
        self._child.kill()
        if self._child.process.returncode:
            raise BoxError(self._child.obituary())

    def close(self) -> None:
        """Give it the end of its input, so that it can tidy up, and then end it."""
        if stdin := self._child.process.stdin:
            stdin.close()
        try:
            self._child.wait(_EXIT_SECONDS)
        finally:
            self._children.release(self._child)
