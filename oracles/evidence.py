"""What the answers so far say about a hypothesis."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice

import numpy as np

from lstar.alphabet import Codebook, Integers, Word
from lstar.automata import Automaton
from lstar.automata.batches import WordBatch
from oracles.search import Scene


class Evidence:
    """Follows a growing cache in arrays, so that all of it is checked against each hypothesis."""

    def __init__(self, known: dict[Word, Hashable]) -> None:
        self._known = known
        self._words: list[Word] = []
        self._batch = WordBatch()
        self._codebook = Codebook()
        self._codes: Integers = np.empty(0, np.int32)
        self._kind: type[Automaton] | None = None

    def shortest_against(self, hypothesis: Automaton) -> Word | None:
        self._batch.extend(added := list(islice(self._known, len(self._words), None)))
        self._words += added
        if type(hypothesis) is not self._kind:  # outputs are read anew when the kind changes
            self._kind, self._codes = type(hypothesis), self._codes[:0]
        outputs = islice(self._known.values(), len(self._codes), None)
        self._codes = np.append(self._codes, self._codebook.encode(outputs))
        code_of_state = self._codebook.encode(hypothesis.values)[hypothesis.codes[:, 0]]
        predicted = code_of_state[self._batch.end_states(hypothesis.transitions)]
        wrong = np.flatnonzero(predicted != self._codes)
        return self._words[wrong[self._batch.lengths[wrong].argmin()]] if wrong.size else None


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
