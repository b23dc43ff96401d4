"""One line out, one line back: over a child's pipes or a TCP connection."""

from __future__ import annotations

import os
import select
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress

from lstar.alphabet import brief
from lstar.errors import BoxError, InputError
from oracles.processes import Children

LONGEST_REPLY = 1 << 20  # bytes


def check_single_line(texts: Iterable[str]) -> None:
    for text in texts:
        if "\n" in text or "\r" in text:
            raise InputError(f"{brief(text)} has a line break, so it cannot be sent in one line")


class LineChannel:
    """Checks that replies stay in step with requests: one stray line would shift every answer."""

    def __init__(self, reader: int, writer: int, newline: str, timeout: float | None) -> None:
        self._reader = reader
        self._writer = writer
        self._newline = newline
        self._timeout = timeout
        self._unread = b""

    def exchange(self, request: str) -> str:
        if self._unread or (self._ready(0) and self._receive()):
            stray = self._unread.decode(errors="replace")
            raise BoxError(f"wrote {brief(stray)} unasked; it must write one line for each line")
        data = (request + self._newline).encode()
        with suppress(ConnectionError):  # reading then finds out why
            while data:
                data = data[os.write(self._writer, data) :]
        return self.read_line()

    def read_line(self) -> str:
        while b"\n" not in self._unread:
            if len(self._unread) > LONGEST_REPLY:
                raise BoxError(f"wrote more than {LONGEST_REPLY:,} bytes without a line break")
            if not self._ready(self._timeout):
                raise BoxError(
                    f"wrote no whole line within {self._timeout:g} s; does it flush its output?"
                )
            if not self._receive():
                raise EOFError
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="backslashreplace").removesuffix("\r")

    def _ready(self, seconds: float | None) -> bool:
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
        self.channel = LineChannel(stdout.fileno(), stdin.fileno(), "\n", timeout)

    def exchange(self, request: str) -> str:
        try:
            return self.channel.exchange(request)
        except EOFError:
            self._wait_briefly()
            self._child.kill()
            raise BoxError(f"{self._child.obituary()} instead of answering") from None

    def close(self) -> None:
        """Give it the end of its input, so that it can tidy up, and then end it."""
        if stdin := self._child.process.stdin:
            stdin.close()
        self._wait_briefly()
        self._children.release(self._child)

    def _wait_briefly(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.process.wait(0.25)
