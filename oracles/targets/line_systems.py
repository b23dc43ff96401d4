"""Systems that take a line and give a reply: a child process, or a TCP service."""

from __future__ import annotations

import math
import os
import re
import socket
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypedDict, Unpack

from lstar.core.alphabet import brief
from lstar.core.result import counted
from lstar.errors import BoxError, InputError
from lstar.regex.compiling import compile_pattern
from oracles.targets.lines import Conversation, LineChannel, Unasked, check_single_line
from oracles.targets.processes import Children, command_line, program_fingerprint

CLOSED = "CLOSED"
"""The reply once the other side has ended the session."""
SILENT = "SILENT"
"""The reply when nothing came within `quiet` seconds."""

_MAX_LINES = 10_000


class Session(TypedDict, total=False):
    """How to talk to a line-based system. docs/systems.md explains each key."""

    reset: Sequence[str]
    restart: bool
    greeting: bool
    newline: str
    continues: Sequence[str]
    quiet: float | None


class LineSystem(ABC):
    def __init__(
        self,
        reset: Sequence[str] = (),
        restart: bool = True,
        greeting: bool = False,
        newline: str = "\n",
        continues: Sequence[str] = (),
        quiet: float | None = None,
    ) -> None:
        for name, lines in (("reset", reset), ("continues", continues)):
            if not (isinstance(lines, list | tuple) and all(isinstance(x, str) for x in lines)):
                raise InputError(f"{name} must be a list of strings, not {brief(lines)}")
        if not (isinstance(restart, bool) and isinstance(greeting, bool)):
            raise InputError("restart and greeting must be true or false")
        if newline not in ("\n", "\r\n"):
            raise InputError(f'newline must be "\\n" or "\\r\\n", not {brief(newline)}')
        if not (quiet is None or (isinstance(quiet, int | float) and 0 < quiet < math.inf)):
            raise InputError(f"quiet must be a positive number of seconds, not {brief(quiet)}")
        if not (restart or reset):
            raise InputError("with restart off, reset must list the messages that reset the system")
        check_single_line(reset)
        self._reset = reset
        self._restart = restart
        self._greeting = greeting
        self._newline = newline
        self._continues = [compile_pattern(pattern) for pattern in continues]
        self._quiet = quiet
        self._channel: LineChannel | None = None
        self._announcement = ""
        self._settings = repr((list(reset), restart, greeting, newline, list(continues), quiet))

    @abstractmethod
    def fingerprint(self) -> tuple[str, str]:
        """A name, and whatever else changes the answers, for a cache file to check."""

    @abstractmethod
    def _open(self) -> tuple[int, int]:
        """Start a session, and give the descriptors to read from and to write to."""

    @abstractmethod
    def _ended(self) -> None:
        """The other side has closed. Raise if that was a crash."""

    def close(self) -> None:
        self._channel = None

    def reset(self) -> None:
        if self._restart or not self._channel:
            self.close()
            self._channel = LineChannel(*self._open(), timeout=None, newline=self._newline)
            if self._greeting:
                self._reply(self._channel, None, patient=True)
        for message in self._reset:
            self.step(message)
        if not self._channel:
            raise BoxError("ended the session during its reset")

    def step(self, message: Any) -> str:
        check_single_line([text := str(message)])
        return self._reply(self._channel, text) if self._channel else CLOSED

    @property
    def waiting_for(self) -> str:
        """Why the reply under way is not complete, for the message of a timeout."""
        if self._channel and (text := self._channel.unread_text()) and not self._quiet:
            return f"it wrote {brief(text)} with no line break. If that is a prompt, set quiet"
        return self._announcement

    def _reply(self, channel: LineChannel, message: str | None, patient: bool = False) -> str:
        lines: list[str] = []
        self._announcement = ""
        try:
            if message is not None:
                channel.send(message)
            if self._quiet and not patient and not channel.ready(self._quiet):
                return SILENT
            owed = 1
            while owed:
                lines.append(channel.read_line(self._quiet))
                owed += self._announced(lines[-1]) - 1
                if len(lines) + owed > _MAX_LINES:
                    raise BoxError(
                        f"sent a reply of more than {_MAX_LINES:,} lines: {self._announcement}"
                    )
        except Unasked as error:
            raise BoxError(f"{error}, or continues must match the line before") from None
        except EOFError:
            self._channel = None
            self._ended()
            lines += filter(None, [channel.unread_text(), CLOSED])
        self._announcement = ""
        return "\n".join(lines)

    def _announced(self, line: str) -> int:
        """How many more lines this one says are coming."""
        for pattern in self._continues:
            if match := pattern.fullmatch(line):
                count = _count_in(match)
                more = 1 if count is None else max(0, count)
                if more > 1 or (more and not self._announcement):
                    self._announcement = (
                        f"by the pattern '{pattern.pattern}' in continues, {brief(line)} announces "
                        + counted(more, "more line")
                        + ("" if count is None else ". If the group is no count, write it as (?:…)")
                    )
                return more
        return 0


def _count_in(match: re.Match[str]) -> int | None:
    """The number in the first group, unless no small number would fit there, as in (250|220)."""
    try:
        count = int(match[1])
    except (IndexError, TypeError, ValueError):
        return None
    before, after = match.string[: match.start(1)], match.string[match.end(1) :]
    small = (str(n).zfill(width) for n in range(10) for width in (1, len(match[1])))
    fits = count < 10 or any(match.re.fullmatch(before + number + after) for number in small)
    return count if fits else None


class ProcessSystem(LineSystem):
    """A program on standard input and output, started without a shell."""

    def __init__(
        self, command: str | Sequence[str | os.PathLike[str]], **session: Unpack[Session]
    ) -> None:
        super().__init__(**session)
        self._argv = command_line(command)
        self._conversation: Conversation | None = None

    def fingerprint(self) -> tuple[str, str]:
        name, stamps = program_fingerprint(self._argv)
        return name, stamps + self._settings

    def _open(self) -> tuple[int, int]:
        self._conversation = Conversation(Children(), self._argv, None)
        return self._conversation.descriptors

    def _ended(self) -> None:
        if self._conversation:
            self._conversation.check_clean_exit()

    def close(self) -> None:
        super().close()
        conversation, self._conversation = self._conversation, None
        if conversation:
            conversation.close()


class TcpSystem(LineSystem):
    """A service at an address that the user names."""

    def __init__(self, host: str, port: int, **session: Unpack[Session]) -> None:
        super().__init__(**session)
        if not (isinstance(port, int) and 0 < port < 65536):
            raise InputError(f"the port must be from 1 to 65535, not {brief(port)}")
        self._address = host, port
        self._socket: socket.socket | None = None

    def fingerprint(self) -> tuple[str, str]:
        return "{}:{}".format(*self._address), self._settings

    def _open(self) -> tuple[int, int]:
        try:
            self._socket = socket.create_connection(self._address)
        except OSError as error:
            raise BoxError(f"cannot be reached at {self.fingerprint()[0]}: {error}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self._socket.fileno(), self._socket.fileno()

    def _ended(self) -> None:
        """A service that has crashed shows it at the next connection."""

    def close(self) -> None:
        super().close()
        connection, self._socket = self._socket, None
        if connection:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)  # wakes a worker that waits for a reply
            connection.close()
