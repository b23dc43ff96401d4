"""Ask again the words that the hypothesis of a function rests on, in case the function is flaky."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lstar.core.alphabet import Word
from lstar.core.arrays import row_keys
from lstar.core.budget import Halt
from lstar.core.result import Stop
from lstar.models.finite.analysis import separator
from oracles.equivalence.chain import Context, Query
from oracles.search import Scene

_FIRST_CHECK = 32  # states; a smaller hypothesis is cheap to learn again
_TWINS = 3  # for each state, so that the words stay linear in the size


class Support:
    """Repeats the membership queries behind a hypothesis. A changed answer restarts or fails."""

    def begin(self, context: Context) -> None:
        self._next_check = _FIRST_CHECK
        self._confirmed: set[Word] = set()

    def when_doubled(self, query: Query) -> None:
        """Check each time the hypothesis has doubled, so that a wrong answer shows early."""
        if query.minimal.size >= self._next_check:
            self._next_check = 2 * query.minimal.size
            self(query)

    def __call__(self, query: Query) -> None:
        """Once for each word, even if it was confirmed as a counterexample: checks err too."""
        cache, words = query.context.word_cache, dict.fromkeys(_supporting_words(query.scene))
        doubtful = [word for word in words if word in cache.known and word not in self._confirmed]
        cache.confirm([word for word in doubtful if not cache.scope.withholds(word)])
        self._confirmed.update(doubtful)


def require_accepted_word(query: Query) -> None:
    """The empty language passes any test that never met an accepted word."""
    if not query.scene.live:
        asked = len(query.cache.remembered())
        raise Halt(
            Stop.NO_ACCEPTED_WORD, f"no accepted word found among {asked:,}; give an example"
        )


def _supporting_words(scene: Scene) -> Iterator[Word]:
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
