"""Standard output is the report's alone, and failing to write it is an error like any other."""

import io
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import NoReturn, TextIO

from lstar.errors import FormatError

_stdout: list[TextIO] = []


class _Reserved(io.TextIOWrapper):
    """A private copy of descriptor 1. Other threads are a black box's, and write to stderr."""

    def __init__(self, original: TextIO) -> None:
        buffer = io.BufferedWriter(io.FileIO(os.dup(1), "w"))
        super().__init__(buffer, original.encoding, "backslashreplace", None, original.isatty())
        self.owner = threading.get_ident()

    def write(self, text: str) -> int:
        if threading.get_ident() != self.owner:
            return sys.stderr.write(text)
        try:
            return super().write(text)
        except OSError as error:
            self._fail(error)

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            self._fail(error)

    def _fail(self, error: OSError) -> NoReturn:
        discard(self.fileno())
        raise FormatError(f"cannot write to standard output: {error.strerror}") from None


def discard(descriptor: int) -> None:
    """Drop what is written there from now on, so that no later flush fails again."""
    if (nowhere := os.open(os.devnull, os.O_WRONLY)) != descriptor:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)


@contextmanager
def reserved_stdout() -> Iterator[None]:
    """Descriptor 1 leads to stderr for good: C code, children and exit handlers write there."""
    if sys.__stderr__ is None:
        discard(2)
        sys.stderr = open(2, "w", errors="backslashreplace")  # noqa: SIM115
    if sys.stdout is None:
        raise FormatError("cannot write to standard output: it is closed")
    with ExitStack() as stack:
        stream: TextIO = sys.stdout
        if stream is sys.__stdout__:  # or else a calling program has redirected it
            stream = stack.enter_context(_Reserved(sys.stdout))
            os.dup2(2, 1)
        stack.enter_context(redirect_stdout(stream))
        _stdout.append(stream)
        stack.callback(_stdout.pop)
        yield


@contextmanager
def reporting() -> Iterator[None]:
    """Print to the real standard output, from this thread, even within a redirection."""
    stream = _stdout[-1] if _stdout else sys.stdout
    if isinstance(stream, _Reserved):
        stream.owner = threading.get_ident()
    with redirect_stdout(stream):
        yield
    stream.flush()
