"""A validator as a black box of whole documents, and as a teacher of one element's children."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from typing import Any, Unpack

from lstar.alphabet import Alphabet, Symbols, Word
from lstar.automata import Dfa
from lstar.teacher import Restart
from oracles import search
from oracles.blackbox import BlackBoxTeacher
from oracles.box import SPOT_CHECKS, BoxOptions
from oracles.functions import FunctionOracle
from oracles.store import Store

_AT_ONCE = 256
_NEAR_CHILDREN = search.in_order(search.short_words, search.NEAR)


class _Digests(Alphabet):
    """Documents are too long to keep, so the cache knows each by the bytes of its digest."""

    in_hand: dict[Word, bytes]

    def decode(self, word: Iterable[int]) -> Symbols:
        return self.in_hand[tuple(word)]


class Validator(FunctionOracle):
    def __init__(self, function: Callable[[bytes], Any], **options: Unpack[BoxOptions]) -> None:
        self._digests: Any = _Digests(range(256))
        super().__init__(function, self._digests, Dfa, False, **options)
        self._cache_file = Path()
        self._unchecked = {True: SPOT_CHECKS // 2, False: SPOT_CHECKS // 2}

    def accepts(self, documents: Iterable[bytes], again: bool = False) -> list[bool]:
        """With `again`, remembered answers are checked."""
        verdicts: list[bool] = []
        waiting = map(self._in_time, documents)
        while batch := list(islice(waiting, _AT_ONCE)):
            words = [tuple(hashlib.blake2b(each, digest_size=16).digest()) for each in batch]
            self._digests.in_hand = dict(zip(words, batch, strict=True))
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

    def spot_check(self, store: Store) -> None:
        """A digest cannot be asked, so the first stored answers are checked when they come up."""
        self._cache_file = store.path

    def _check_some(self, words: list[Word]) -> None:
        for word in words if any(self._unchecked.values()) else ():
            if (
                word in self.stored
                and word not in self.known
                and self._unchecked[self.stored[word]]
            ):
                self._unchecked[self.stored[word]] -= 1
                self.check_stored([word], self._cache_file)


def _bounded_search(scene: search.Scene) -> Iterable[Word]:
    """A long sequence has too many pairs of transitions to try them all, so those are sampled."""
    most = 30_000 + 10 * len(scene.live) * len(scene.classes)
    return islice(_NEAR_CHILDREN(scene), scene.scaled(most))


def _returning_names(scene: search.Scene) -> Iterator[Word]:
    """Each name where it is not expected, then an ending that fits the name or the place."""
    for state, (name, *_) in product(scene.live, scene.classes):
        if not scene.leads_on(state, name):
            for after in (state, *scene.usual_after(name)[:1]):
                yield (*scene.access[state], name, *scene.completion[after])


class ChildrenTeacher(BlackBoxTeacher):
    """Asks a sequence of names by way of `document`, which builds the document that has them."""

    learner = "ttt"
    finds_limits = False

    def __init__(
        self,
        validator: Validator,
        document: Callable[[Any], bytes],
        names: Sequence[str],
        examples: Iterable[Symbols],
        **settings: Any,
    ) -> None:
        strategy = search.in_order(_bounded_search, _returning_names, search.long_loops)
        super().__init__(
            document,
            names,
            examples,
            kind=Dfa,
            hints=False,
            timeout=None,
            strategy=strategy,
            **settings,
        )
        self._validator, self._document = validator, document

    def _documents(self, words: Iterable[Word]) -> Iterable[bytes]:
        return (self._document(self.alphabet.decode(word)) for word in words)

    def call(self, words: Sequence[Word], heard: Callable[[Word, Hashable], None]) -> None:
        self.budget.calls += len(words)
        for word, verdict in zip(
            words, self._validator.accepts(self._documents(words)), strict=True
        ):
            heard(word, verdict)

    def confirm(self, words: Iterable[Word]) -> None:
        doubted = list(words)
        try:
            self._validator.accepts(self._documents(doubted), again=True)
        except Restart:  # the votes have overturned an answer
            self.call(doubted, self.correct)
            raise
