"""The answers of earlier runs, and the checks that they still hold.

They stand in for the target until the run asks for them. So a resumed run makes the same choices
as the first, and its draws are still independent of its hypotheses.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from lstar.core.alphabet import Word, brief
from lstar.errors import CacheError
from oracles.membership.store import Store
from oracles.membership.votes import RECOUNT, Votes

SPOT_CHECKS = 32  # few beside a run, and enough to notice a target that has changed broadly


class StoredAnswers:
    def __init__(self, votes: Votes, path: Path | None, is_trusted: bool) -> None:
        self._votes, self._target = votes, votes.target
        self._path, self._is_trusted = path, is_trusted
        self.store: Store | None = None
        self.answers: dict[Word, Any] = {}

    def open(self) -> None:
        if self._path:
            store = self.store = Store(self._path, self._target.alphabet)
            identity = self._target.identity()
            if not self._is_trusted:
                store.require(identity)
            self.answers = store.answers(self._votes.asked)
            self._revive(store)
            if self._target.can_spell_stored:
                self._spot_check()
            store.label(identity)

    def close(self) -> None:
        if self.store:
            self.store.close()
            self.store = None

    def put(self, word: Word, answer: Any, extra_votes: int = 0) -> None:
        if self.store:
            self.store.put(word, answer, self._votes.asked + extra_votes)

    def _revive(self, store: Store) -> None:
        """An output that the file could not hold is known again by asking one word that has it."""
        for word in sorted(self.answers, key=len):
            try:
                self.answers[word] = store.revived(self.answers[word])
            except KeyError:
                answer = self._votes.check([word])[word]
                store.recognise(self.answers[word], answer)
                with suppress(KeyError):
                    self.answers[word] = store.revived(self.answers[word])
                self._compare(word, answer)

    def _spot_check(self) -> None:
        """Ask a few stored words again, with each stored answer taking turns."""
        by_answer = defaultdict(list)
        for word, answer in self.answers.items():
            by_answer[answer].append(word)
        rng = random.Random(len(self.answers))
        groups = rng.sample(list(by_answer.values()), min(len(by_answer), SPOT_CHECKS))
        picks = (rng.sample(words, min(len(words), SPOT_CHECKS)) for words in groups)
        turns = (word for word in chain(*zip_longest(*picks)) if word is not None)
        self.check([*islice(turns, SPOT_CHECKS)])

    def check(self, words: Sequence[Word]) -> None:
        for word, answer in self._votes.check(words).items():
            self._compare(word, answer)

    def _compare(self, word: Word, answer: Hashable) -> None:
        if answer != self.answers[word] and self._votes.asked > 1:
            answer = self._votes.check([word], RECOUNT)[word]
        if answer != self.answers[word]:
            where, stored, answer = self._target.difference(word, self.answers[word], answer)
            raise CacheError(
                f"{self._path} has {brief(stored)} for {where}, but the black box now answers "
                f"{brief(answer)}: it has changed or is flaky. Use a new cache file"
            )
