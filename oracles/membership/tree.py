"""The cache of a system: an observation tree, in which a word answers its prefixes too."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, Unpack

from lstar.core.alphabet import Word, brief
from lstar.core.budget import Budget
from lstar.core.observations import ObservationTree
from lstar.errors import InputError
from lstar.formats.json_model import to_json
from lstar.learners.counterexamples import cut_at_difference
from lstar.models.finite import Automaton, Mealy
from lstar.teacher import Restart
from oracles.conformance.support import supporting_words
from oracles.membership.cache import BATCH_STEP, Cache
from oracles.membership.options import CacheOptions
from oracles.targets.driving import Trace
from oracles.targets.system import SystemTarget

_CONFIRMED_AT_ONCE = 64  # enough for workers to share, and little is wasted after a failure
_SINGLE_TESTS, _MAX_STEPS = 128, 8  # while a failure is likely, a batch would waste tests


class TreeCache(Cache[SystemTarget]):
    kind = Mealy
    tree: ObservationTree

    def __init__(self, target: SystemTarget, **options: Unpack[CacheOptions]) -> None:
        if not isinstance(target, SystemTarget):
            raise InputError(f"a TreeCache needs a SystemTarget, not {brief(target)}")
        super().__init__(target, **options)
        self.tree = ObservationTree(Mealy)
        self.position: Word = ()
        """The last word that was run. A word that extends it needs no reset."""
        self._stored_tree = ObservationTree(Mealy)
        self._taught: dict[Word, None] = {}
        self._expected: dict[Word, Trace] = {}

    def begin(self, budget: Budget) -> None:
        budget.steps = 0
        super().begin(budget)
        self._stored_tree = _undisputed(self.stored.answers)

    def traces(self, words: Sequence[Word]) -> list[Trace]:
        self._fetch_new(words)
        self._taught.update(dict.fromkeys(words))
        return [self.tree.trace(word) for word in words]

    def conflicts(self, model: Automaton) -> Iterator[Word]:
        return filter(None, [self.tree.shortest_conflict(model)])

    def stored_conflict(self, model: Automaton) -> Word | None:
        word = self._stored_tree.shortest_conflict(model)
        return word and self.first_failure(model, [word])

    def batches(self, words: Iterable[Word]) -> Iterator[list[Word]]:
        stream, done = iter(words), 0
        while batch := list(
            islice(stream, BATCH_STEP * min(done // _SINGLE_TESTS, _MAX_STEPS) or 1)
        ):
            yield batch
            done += len(batch)

    def failures(self, model: Automaton, words: Sequence[Word]) -> list[Word]:
        """Each test runs only up to its first wrong output. The shortest failure comes first."""
        self._expect(expected := {word: model.trace(word) for word in words})
        try:
            self._fetch_new(words)
        finally:
            self._expect({})
        wrong = []
        for word, trace in expected.items():
            if (real := self.tree.trace(word)) != trace:
                wrong.append(cut_at_difference(word[: len(real)], real, trace[: len(real)]))
        return sorted(filter(None, wrong), key=len)

    def confirm(self, words: Iterable[Word]) -> None:
        """Run words from a reset, whether or not they are known, and keep what they show."""
        for word, trace in self.votes.check(_longest(list(words))).items():
            is_new = self.tree.find(word) is None
            self._remember({word: trace})
            if is_new:
                self.stored.put(word, trace)

    def confirm_model(self, model: Automaton) -> Word | None:
        """Run the words that the model rests on again, and give one that it gets wrong, if any."""
        store = self.stored.store
        text = f"{self.votes.asked} {to_json(model)}" if store else ""
        digest = hashlib.sha256(text.encode()).hexdigest()
        words = _longest(list(supporting_words(model, self.tree, self._taught)))
        if store and store.is_confirmed(digest):
            return next(iter(self.failures(model, words)), None)
        for start in range(0, len(words), _CONFIRMED_AT_ONCE):
            self.confirm(batch := words[start : start + _CONFIRMED_AT_ONCE])
            if wrong := self.failures(model, batch):
                return wrong[0]
        if store:
            store.note_confirmed(digest)
        return None

    def _expect(self, traces: dict[Word, Trace]) -> None:
        self._expected = traces
        # With votes, a wrong output may be noise, and the steps after it need their votes too.
        self.target.expected = traces if self.votes.asked == 1 else {}

    def _fetch_new(self, words: Sequence[Word]) -> None:
        if new := [word for word in words if self.tree.find(word) is None]:
            self._fetch(_longest(new))
        else:
            self.budget.check_time()

    def _from_store(self, word: Word) -> tuple[Hashable] | None:
        trace = self._stored_tree.trace(word)
        expected = self._expected.get(word, trace)[: len(trace)]
        if wrong := cut_at_difference(word[: len(trace)], trace, expected):
            return (trace[: len(wrong)],)
        return (trace,) if len(trace) == len(word) else None

    def _remember(self, answers: dict[Word, Any]) -> None:
        for word, trace in answers.items():
            self.position = word = word[: len(trace)]
            earlier = self.tree.trace(word)
            if earlier != trace[: len(earlier)]:
                self._expect({})
                self._stored_tree = ObservationTree(Mealy)  # it may be where the error came from
                disputed = cut_at_difference(word[: len(earlier)], earlier, trace[: len(earlier)])
                assert disputed
                self._settle({disputed: trace[: len(disputed)]})
                raise Restart  # the earlier trace stands, but this query has no answer
            self.tree.add(word, trace)

    def _recall(self, word: Word) -> Trace:
        return self.tree.trace(word)

    def remembered(self) -> Collection[Word]:
        return [
            self.tree.word(node)
            for node, below in enumerate(self.tree.children)
            if node and not below
        ]

    def _correct(self, word: Word, answer: Any) -> None:
        wrong = cut_at_difference(word, self._recall(word), answer) or word
        kept = {w: self._recall(w) for w in self.remembered() if w[: len(wrong)] != wrong}
        self.tree = ObservationTree(Mealy)
        for other, trace in (kept | {word: answer}).items():
            self.tree.add(other, trace)


def _undisputed(traces: dict[Word, Trace]) -> ObservationTree:
    """A flaky run leaves traces that contradict each other. Each is kept up to such a step."""
    tree, disputed = ObservationTree(Mealy), set()
    for word, trace in traces.items():
        earlier = tree.trace(word)
        disputed.add(cut_at_difference(word[: len(earlier)], earlier, trace[: len(earlier)]))
        tree.add(word, trace)
    if disputed <= {None}:
        return tree
    tree = ObservationTree(Mealy)
    for word, trace in traces.items():
        kept = next((end for end in range(len(word)) if word[: end + 1] in disputed), len(word))
        tree.add(word[:kept], trace[:kept])
    return tree


def _longest(words: list[Word]) -> list[Word]:
    """The words that are no prefix of another, whose traces answer the rest."""
    if len(words) == 1:
        return words
    return [w for w, after in pairwise([*sorted(words), ()]) if after[: len(w)] != w]
