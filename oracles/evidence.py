"""What the answers so far say about a hypothesis."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, islice

import numpy as np

from lstar.alphabet import Codebook, Integers, Word
from lstar.arrays import row_keys
from lstar.automata import Automaton
from lstar.automata.analysis import separator
from lstar.automata.batches import WordBatch
from oracles.search import Scene

_SHORT = 32
_TWINS = 3


class Evidence:
    """Follows a growing cache in arrays, so that all of it is checked against each hypothesis.

    The few long words take most of the steps, so they are run only if all short ones agree.
    """

    def __init__(self, known: dict[Word, Hashable]) -> None:
        self._known = known
        self._kind: type[Automaton] | None = None

    def against(self, model: Automaton) -> Iterator[Word]:
        """The known words that the model gets wrong, the shortest first."""
        if type(model) is not self._kind:  # outputs are read anew when the kind changes
            self._kind, self._tiers = type(model), (_Tier(), _Tier())
        short, long = self._tiers
        added = list(islice(self._known, len(short.words) + len(long.words), None))
        short.extend([word for word in added if len(word) <= _SHORT], self._known)
        long.extend([word for word in added if len(word) > _SHORT], self._known)
        return chain(short.against(model), long.against(model))


class _Tier:
    def __init__(self) -> None:
        self.words: list[Word] = []
        self._batch = WordBatch()
        self._codebook = Codebook()
        self._codes: Integers = np.empty(0, np.int32)

    def extend(self, words: list[Word], known: dict[Word, Hashable]) -> None:
        if words:
            self.words += words
            self._batch.extend(words)
            self._codes = np.append(self._codes, self._codebook.encode(map(known.get, words)))

    def against(self, model: Automaton) -> Iterator[Word]:
        if not self.words:
            return
        outline, core = model.outline, model.core
        code_of_state = self._codebook.encode(core.values)[core.codes[:, 0]]
        predicted = code_of_state[self._batch.end_states(core.transitions)]
        if outline:
            safe = min(limit.safe_length for limit in outline.limits)
            at_risk = (predicted == self._codebook[True]) & (self._batch.lengths > safe)
            over = [i for i in np.flatnonzero(at_risk) if not outline.allows(self.words[i])]
            predicted[over] = self._codebook[False]
        wrong = np.flatnonzero(predicted != self._codes)
        for index in wrong[np.argsort(self._batch.lengths[wrong], kind="stable")]:
            yield self.words[index]


def supporting_words(scene: Scene) -> Iterator[Word]:
    """The words that a hypothesis rests on: one wrong answer would show among them.

    A hypothesis that agrees with the whole cache must make an exception for a wrongly answered
    word. That takes an arrow of its own, or a copy of a state that differs from it in one place.
    """
    yield from scene.examples
    for state in scene.live:
        access = scene.access[state]
        yield access
        for group, target in scene.exits[state]:
            yield (*access, group[0])
            yield (*access, group[0], *scene.completion[target])
    firsts = scene.representatives
    for state, twin, symbol in _twins(scene, firsts):
        targets = scene.successors[state][symbol], scene.successors[twin][symbol]
        yield (*scene.access[state], symbol, *separator(scene.hypothesis, *targets, firsts))


def _twins(scene: Scene, symbols: list[int]) -> Iterator[tuple[int, int, int]]:
    """Pairs of states whose transitions differ for one class of symbols alone, and that class."""
    states = list(scene.access)
    rows = np.hstack([scene.hypothesis.transitions[:, symbols], scene.hypothesis.codes])[states]
    for column, symbol in enumerate(symbols):
        masked, alike = rows.copy(), defaultdict[bytes, list[int]](list)
        masked[:, column] = 0
        for state, key in zip(states, row_keys(masked), strict=True):
            for twin in alike[key][:_TWINS]:
                yield from ((state, twin, symbol), (twin, state, symbol))
            alike[key].append(state)
