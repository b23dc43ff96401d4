"""Programs as black boxes. Each is a function of a word, for any teacher to take."""

from __future__ import annotations

import math
import os
import re
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from lstar.core.alphabet import Alphabet, Symbols, brief
from lstar.errors import BoxError, InputError
from oracles.hints.messages import Rejection
from oracles.targets.lines import MAX_REPLY, Conversation, check_single_line
from oracles.targets.processes import Children, command_line, program_files, program_fingerprint

_SLACK_SECONDS = 0.5  # so that the teacher's own timeout comes first
_PLACEHOLDER = re.compile(r"\{\}|\{file\}")
_TRUTH = dict.fromkeys(["true", "yes", "accept"], True) | dict.fromkeys(
    ["false", "no", "reject"], False
)


def read_reply(reply: str) -> Hashable:
    """A program's output as an answer: a truth value, a whole number, or else the text."""
    text = reply.strip()
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return int(text)
    return _TRUTH.get(text.lower(), text)


class Program(ABC):
    def __init__(self, command: str | Sequence[str | os.PathLike[str]], join: str) -> None:
        self._argv = command_line(command)
        self._join = join
        self._children = Children()
        self._timeout: float | None = None

    @abstractmethod
    def __call__(self, word: Symbols) -> Hashable: ...

    def prepare(self, alphabet: Alphabet, timeout: float) -> None:
        """Refuse symbols that cannot be sent, and take over the teacher's timeout.

        The teacher cannot reach a child on another machine, so the child's own parent must.
        """
        self._timeout = timeout + _SLACK_SECONDS if timeout < math.inf else None

    @property
    def takes_options(self) -> bool:
        """Whether a word that starts with a hyphen might be read as an option."""
        return False

    def can_carry(self, character: str) -> bool:
        """Whether a word with this character reaches the program as one word."""
        return True

    def files(self) -> list[Path]:
        return program_files(self._argv)

    def close(self) -> None:
        self._children.kill_all()

    def fingerprint(self) -> tuple[str, str]:
        name, stamps = program_fingerprint(self._argv)
        return name, f"{stamps} {self._join!r}"

    def _text(self, word: Symbols) -> str:
        if isinstance(word, bytes):  # a document
            return word.decode()
        return word if isinstance(word, str) else self._join.join(map(str, word))


class Command(Program):
    """A program that runs once for each word, never through a shell.

    The word goes to standard input, followed by `end`, unless an argument has `{}` for the word
    itself or `{file}` for a file that holds it. With `answer="status"`, 0 accepts and the statuses
    in `rejects` reject; with `answer="output"`, the standard output is the answer. Any other
    status is an error, so that a crash never passes for a verdict.
    """

    def __init__(
        self,
        command: str | Sequence[str | os.PathLike[str]],
        *,
        answer: Literal["status", "output"] = "status",
        rejects: Iterable[int] | None = None,
        end: str = "",
        suffix: str = "",
        join: str = " ",
    ) -> None:
        super().__init__(command, join)
        if answer not in ("status", "output"):
            raise InputError(f"answer must be 'status' or 'output', not {brief(answer)}")
        self._by_status = answer == "status"
        default_rejects = [1] if self._by_status else []
        self._rejects = sorted(default_rejects if rejects is None else rejects)
        if not all(isinstance(status, int) and status > 0 for status in self._rejects):
            raise InputError(f"rejecting statuses must be above 0, not {self._rejects}")
        # Python exits with 1 when it crashes, so unless told otherwise, look at what it said.
        self._minds_tracebacks = rejects is None
        self._end = end
        self._suffix = suffix
        self._places = {p for argument in self._argv[1:] for p in _PLACEHOLDER.findall(argument)}

    def prepare(self, alphabet: Alphabet, timeout: float) -> None:
        super().prepare(alphabet, timeout)
        if "{}" in self._places and any("\0" in str(symbol) for symbol in alphabet):
            raise InputError("an argument cannot hold NUL; pass words on standard input instead")

    def fingerprint(self) -> tuple[str, str]:
        name, code = super().fingerprint()
        return name, f"{code} {self._by_status, self._rejects, self._end, self._suffix}"

    @property
    def takes_options(self) -> bool:
        return self._has_argument(r"\{\}")

    @property
    def makes_options(self) -> bool:
        """Whether every word becomes an option, as in `--{}`."""
        return self._has_argument(r"-[\w-]*\{\}")

    def _has_argument(self, start: str) -> bool:
        return any(re.match(start, argument) for argument in takewhile("--".__ne__, self._argv[1:]))

    def can_carry(self, character: str) -> bool:
        if "{}" not in self._places:
            return character not in self._end
        return character != "\0" and bool(character.encode(sys.getfilesystemencoding(), "ignore"))

    def __call__(self, word: Symbols) -> Hashable:
        answer = self.explain(word)
        return False if isinstance(answer, Rejection) else answer

    def explain(self, word: Symbols) -> Hashable:
        text = self._text(word)
        with ExitStack() as stack:
            # Files instead of pipes: nothing blocks on a program that reads or writes too little.
            stdout = stack.enter_context(tempfile.TemporaryFile())
            stdin = stack.enter_context(tempfile.TemporaryFile())
            fillings = {"{}": text}
            if "{file}" in self._places:
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="lstar-"))
                fillings["{file}"] = str(path := Path(folder, "word" + self._suffix))
                path.write_bytes((text + self._end).encode())
            elif not self._places:
                stdin.write((text + self._end).encode())
                stdin.seek(0)
            arguments = [_PLACEHOLDER.sub(lambda m: fillings[m[0]], a) for a in self._argv[1:]]
            child = self._children.start(
                [self._argv[0], *arguments],
                stdin,
                subprocess.DEVNULL if self._by_status else stdout,
            )
            stack.callback(self._children.release, child)
            if self._timeout:
                timer = threading.Timer(self._timeout, child.kill)
                timer.daemon = True
                stack.callback(timer.cancel)
                timer.start()
            status = child.process.wait()
            word_file = fillings.get("{file}")
            crashed = status and self._minds_tracebacks and child.died_of_exception(word_file)
            if crashed or (status and status not in self._rejects):
                rejects = sorted({*self._rejects, status})
                hint = f"; if that means reject, add rejects={rejects}"
                raise BoxError(child.obituary() + (hint if status > 0 else ""))
            if self._by_status:
                return status == 0 or Rejection(child.complaint(word_file))
            stdout.seek(0)
            if len(output := stdout.read(MAX_REPLY + 1)) > MAX_REPLY:
                raise BoxError(f"wrote more than {MAX_REPLY:,} bytes")
            return read_reply(output.decode(errors="backslashreplace"))


class LineProcess(Program):
    """A program that keeps running, and answers each line with one line. Each worker has one."""

    def __init__(self, command: str | Sequence[str | os.PathLike[str]], *, join: str = " ") -> None:
        super().__init__(command, join)
        self._idle: list[Conversation] = []

    def prepare(self, alphabet: Alphabet, timeout: float) -> None:
        super().prepare(alphabet, timeout)
        check_single_line([self._join, *map(str, alphabet)])

    def can_carry(self, character: str) -> bool:
        return character not in "\r\n"

    def __call__(self, word: Symbols) -> Hashable:
        try:
            conversation = self._idle.pop()
        except IndexError:
            conversation = Conversation(self._children, self._argv, self._timeout)
        try:
            reply = conversation.exchange(self._text(word))
        except BaseException:
            conversation.close()
            raise
        self._idle.append(conversation)
        return read_reply(reply)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        super().close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise InputError("cannot move to another process: give a LineProcess a number of workers")
