"""The cache of a function: one answer for each whole word."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import chain, compress, filterfalse
from pathlib import Path
from typing import Any, Unpack

from lstar.core.alphabet import Word, brief
from lstar.core.budget import Budget
from lstar.errors import BoxError, FlakyError, InputError
from lstar.models.finite import Automaton, Dfa, Moore
from lstar.teacher import Restart
from oracles.hints import Hints
from oracles.hints.messages import Clue, read_message
from oracles.membership.cache import BATCH_STEP, Cache
from oracles.membership.conflicts import AnswerIndex
from oracles.membership.options import BoxOptions, CacheOptions, split_options
from oracles.membership.scope import Scope
from oracles.membership.store import Store
from oracles.search.effort import PAUSE
from oracles.targets.answers import plain_answer
from oracles.targets.function import FunctionTarget
from oracles.targets.programs import Program

MAX_BATCH = 4096  # words, new or not, that are held at once
_WORDS_PER_STEP, _MAX_STEPS = 64, 64  # a batch is about an eighth of the words before it, up to 512
_TRUTH_VALUES = (False, True, None, "")  # 0 and 1 equal the first two


class WordCache(Cache[FunctionTarget]):
    """A target of no set kind is a `Dfa` until an answer is no truth value, and then a `Moore`."""

    def __init__(self, target: FunctionTarget, **options: Unpack[CacheOptions]) -> None:
        if not isinstance(target, FunctionTarget):
            raise InputError(f"a WordCache needs a FunctionTarget, not {brief(target)}")
        super().__init__(target, **options)
        self.kind = target.kind or Dfa
        self.known: dict[Word, Hashable] = {}
        """Every word asked so far with its output, in order."""
        function = target.function
        self.scope = Scope(self.alphabet, isinstance(function, Program) and function.takes_options)
        self.swept: dict[tuple[Word, Word], set[int]] = {}
        """Places (before, after) where the learner has tried many symbols, with those symbols."""
        self.when_revised: Callable[[], None] = lambda: None
        """Called when an answer is overturned, or a symbol is taken back."""
        self._index = AnswerIndex(self.known)
        self._clues: dict[Word, Clue] = {}
        self._read_as_truth: dict[Word, Hashable] = {}  # in case the kind turns to Moore

    @cached_property
    def hints(self) -> Hints:
        return Hints(is_safe=lambda word: not self.scope.is_option(word))

    def ask(self, words: Sequence[Word]) -> list[Hashable]:
        known, scope, kind = self.known, self.scope, self.kind
        sent = words if scope.is_everything else [*filterfalse(scope.withholds, words)]
        if missing := [*dict.fromkeys(filterfalse(known.__contains__, sent))]:
            try:
                self._fetch(missing)
            except BoxError as error:
                if not isinstance(error, FlakyError) and isinstance(error.word, str):
                    in_batch = self.target.batch
                    suspects = chain(*words) if in_batch else self.alphabet.encode(error.word)
                    self.take_back(suspects, str(error))
                raise
            if self.kind is not kind:
                raise Restart
        else:
            self.budget.check_time()
        if len(sent) == len(words):
            return [*map(known.__getitem__, words)]
        return [not scope.withholds(word) and known[word] for word in words]

    def traces(self, words: Sequence[Word]) -> list[tuple[Hashable, ...]]:
        return [*zip(self.ask(words))]

    def ask_between(self, before: Word, symbols: Sequence[int], after: Word) -> Sequence[Hashable]:
        outputs = super().ask_between(before, symbols, after)
        self.swept.setdefault((before, after), set()).update(symbols)
        return outputs

    def take_back(self, symbols: Iterable[int], reason: str) -> None:
        """Restart without these symbols, if only the default alphabet brought them in."""
        if unusual := self.scope.optional.intersection(symbols):
            self.scope.leave_out(unusual, reason)
            self.when_revised()
            raise Restart

    def is_worth_asking(self, word: Word) -> bool:
        if word not in self.known and word in self.scope:
            return True
        self.budget.check_time()  # a strategy may go on for long without a new word
        return False

    def output_for(self, label: Any) -> Hashable:
        """A label from elsewhere, read as the function's answers are."""
        answer: Hashable = plain_answer(label, self.target.kind)
        return bool(answer) if self.kind is Dfa and answer in _TRUTH_VALUES else answer

    def conflicts(self, model: Automaton, in_scope: bool = True) -> Iterator[Word]:
        return (w for w in self._index.against(model) if (w in self.scope) == in_scope)

    def stored_conflict(self, model: Automaton) -> Word | None:
        for word, answer in self.stored.answers.items():
            is_open = word not in self.known and word in self.scope
            if is_open and self.output_for(answer) != model.predict(word):
                self.ask([word])
                return word
        return None

    def batches(self, words: Iterable[Word]) -> Iterator[list[Word]]:
        """They grow with the words asked so far, so that a counterexample wastes few queries."""
        batch: list[Word] = []
        new: set[Word] = set()
        asked, size = 0, BATCH_STEP
        for word in words:
            if word is not PAUSE:
                batch.append(word)
                if word not in self.known:
                    new.add(word)
            if len(new) == size or len(batch) == MAX_BATCH or word is PAUSE:
                yield batch
                asked += len(new)
                batch, new, size = (
                    [],
                    set(),
                    BATCH_STEP * min(1 + asked // _WORDS_PER_STEP, _MAX_STEPS),
                )
        if batch:
            yield batch

    def failures(self, model: Automaton, words: Sequence[Word]) -> list[Word]:
        shown, predicted = self.traces(words), model.traces(words)
        return [] if shown == predicted else [*compress(words, map(operator.ne, shown, predicted))]

    def begin(self, budget: Budget) -> None:
        super().begin(budget)
        if (store := self.stored.store) and self.target.explains:
            self._clues |= {word: Clue(*clue) for word, clue in store.clues().items()}

    def save_answers(self, path: str | os.PathLike[str]) -> None:
        super().save_answers(path)
        with closing(Store(Path(path), self.alphabet)) as store:
            for word, clue in self._clues.items():
                store.put_clue(word, clue)

    def _remember(self, answers: dict[Word, Hashable]) -> None:
        self.known.update(answers)
        if self.target.explains:
            self._listen(answers)
        if self.kind is Dfa and self.target.kind is None:
            others = {word: answer for word, answer in answers.items() if type(answer) is not bool}
            self._read_as_truth.update(others)
            if all(answer in _TRUTH_VALUES for answer in others.values()):
                self.known.update((word, bool(answer)) for word, answer in others.items())
            else:
                self.kind = Moore
                self.known.update(self._read_as_truth)

    def _listen(self, words: Iterable[Word]) -> None:
        """Read error messages in the order asked, so that workers and cache change no hint."""
        said, clues = self.target.said, self._clues
        spoken = [word for word in words if word in said or word in clues]
        for word, text in zip(spoken, map(str, self.alphabet.decode_many(spoken)), strict=True):
            clue = read_message(said[word], text) if word in said else clues[word]
            if (news := self.hints.messages.hear(word, text, clue)) and word in said:
                clues[word] = news
                if self.stored.store:
                    self.stored.store.put_clue(word, news)
        said.clear()

    def _recall(self, word: Word) -> Hashable:
        return self._read_as_truth.get(word, self.known[word])

    def remembered(self) -> Collection[Word]:
        return self.known

    def _correct(self, word: Word, answer: Hashable) -> None:
        self._read_as_truth.pop(word, None)
        self._remember({word: answer})
        self._index = AnswerIndex(self.known)
        self.when_revised()


def cached_function(
    function: Callable[[Any], Any],
    alphabet: Iterable[Hashable],
    kind: type[Automaton] | None,
    batch: bool | int,
    hints: bool = False,
    **options: Unpack[BoxOptions],
) -> WordCache:
    calling, caching = split_options(options)
    return WordCache(FunctionTarget(function, alphabet, kind, batch, hints, **calling), **caching)
