"""Child processes that are started without a shell and never left behind."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from lstar.core.alphabet import brief
from lstar.errors import BoxError, InputError
from oracles.targets.tracebacks import exception_in, shows_crash

_SCRIPTS = (".awk", ".jar", ".js", ".lua", ".mjs", ".php", ".pl", ".py", ".R", ".rb", ".sh")


def command_line(command: str | Sequence[str | os.PathLike[str]]) -> list[str]:
    """A string is split as a shell would split it, but nothing in it is expanded or run."""
    try:
        argv = shlex.split(command) if isinstance(command, str) else [*map(os.fsdecode, command)]
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot read the command {brief(command)}: {error}") from None
    if not argv:
        raise InputError("the command is empty")
    if isinstance(command, str) and (operators := {"|", "||", "&&"} & set(command.split())):
        lexer = shlex.shlex(command, posix=False)
        lexer.whitespace_split = True
        if operators := operators & set(lexer):
            raise InputError(
                f"the command has {min(operators)}, but no shell runs it; put it in a script"
            )
    if shutil.which(argv[0]) is None:
        raise InputError(f"there is no executable program {brief(argv[0])}")
    return argv


def program_files(argv: Sequence[str]) -> list[Path]:
    """The program and its scripts. Other files in its arguments may be its logs or its keys."""
    files = []
    for path in map(Path, [shutil.which(argv[0]) or argv[0], *argv[1:]]):
        with suppress(OSError, ValueError):
            if path.is_file() and (os.access(path, os.X_OK) or path.suffix in _SCRIPTS):
                files.append(path)
    return files


def program_fingerprint(argv: Sequence[str]) -> tuple[str, str]:
    """The command, with a digest of the program and its scripts."""
    digests = []
    for path in program_files(argv):
        with suppress(OSError), path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return shlex.join(argv), " ".join(digests)


class Child:
    """A process in a group of its own, so that whatever it starts ends with it."""

    def __init__(
        self, argv: Sequence[str], stdin: int | IO[bytes], stdout: int | IO[bytes]
    ) -> None:
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        try:
            self.process = subprocess.Popen(
                argv, stdin=stdin, stdout=stdout, stderr=self._stderr, start_new_session=True
            )
        except (OSError, ValueError) as error:
            self._stderr.close()
            raise BoxError(f"could not be started: {error}") from None

    def wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
            else:
                self.process.kill()
        self.process.wait()

    def close(self) -> None:
        self.kill()
        for stream in (self.process.stdin, self.process.stdout, self._stderr):
            if stream:
                with suppress(OSError):
                    stream.close()

    def obituary(self) -> str:
        """How the process ended, with the last line of its standard error."""
        status = self.process.returncode
        ending = f"exited with status {status}"
        if status < 0:
            ending = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        last_line = self._last_words().rpartition("\n")[2]
        return f"{ending}, saying {brief(last_line)}" if last_line else ending

    def complaint(self, word_file: str | None) -> str:
        """The end of its standard error, without what differs from run to run."""
        text = self._last_words()
        if exception := exception_in(text):
            text = text[exception.start() :]
        return text.replace(word_file, "") if word_file else text

    def died_of_exception(self, word_file: str | None) -> bool:
        return shows_crash(self._last_words(), word_file)

    def _last_words(self) -> str:
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - 65536))
        return self._stderr.read().decode(errors="replace").strip()


class Children:
    """The running children of one black box, which any thread may end."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: set[Child] = set()

    def start(self, argv: Sequence[str], stdin: int | IO[bytes], stdout: int | IO[bytes]) -> Child:
        with self._lock:
            child = Child(argv, stdin, stdout)
            self._running.add(child)
        return child

    def release(self, child: Child) -> None:
        child.close()
        with self._lock:
            self._running.discard(child)

    def kill_all(self) -> None:
        with self._lock:
            for child in self._running:
                child.kill()

    def __reduce__(self) -> tuple[Any, ...]:
        return Children, ()  # a worker in another process has children of its own
