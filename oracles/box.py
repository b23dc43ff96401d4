"""The way from a question to a black box: file of answers → votes → budget → workers.

Functions and stateful systems differ in what they keep in memory and in what one call does. Their
subclasses supply those two things.
"""

from __future__ import annotations

import os
import random
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NoReturn, TypedDict

from lstar.alphabet import Alphabet, Word, brief
from lstar.automata import Automaton
from lstar.budget import Budget, Halt
from lstar.errors import BoxError, CacheError, FlakyError, InputError, LstarError
from lstar.teacher import Oracle, Restart
from oracles.identity import Identity
from oracles.store import Store
from oracles.votes import HOPELESS, Ballot, Votes
from oracles.workers import TaskFailed, Workers

DEFAULT_TIMEOUT = 30.0
SPOT_CHECKS = 32
_RECOUNT = 2  # more votes, for an answer in dispute
_MOST_DISPUTES = 3  # over one word

MOST_STATES = 1000
"""Where a run stops by itself, unless the user sets `max_states`."""
GO_ON = "To go on all the same, set max_states (--max-states)"


class NotABox(InputError):
    """Bad input that shows only in the first call, and so is no failure of the black box."""


class BoxOptions(TypedDict, total=False):
    """The keywords that every teacher of a black box takes."""

    workers: int | Executor
    timeout: float | None
    votes: int
    cache: str | os.PathLike[str] | None
    trust_cache: bool


class Box(Oracle):
    def __init__(
        self,
        function: Callable[[Any], Any],
        alphabet: Iterable[Hashable],
        *,
        workers: int | Executor = 1,
        timeout: float | None = DEFAULT_TIMEOUT,
        votes: int = 1,
        cache: str | os.PathLike[str] | None = None,
        trust_cache: bool = False,
    ) -> None:
        if not (isinstance(votes, int) and votes >= 1):
            raise InputError(f"votes must be a whole number from 1, not {brief(votes)}")
        self.alphabet = Alphabet(alphabet)
        self.budget = Budget()
        self.workers = Workers(function, workers, timeout)
        self.when_stuck: Callable[[LstarError], None] | None = None
        """Given the error, in another thread, if an overdue call cannot be interrupted."""
        self._votes = votes
        self._arriving: dict[Word, Hashable] = {}  # in a batch that is not through yet
        self._voting = Votes(votes)
        self._disputes: Counter[Word] = Counter()
        self._cache_path = None if cache is None else Path(cache)
        self._trust_cache = trust_cache
        self._store: Store | None = None
        # Stored answers stand in for the box until the run asks for them. So a resumed run makes
        # the same choices as the first, and its draws are still independent of its hypotheses.
        self.stored: dict[Word, Any] = {}

    @abstractmethod
    def identity(self) -> Identity:
        """What tells this box from another in a file of answers."""

    @abstractmethod
    def call(self, words: Sequence[Word], heard: Callable[[Word, Hashable], None]) -> None:
        """Really ask each word once, by `run_tasks`, and pass on each answer as it arrives."""

    @abstractmethod
    def is_new(self, word: Word) -> bool:
        """Whether a word's answer is missing from memory."""

    @abstractmethod
    def remember(self, answers: dict[Word, Hashable]) -> None:
        """Put answers into the cache in memory."""

    @abstractmethod
    def recall(self, word: Word) -> Hashable:
        """The remembered answer, as `call` gave it."""

    @abstractmethod
    def remembered(self) -> Collection[Word]:
        """Words whose answers together are all that is in memory."""

    @abstractmethod
    def correct(self, word: Word, answer: Hashable) -> None:
        """Replace a remembered answer that was outvoted."""

    @abstractmethod
    def stored_against(self, hypothesis: Automaton) -> Word | None:
        """A word in the cache file that this run has not asked, and the hypothesis gets wrong."""

    def from_store(self, word: Word) -> tuple[Hashable] | None:
        """The stored answer, in a tuple since None is an answer too."""
        return (self.stored[word],) if word in self.stored else None

    def answered_part(self, word: Word, answer: Hashable) -> Word:
        """How much of the word an answer covers."""
        return word

    def ballot(self, answer: Any) -> Ballot:
        """The parts of an answer that are voted on, each by itself."""
        return (answer,)

    def elected(self, winners: Ballot) -> Hashable:
        """The answer that has these parts."""
        return winners[0]

    def difference(self, word: Word, first: Any, second: Any) -> tuple[str, Hashable, Hashable]:
        """Where two answers for a word differ, and what each has there."""
        return self.alphabet.quote(word), first, second

    def reason_for_silence(self) -> str:
        """What to add to the message of a timeout."""
        return ""

    def begin(self, budget: Budget) -> None:
        self.budget = budget
        self._disputes.clear()
        if self._cache_path:
            self._store = Store(self._cache_path, self.alphabet)
            identity = self.identity()
            if not self._trust_cache:
                self._store.require(identity)
            self.stored = self._store.answers(self._votes)
            self._revive(self._store)
            self.spot_check(self._store)
            self._store.label(identity)

    def end(self) -> None:
        self.workers.close()
        if self._store:
            self._store.close()
            self._store = None

    def save_answers(self, path: str | os.PathLike[str]) -> None:
        """Add all that has been asked to a cache file, for a later `cache=path`."""
        with closing(Store(Path(path), self.alphabet)) as store:
            store.require(identity := self.identity())
            store.label(identity)
            for word in self.remembered():
                store.put(word, self.recall(word), self._votes)
            for word, answer in self._arriving.items():
                store.put(self.answered_part(word, answer), answer, self._votes)

    def fetch(self, words: Sequence[Word]) -> None:
        """Get and remember the answers to distinct words that are not in memory."""
        answers = {w: s[0] for w in words if (s := self.from_store(w))} if self.stored else {}
        store, self._arriving = self._store, answers

        def keep(word: Word, answer: Hashable) -> None:
            answers[word] = answer
            if store:
                store.put(self.answered_part(word, answer), answer, self._votes)

        try:
            missing = [word for word in words if word not in answers] if answers else words
            self._poll(missing, keep if store else answers.__setitem__)
        finally:
            self._arriving = {}
            if list(answers) != words:  # keep the order asked, whichever worker was first
                answers = {word: answers[word] for word in words if word in answers}
            self.remember(answers)

    def confirm(self, words: Iterable[Word]) -> None:
        """Ask remembered words again. A changed answer never goes unnoticed."""
        again = self._ask_afresh(list(words))
        self.settle({word: answer for word, answer in again.items() if answer != self.recall(word)})

    def settle(self, disputed: dict[Word, Hashable]) -> None:
        """New answers differ from those remembered: recount if there are votes, or else fail."""
        changed = sorted(disputed)
        for word in changed:
            self._disputes[word] += 1
            if self._votes == 1 or self._disputes[word] > _MOST_DISPUTES:
                self.contradiction(word, self.recall(word), disputed[word])
        recount = self._ask_afresh(changed, _RECOUNT)
        if wrong := [word for word in changed if recount[word] != self.recall(word)]:
            for word in wrong:
                self.correct(word, recount[word])
                if self._store:
                    self._store.put(word, recount[word], self._votes + _RECOUNT)
            raise Restart

    def contradiction(self, word: Word, first: Hashable, second: Hashable) -> NoReturn:
        error = FlakyError(
            f"the black box answered {brief(first)} and then {brief(second)} for "
            f"{self.alphabet.quote(word)}; {self.advice_on_votes()}",
            self.alphabet.decode(word),
        )
        error.answers = first, second
        raise error

    def advice_on_votes(self) -> str:
        noise, lead = self._voting.noise, self._voting.lead
        if noise >= HOPELESS:
            return (
                f"about {noise:.0%} of its answers are outvoted, too many for any number of votes"
            )
        if self._voting.too_noisy:
            return (
                f"at least {noise:.0%} of its answers are outvoted, which takes votes={lead} "
                f"(--votes {lead})"
            )
        votes = lead + _RECOUNT
        return f"if it is flaky, ask for agreeing answers with votes={votes} (--votes {votes})"

    def run_tasks(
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
        where = self.alphabet.quote(words[0])
        if len(words) > 1:
            where = f"a batch of {len(words):,} words that starts with {where}"
        if cause is None:
            try:
                self.budget.check_time()
            except Halt as halt:
                return halt
            problem = f"gave no answer within {self.workers.timeout:g} s{self.reason_for_silence()}"
        elif isinstance(cause, NotABox):
            return InputError(str(cause))
        elif isinstance(cause, LstarError):
            problem = str(cause)
        else:
            problem = f"raised {type(cause).__name__}: {cause}".removesuffix(": ")
        return BoxError(f"on {where}, the black box {problem}", self.alphabet.decode(words[0]))

    def _ask_afresh(self, words: Sequence[Word], extra: int = 0) -> dict[Word, Hashable]:
        answers: dict[Word, Hashable] = {}
        before = self.budget.calls
        try:
            self._poll(words, answers.__setitem__, extra)
        finally:
            self.budget.checks += self.budget.calls - before
        return {word: answers[word] for word in words}

    def _poll(
        self, words: Sequence[Word], decided: Callable[[Word, Hashable], None], extra: int = 0
    ) -> None:
        """Ask each word until each of its outputs has a winner, by `extra` more than usual."""
        if not words:
            return
        self.budget.allow_calls(len(words) * (self._votes + extra))
        if self._votes == 1:
            self.call(words, decided)
            return
        voting = self._voting
        undecided: dict[Word, list[Ballot]] = {word: [] for word in words}

        def count(word: Word, answer: Hashable) -> None:
            (ballots := undecided[word]).append(self.ballot(answer))
            if len(winners := voting.winners(ballots, extra)) == len(ballots[0]):
                voting.measure(ballots, winners)
                del undecided[word]
                decided(word, self.elected(winners))

        while undecided:
            self.budget.allow_calls(len(undecided))
            self.call(list(undecided), count)
            for word, ballots in undecided.items():
                if voting.too_noisy or voting.exhausted(ballots, extra):
                    self._fail_if_split(word, ballots, voting.winners(ballots, extra))

    def _fail_if_split(self, word: Word, ballots: list[Ballot], winners: Ballot) -> None:
        """`winners` are those of the steps before the first that is undecided."""
        if len(winners) < len(ballots[0]):
            tally = Counter(ballot[len(winners)] for ballot in ballots).most_common(2)
            if len(tally) == 2:
                first, second = (self.elected((*winners, output)) for output, _ in tally)
                self.contradiction(word, first, second)

    def _revive(self, store: Store) -> None:
        """An output that the file could not hold is known again by asking one word that has it."""
        for word in sorted(self.stored, key=len):
            try:
                self.stored[word] = store.revived(self.stored[word])
            except KeyError:
                answer = self._ask_afresh([word])[word]
                store.recognise(self.stored[word], answer)
                with suppress(KeyError):
                    self.stored[word] = store.revived(self.stored[word])
                self._compare_stored(word, answer, store.path)

    def spot_check(self, store: Store) -> None:
        """Ask a few stored words again, with each stored answer taking turns."""
        by_answer = defaultdict(list)
        for word, answer in self.stored.items():
            by_answer[answer].append(word)
        rng = random.Random(len(self.stored))
        groups = rng.sample(list(by_answer.values()), min(len(by_answer), SPOT_CHECKS))
        picks = (rng.sample(words, min(len(words), SPOT_CHECKS)) for words in groups)
        turns = (word for word in chain(*zip_longest(*picks)) if word is not None)
        self.check_stored([*islice(turns, SPOT_CHECKS)], store.path)

    def check_stored(self, words: Sequence[Word], path: Path) -> None:
        for word, answer in self._ask_afresh(words).items():
            self._compare_stored(word, answer, path)

    def _compare_stored(self, word: Word, answer: Hashable, path: Path) -> None:
        if answer != self.stored[word] and self._votes > 1:
            answer = self._ask_afresh([word], _RECOUNT)[word]
        if answer != self.stored[word]:
            where, stored, answer = self.difference(word, self.stored[word], answer)
            raise CacheError(
                f"{path} has {brief(stored)} for {where}, but the black box now answers "
                f"{brief(answer)}: it has changed or is flaky. Use a new cache file"
            )
