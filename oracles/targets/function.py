"""A function or a program as a target: one call answers a whole word."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence, Sized
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstar.core.alphabet import Alphabet, Word, brief
from lstar.errors import BoxError, InputError
from lstar.models.finite import Automaton, Dfa, Moore
from oracles.hints.messages import Rejection
from oracles.targets.answers import plain_answer
from oracles.targets.base import DEFAULT_TIMEOUT, Heard, Target
from oracles.targets.identity import Identity, identify
from oracles.targets.predicates import Parser
from oracles.targets.programs import Command, Program
from oracles.targets.workers import is_async

_DEFAULT_BATCH = 1024  # words; enough to hide the overhead of a vectorised call


class FunctionTarget(Target):
    """`kind` is `Dfa` to read answers as true or false, `Moore` to keep them as outputs, or None
    to let the answers decide. With `hints`, the messages of rejections are kept for the search.
    """

    def __init__(
        self,
        function: Callable[[Any], Any],
        alphabet: Iterable[Hashable],
        kind: type[Automaton] | None = Dfa,
        batch: bool | int = False,
        hints: bool = False,
        *,
        workers: int | Executor = 1,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> None:
        if not callable(function):
            raise InputError(f"the black box must be a function, not {brief(function)}")
        if kind not in (Dfa, Moore, None):
            raise InputError(f"kind must be lstar.Dfa, lstar.Moore or None, not {brief(kind)}")
        if not (isinstance(batch, int) and batch >= 0):
            raise InputError(f"batch must be True, False or a size, not {brief(batch)}")
        self.function, self.kind = function, kind
        self.batch = _DEFAULT_BATCH if batch is True else batch
        alphabet = Alphabet(alphabet)
        as_options = isinstance(function, Command) and function.makes_options
        self.gives_hints = hints and alphabet.is_text and not as_options
        self.explains = self.gives_hints and isinstance(function, Parser | Command) and not batch
        self.said: dict[Word, str] = {}
        """The messages of rejections that nobody has read yet."""
        asked = getattr(function, "explain") if self.explains else function  # noqa: B009
        caller = (_AsyncCaller if is_async(function) else _Caller)(asked, kind, bool(batch))
        super().__init__(caller, alphabet, workers, timeout)
        if isinstance(function, Program):
            function.prepare(alphabet, self.workers.timeout)

    def close(self) -> None:
        try:
            super().close()  # first, so that no worker is about to start a child
        finally:
            if isinstance(self.function, Program):
                self.function.close()

    def identity(self) -> Identity:
        reading = "truth" if self.kind is Dfa else "outputs"
        return identify(self.function, reading, self.alphabet.is_text)

    def call(self, words: Sequence[Word], heard: Heard, afresh: bool = False) -> None:
        if not self.batch:

            def report_one(position: int, answer: Hashable) -> None:
                if type(answer) is Rejection:
                    self.said[words[position]], answer = answer.message, False
                heard(words[position], answer)

            try:
                self._run_tasks(self.spell(words), report_one, lambda position: [words[position]])
            finally:
                self.budget.calls += self.workers.begun
            return

        size = min(self.batch, math.ceil(len(words) / self.workers.count))
        groups = [words[start : start + size] for start in range(0, len(words), size)]

        def report(position: int, answers: list[Hashable]) -> None:
            for word, answer in zip(groups[position], answers, strict=True):
                heard(word, answer)

        try:
            tasks = [self.spell(group) for group in groups]
            self._run_tasks(tasks, report, groups.__getitem__)
        finally:
            self.budget.calls += sum(map(len, groups[: self.workers.begun]))


@dataclass(frozen=True)
class _Caller:
    """Runs in the worker, so that only plain answers travel back (a `re.Match` cannot)."""

    function: Callable[[Any], Any]
    kind: type[Automaton] | None
    batched: bool

    def __call__(self, task: Any) -> Any:
        outcome = self.function(task)
        return outcome if type(outcome) is bool and not self.batched else self._read(task, outcome)

    def _read(self, task: Any, outcome: Any) -> Any:
        if not self.batched:
            return outcome if type(outcome) is Rejection else plain_answer(outcome, self.kind)
        if isinstance(outcome, Iterable) and not isinstance(outcome, Sized):
            outcome = list(outcome)
        if np.isscalar(outcome) or not isinstance(outcome, Sized) or len(outcome) != len(task):
            raise BoxError(f"returned {brief(outcome)}, which is not one answer per word")
        return [plain_answer(answer, self.kind) for answer in outcome]  # type: ignore[attr-defined]


class _AsyncCaller(_Caller):
    async def __call__(self, task: Any) -> Any:
        return self._read(task, await self.function(task))
