"""A validator as a black box of whole documents, and as a teacher of one element's children."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any, Unpack

from lstar.core.alphabet import Symbols, Word
from lstar.teacher import Restart
from oracles import search
from oracles.equivalence import PacTest, Search, known_answers
from oracles.equivalence.chain import Confirmed
from oracles.equivalence.growth import GrowthCheck
from oracles.equivalence.pac import exact_length
from oracles.equivalence.support import Support, require_accepted_word
from oracles.membership.options import BoxOptions, split_options
from oracles.membership.stored import SPOT_CHECKS
from oracles.membership.words import WordCache
from oracles.targets.base import Heard
from oracles.targets.function import FunctionTarget
from oracles.teachers.composed import ComposedTeacher

_AT_ONCE = 256  # documents in memory
_SEARCH_WORDS, _WORDS_PER_TRANSITION = 30_000, 10  # the search's budget, found by trial
_SHORT_SHARE = 0.07  # all pairs of up to 28 names; each call is a whole document
_NEAR_CHILDREN = search.in_order(search.at_effort(_SHORT_SHARE, search.short_words), search.NEAR)


class _Documents(FunctionTarget):
    """Documents are too long to keep, so the cache knows each by the bytes of its digest."""

    can_spell_stored = False
    in_hand: dict[Word, bytes]

    def spell(self, words: Sequence[Word]) -> list[Symbols]:
        return [self.in_hand[digest] for digest in words]


class Validator(WordCache):
    target: _Documents

    def __init__(self, function: Callable[[bytes], Any], **options: Unpack[BoxOptions]) -> None:
        calling, caching = split_options(options)
        super().__init__(_Documents(function, range(256), **calling), **caching)
        self._unchecked = {True: SPOT_CHECKS // 2, False: SPOT_CHECKS // 2}

    def accepts(self, documents: Iterable[bytes], again: bool = False) -> list[bool]:
        """With `again`, remembered answers are checked."""
        verdicts: list[bool] = []
        waiting = map(self._in_time, documents)
        while batch := list(islice(waiting, _AT_ONCE)):
            words = [tuple(hashlib.blake2b(each, digest_size=16).digest()) for each in batch]
            self.target.in_hand = dict(zip(words, batch, strict=True))
            self._check_some(words)
            verdicts += map(bool, self.ask(words))
            if again:
                self.confirm(words)
        return verdicts

    def _in_time(self, document: bytes) -> bytes:
        """Large documents take long to put together."""
        self.budget.check_time()
        return document

    def accepts_one(self, document: bytes) -> bool:
        return self.accepts([document])[0]

    def _check_some(self, words: list[Word]) -> None:
        """A digest cannot be asked, so the first stored answers are checked when they come up."""
        stored = self.stored.answers
        for word in words if any(self._unchecked.values()) else ():
            if word in stored and word not in self.known and self._unchecked[stored[word]]:
                self._unchecked[stored[word]] -= 1
                self.stored.check([word])


class _Children(FunctionTarget):
    """Asks a sequence of names by way of the function, which builds the document that has them."""

    def __init__(
        self, validator: Validator, document: Callable[[Any], bytes], names: Sequence[str]
    ) -> None:
        super().__init__(document, names)
        self._validator = validator

    def call(self, words: Sequence[Word], heard: Heard, afresh: bool = False) -> None:
        self.budget.calls += len(words)
        verdicts = self._validator.accepts(map(self.function, self.spell(words)), afresh)
        for word, verdict in zip(words, verdicts, strict=True):
            heard(word, verdict)


class _ChildrenCache(WordCache):
    def confirm(self, words: Iterable[Word]) -> None:
        """The validator has the votes, and so settles any dispute."""
        doubted = list(words)
        try:
            self.target.call(doubted, lambda *_: None, afresh=True)
        except Restart:  # it has overturned an answer
            self.target.call(doubted, self._correct)
            raise


def _bounded_search(scene: search.Scene) -> Iterable[Word]:
    """A long sequence has too many pairs of transitions to try them all, so those are sampled."""
    most = _SEARCH_WORDS + _WORDS_PER_TRANSITION * len(scene.live) * len(scene.classes)
    return islice(_NEAR_CHILDREN(scene), scene.scaled(most))


def _returning_names(scene: search.Scene) -> Iterator[Word]:
    """Each name where it is not expected, then an ending that fits the name or the place."""
    for state, (name, *_) in product(scene.live, scene.classes):
        if not scene.leads_on(state, name):
            for after in (state, *scene.usual_after(name)[:1]):
                yield (*scene.access[state], name, *scene.completion[after])


class ChildrenTeacher(ComposedTeacher):
    """Teaches which sequences of `names` the validator accepts inside `document`."""

    learner = "ttt"

    def __init__(
        self,
        validator: Validator,
        document: Callable[[Any], bytes],
        names: Sequence[str],
        examples: Iterable[Symbols],
        effort: float,
        epsilon: float,
        delta: float,
        seed: int,
    ) -> None:
        strategy = search.in_order(_bounded_search, _returning_names, search.long_loops)
        support = Support()
        super().__init__(
            _ChildrenCache(_Children(validator, document, names)),
            support.when_doubled,
            GrowthCheck(support),
            Confirmed(known_answers, Search(strategy, effort), PacTest(epsilon, delta)),
            support,
            require_accepted_word,
            exact_length,
            examples=examples,
            seed=seed,
        )
