"""What the answers so far say about a hypothesis."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice

import numpy as np

from lstar.alphabet import Codebook, Integers, Word
from lstar.automata import Automaton
from lstar.automata.batches import WordBatch
from oracles.search import Scene

_SHORT = 32


class Evidence:
    """Follows a growing cache in arrays, so that all of it is checked against each hypothesis.

    The few long words take most of the steps, so they are run only if all short ones agree.
    """

    def __init__(self, known: dict[Word, Hashable]) -> None:
        self._known = known
        self._kind: type[Automaton] | None = None

    def shortest_against(self, hypothesis: Automaton) -> Word | None:
        if type(hypothesis) is not self._kind:  # outputs are read anew when the kind changes
            self._kind, self._tiers = type(hypothesis), (_Tier(), _Tier())
        short, long = self._tiers
        added = list(islice(self._known, len(short.words) + len(long.words), None))
        short.extend([word for word in added if len(word) <= _SHORT], self._known)
        long.extend([word for word in added if len(word) > _SHORT], self._known)
        word = short.shortest_against(hypothesis)
        return long.shortest_against(hypothesis) if word is None else word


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

    def shortest_against(self, hypothesis: Automaton) -> Word | None:
        if not self.words:
            return None
        code_of_state = self._codebook.encode(hypothesis.values)[hypothesis.codes[:, 0]]
        predicted = code_of_state[self._batch.end_states(hypothesis.transitions)]
        wrong = np.flatnonzero(predicted != self._codes)
        return self.words[wrong[self._batch.lengths[wrong].argmin()]] if wrong.size else None


def supporting_words(scene: Scene) -> Iterator[Word]:
    """The words that a hypothesis rests on: one wrong answer would show among them.

    A hypothesis that agrees with the whole cache must make an exception for a wrongly answered
    word. That takes states or arrows of its own, and the word is then the shortest through them.
    """
    yield from scene.examples
    for state in scene.live:
        access = scene.access[state]
        yield access
        for group in scene.classes:
            target = scene.successors[state][group[0]]
            yield (*access, group[0], *scene.completion.get(target, ()))
