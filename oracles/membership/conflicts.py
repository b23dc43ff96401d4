"""Find the known answers that a hypothesis contradicts."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import chain, islice

import numpy as np

from lstar.core.alphabet import Codebook, Integers, Word
from lstar.models.finite import Automaton
from lstar.models.finite.batches import WordBatch

_SHORT = 32  # symbols; few words of a search are longer


class AnswerIndex:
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
