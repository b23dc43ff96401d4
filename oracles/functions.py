"""A function as a black box: asked whole words, and each of them once."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence, Sized
from contextlib import closing
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from lstar.alphabet import Alphabet, Word, brief
from lstar.automata import Automaton, Dfa, Moore
from lstar.budget import Budget
from lstar.errors import BoxError, InputError
from lstar.result import Guarantee
from lstar.teacher import Restart
from oracles.answers import plain_answer
from oracles.box import Box, BoxOptions
from oracles.hints.messages import Clue, Messages, Rejection, read_message
from oracles.predicates import _Parser as Parser
from oracles.programs import Command, Program
from oracles.store import Identity, Store, identify
from oracles.workers import is_async

_DEFAULT_BATCH = 1024
_TRUTH_VALUES = (False, True, None, "")  # 0 and 1 equal the first two


class FunctionOracle(Box):
    """`kind` is `Dfa` to read answers as true or false, and `Moore` to keep them as outputs.

    With None it starts as `Dfa`, and turns to `Moore` at the first answer that is no truth value.
    """

    def __init__(
        self,
        function: Callable[[Any], Any],
        alphabet: Iterable[Hashable],
        kind: type[Automaton] | None,
        batch: bool | int,
        messages: Messages | None = None,
        **options: Unpack[BoxOptions],
    ) -> None:
        if not callable(function):
            raise InputError(f"the black box must be a function, not {brief(function)}")
        if kind not in (Dfa, Moore, None):
            raise InputError(f"kind must be lstar.Dfa, lstar.Moore or None, not {brief(kind)}")
        if not (isinstance(batch, int) and batch >= 0):
            raise InputError(f"batch must be True, False or a size, not {brief(batch)}")
        self._batch = _DEFAULT_BATCH if batch is True else batch
        alphabet = Alphabet(alphabet)
        explains = isinstance(function, Parser | Command) and alphabet.is_text and not batch
        self._messages = messages if explains else None
        self._said: dict[Word, str] = {}
        self._clues: dict[Word, Clue] = {}
        asked = getattr(function, "explain") if self._messages else function  # noqa: B009
        caller = (_AsyncCaller if is_async(function) else _Caller)(asked, kind, bool(batch))
        super().__init__(caller, alphabet, **options)
        self.kind = kind or Dfa
        self._asked_kind = kind
        self._function = function
        self.known: dict[Word, Hashable] = {}
        """Every word asked so far with its output, in order."""
        self._read_as_truth: dict[Word, Hashable] = {}  # in case the kind turns to Moore
        if isinstance(function, Program):
            function.prepare(self.alphabet, self.workers.timeout)

    def ask(self, words: Sequence[Word]) -> list[Hashable]:
        known = self.known
        if missing := [*dict.fromkeys(filterfalse(known.__contains__, words))]:
            kind = self.kind
            self.fetch(missing)
            if self.kind is not kind:
                raise Restart
        else:
            self.budget.check_time()
        return [*map(known.__getitem__, words)]

    def traces(self, words: Sequence[Word]) -> list[tuple[Hashable, ...]]:
        return [*zip(self.ask(words))]

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        """On its own it only answers; the teachers add the search."""
        return Guarantee()

    def output_for(self, label: Any) -> Hashable:
        """A label from elsewhere, read as the function's answers are."""
        answer: Hashable = plain_answer(label, self._asked_kind)
        return bool(answer) if self.kind is Dfa and answer in _TRUTH_VALUES else answer

    def stored_against(
        self, hypothesis: Automaton, counts: Callable[[Word], bool] = lambda _: True
    ) -> Word | None:
        for word, answer in self.stored.items():
            is_open = word not in self.known and counts(word)
            if is_open and self.output_for(answer) != hypothesis.predict(word):
                self.ask([word])
                return word
        return None

    def begin(self, budget: Budget) -> None:
        super().begin(budget)
        if self._store and self._messages:
            self._clues |= {word: Clue(*clue) for word, clue in self._store.clues().items()}

    def save_answers(self, path: str | os.PathLike[str]) -> None:
        super().save_answers(path)
        with closing(Store(Path(path), self.alphabet)) as store:
            for word, clue in self._clues.items():
                store.put_clue(word, clue)

    def end(self) -> None:
        try:
            super().end()  # first, so that no worker is about to start a child
        finally:
            if isinstance(self._function, Program):
                self._function.close()

    def identity(self) -> Identity:
        reading = "truth" if self._asked_kind is Dfa else "outputs"
        return identify(self._function, reading, self.alphabet.is_text)

    def call(self, words: Sequence[Word], heard: Callable[[Word, Hashable], None]) -> None:
        decode = self.alphabet.decode_many
        if not self._batch:

            def report_one(position: int, answer: Hashable) -> None:
                if type(answer) is Rejection:
                    self._said[words[position]], answer = answer.message, False
                heard(words[position], answer)

            try:
                self.run_tasks(decode(words), report_one, lambda position: [words[position]])
            finally:
                self.budget.calls += self.workers.begun
            return

        size = min(self._batch, math.ceil(len(words) / self.workers.count))
        groups = [words[start : start + size] for start in range(0, len(words), size)]

        def report(position: int, answers: list[Hashable]) -> None:
            for word, answer in zip(groups[position], answers, strict=True):
                heard(word, answer)

        try:
            tasks = [decode(group) for group in groups]
            self.run_tasks(tasks, report, groups.__getitem__)
        finally:
            self.budget.calls += sum(map(len, groups[: self.workers.begun]))

    def is_new(self, word: Word) -> bool:
        return word not in self.known

    def remember(self, answers: dict[Word, Hashable]) -> None:
        self.known.update(answers)
        if self._messages:
            self._listen(self._messages, answers)
        if self.kind is Dfa and self._asked_kind is None:
            others = {word: answer for word, answer in answers.items() if type(answer) is not bool}
            self._read_as_truth.update(others)
            if all(answer in _TRUTH_VALUES for answer in others.values()):
                self.known.update((word, bool(answer)) for word, answer in others.items())
            else:
                self.kind = Moore
                self.known.update(self._read_as_truth)

    def _listen(self, messages: Messages, words: Iterable[Word]) -> None:
        """In the order asked, so that neither the workers nor the cache change what is news."""
        said, clues = self._said, self._clues
        spoken = [word for word in words if word in said or word in clues]
        for word, text in zip(spoken, map(str, self.alphabet.decode_many(spoken)), strict=True):
            clue = read_message(said[word], text) if word in said else clues[word]
            if (news := messages.hear(word, text, clue)) and word in said:
                clues[word] = news
                if self._store:
                    self._store.put_clue(word, news)
        said.clear()

    def recall(self, word: Word) -> Hashable:
        return self._read_as_truth.get(word, self.known[word])

    def remembered(self) -> Collection[Word]:
        return self.known

    def correct(self, word: Word, answer: Hashable) -> None:
        self._read_as_truth.pop(word, None)
        self.remember({word: answer})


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
