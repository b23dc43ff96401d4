"""A membership oracle that keeps answers in memory, so that no query is asked twice."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Generic, TypeVar

from lstar.core.alphabet import Word
from lstar.core.budget import Budget
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle, Restart
from oracles.membership.store import Store
from oracles.membership.stored import StoredAnswers
from oracles.membership.votes import RECOUNT, Votes
from oracles.targets.base import Target

T = TypeVar("T", bound=Target)

BATCH_STEP = 8  # batches of tests grow by so many, which 2, 4 or 8 workers share evenly
_MAX_DISPUTES = 3  # over one word; past that, votes do not settle it


class Cache(MembershipOracle, Generic[T]):
    """Asks `target` what neither memory nor the file `cache` holds, with so many `votes`."""

    def __init__(
        self,
        target: T,
        *,
        votes: int = 1,
        cache: str | os.PathLike[str] | None = None,
        trust_cache: bool = False,
    ) -> None:
        self.target, self.alphabet, self.budget = target, target.alphabet, target.budget
        self.votes = Votes(target, votes)
        self.stored = StoredAnswers(self.votes, None if cache is None else Path(cache), trust_cache)
        self._arriving: dict[Word, Hashable] = {}  # in a batch that is not through yet
        self._disputes: Counter[Word] = Counter()

    @abstractmethod
    def remembered(self) -> Collection[Word]:
        """Words whose answers together are all that is in memory."""

    @abstractmethod
    def conflicts(self, model: Automaton) -> Iterator[Word]:
        """Remembered words that the model gets wrong, the shortest first."""

    @abstractmethod
    def stored_conflict(self, model: Automaton) -> Word | None:
        """A word in the cache file that this run has not asked, and the model gets wrong."""

    @abstractmethod
    def batches(self, words: Iterable[Word]) -> Iterator[list[Word]]:
        """Tests in batches that grow, whatever the number of workers, so that runs stay equal."""

    @abstractmethod
    def failures(self, model: Automaton, words: Sequence[Word]) -> list[Word]:
        """Ask a batch of tests, and give those that the model gets wrong."""

    @abstractmethod
    def _remember(self, answers: dict[Word, Hashable]) -> None: ...

    @abstractmethod
    def _recall(self, word: Word) -> Hashable:
        """The remembered answer, as the target gave it."""

    @abstractmethod
    def _correct(self, word: Word, answer: Hashable) -> None:
        """Replace a remembered answer that was outvoted."""

    def first_failure(self, model: Automaton, words: Iterable[Word]) -> Word | None:
        for batch in self.batches(words):
            if wrong := self.failures(model, batch):
                return wrong[0]
        return None

    def confirm(self, words: Iterable[Word]) -> None:
        """Ask remembered words again. A changed answer never goes unnoticed."""
        again = self.votes.check(list(words))
        self._settle({word: new for word, new in again.items() if new != self._recall(word)})

    def begin(self, budget: Budget) -> None:
        self.budget = self.target.budget = budget
        self._disputes.clear()
        self.stored.open()

    def end(self) -> None:
        with closing(self.stored):
            self.target.close()

    def save_answers(self, path: str | os.PathLike[str]) -> None:
        """Add all that has been asked to a cache file, for a later `cache=path`."""
        with closing(Store(Path(path), self.alphabet)) as store:
            store.require(identity := self.target.identity())
            store.label(identity)
            for word in self.remembered():
                store.put(word, self._recall(word), self.votes.asked)
            for word, answer in self._arriving.items():
                store.put(self._answered_part(word, answer), answer, self.votes.asked)

    def _from_store(self, word: Word) -> tuple[Hashable] | None:
        """The stored answer, in a tuple since None is an answer too."""
        return (self.stored.answers[word],) if word in self.stored.answers else None

    def _answered_part(self, word: Word, answer: Any) -> Word:
        """A test of a system stops at its first wrong output."""
        return word[: len(answer)] if self.target.is_stepwise else word

    def _fetch(self, words: Sequence[Word]) -> None:
        """Get and remember the answers to distinct words that are not in memory."""
        stored = self.stored
        answers = {w: s[0] for w in words if (s := self._from_store(w))} if stored.answers else {}
        self._arriving = answers

        def keep(word: Word, answer: Hashable) -> None:
            answers[word] = answer
            stored.put(self._answered_part(word, answer), answer)

        try:
            missing = [word for word in words if word not in answers] if answers else words
            self.votes.poll(missing, keep if stored.store else answers.__setitem__)
        finally:
            self._arriving = {}
            if list(answers) != words:  # keep the order asked, whichever worker was first
                answers = {word: answers[word] for word in words if word in answers}
            self._remember(answers)

    def _settle(self, disputed: dict[Word, Hashable]) -> None:
        """New answers differ from those remembered: recount if there are votes, or else fail."""
        changed = sorted(disputed)
        for word in changed:
            self._disputes[word] += 1
            if self.votes.asked == 1 or self._disputes[word] > _MAX_DISPUTES:
                self.votes.give_up(word, self._recall(word), disputed[word])
        recount = self.votes.check(changed, RECOUNT)
        if wrong := [word for word in changed if recount[word] != self._recall(word)]:
            for word in wrong:
                self._correct(word, recount[word])
                self.stored.put(word, recount[word], RECOUNT)
            raise Restart
