"""What all targets share: calls on workers, and errors that name the word."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Executor
from typing import Any, TypeAlias

from lstar.core.alphabet import Alphabet, Symbols, Word, brief
from lstar.core.budget import Budget, Halt
from lstar.errors import BoxError, FlakyError, InputError, LstarError
from oracles.targets.identity import Identity
from oracles.targets.workers import TaskFailed, Workers

DEFAULT_TIMEOUT = 30.0

Heard: TypeAlias = Callable[[Word, Any], None]
"""Takes a word and its answer, as soon as that has arrived."""


class NotATarget(InputError):
    """Bad input that shows only in the first call, and so is no failure of the black box."""


class Target(ABC):
    """A system under learning. It remembers nothing, and counts each call in the budget."""

    is_stepwise = False
    """Whether an answer is one output for each symbol, instead of one for the word."""
    can_spell_stored = True
    """Whether a word from a cache file can be asked as it stands."""

    def __init__(
        self,
        run: Callable[[Any], Any],
        alphabet: Alphabet,
        workers: int | Executor,
        timeout: float | None,
    ) -> None:
        self.alphabet = alphabet
        self.budget = Budget()
        self.workers = Workers(run, workers, timeout)
        self.when_stuck: Callable[[LstarError], None] | None = None
        """Given the error, in another thread, if an overdue call cannot be interrupted."""

    @abstractmethod
    def identity(self) -> Identity:
        """What tells this target from another in a cache file."""

    @abstractmethod
    def call(self, words: Sequence[Word], heard: Heard, afresh: bool = False) -> None:
        """Ask each word once. With `afresh`, take over nothing from earlier calls."""

    def close(self) -> None:
        self.workers.close()

    def spell(self, words: Sequence[Word]) -> list[Symbols]:
        """The words as the black box gets them."""
        return self.alphabet.decode_many(words)

    def difference(self, word: Word, first: Any, second: Any) -> tuple[str, Hashable, Hashable]:
        """Where two answers for a word differ, and what each has there."""
        return brief(*self.spell([word])), first, second

    def contradiction(self, word: Word, first: Any, second: Any, advice: str) -> FlakyError:
        [spelled] = self.spell([word])
        error = FlakyError(
            f"the black box answered {brief(first)} and then {brief(second)} for "
            f"{brief(spelled)}; {advice}",
            spelled,
        )
        error.answers = first, second
        return error

    def _reason_for_silence(self) -> str:
        """What to add to the message of a timeout."""
        return ""

    def _run_tasks(
        self,
        tasks: Sequence[Any],
        report: Callable[[int, Any], None],
        words_of: Callable[[int], Sequence[Word]],
    ) -> None:
        """Run tasks on the workers, and turn a failure into an error that names its word."""
        if stuck := self.when_stuck:
            workers = self.workers
            workers.when_stuck = lambda: stuck(self._failure(words_of(workers.begun - 1), None))
        try:
            self.workers.run(tasks, report, self.budget.deadline)
        except TaskFailed as failure:
            cause = failure.__cause__
            raise self._failure(words_of(failure.position), cause) from cause

    def _failure(self, words: Sequence[Word], cause: BaseException | None) -> LstarError:
        [first] = self.spell(words[:1])
        where = brief(first)
        if len(words) > 1:
            where = f"a batch of {len(words):,} words that starts with {where}"
        if cause is None:
            try:
                self.budget.check_time()
            except Halt as halt:
                return halt
            problem = (
                f"gave no answer within {self.workers.timeout:g} s{self._reason_for_silence()}"
            )
        elif isinstance(cause, NotATarget):
            return InputError(str(cause))
        elif isinstance(cause, LstarError):
            problem = str(cause)
        else:
            problem = f"raised {type(cause).__name__}: {cause}".removesuffix(": ")
        return BoxError(f"on {where}, the black box {problem}", first)
