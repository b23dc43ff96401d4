"""String probes together, so that few of them pay for a reset and a way in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from lstar.core.alphabet import Word
from lstar.core.observations import ObservationTree
from lstar.models.finite import Automaton
from lstar.models.finite.analysis import depths
from oracles.conformance.coverage import Coverage
from oracles.conformance.probes import Probes

_MAX_TOUR = 40  # inputs; a longer counterexample costs more to analyse than a reset saves
_MIN_PROBES = 8  # drawn at a time


class Tours:
    """An endless stream of tests. The first goes on from `position`, where the system now is."""

    def __init__(
        self,
        hypothesis: Automaton,
        tree: ObservationTree,
        position: Word,
        counterexamples: Sequence[Word],
        rng: Random,
    ) -> None:
        self._successors = hypothesis.successors
        self._transitions = hypothesis.transitions.size
        self._rng = rng
        self._coverage = Coverage(tree, hypothesis)
        self._probes = Probes(hypothesis, self._coverage, counterexamples, rng)
        self._depths = depths(hypothesis)
        self._ways: list[dict[int, list[int]]] = [defaultdict(list) for _ in self._successors]
        for state, row in enumerate(self._successors):
            for symbol, target in enumerate(row):
                self._ways[state][target].append(symbol)
        self._waiting: dict[int, list[Word]] = {}
        self._drawn = 0
        self._word: list[int] = []
        self._path = [0]
        self._go(position)

    def __iter__(self) -> Iterator[Word]:
        already_run = len(self._word)
        while True:
            if not self._waiting:
                self._draw_probes()
            if not (len(self._word) < _MAX_TOUR and (self._overlap() or self._travel())):
                if len(self._word) > already_run:
                    yield tuple(self._word)
                self._word, self._path, already_run = [], [0], 0
                self._coverage.restart()
                self._travel()

    def _draw_probes(self) -> None:
        """More probes at a time make shorter ways between them, but the best should come first."""
        count = _MIN_PROBES + (len(self._successors) + min(self._transitions, self._drawn)) // 2
        self._drawn += count
        for _ in range(count):
            state, word = self._probes.draw()
            self._waiting.setdefault(state, []).append(word)

    def _overlap(self) -> bool:
        """Run a probe whose first step is the one just taken."""
        if self._word:
            for index, word in enumerate(self._waiting.get(self._path[-2], ())):
                if word[0] == self._word[-1]:
                    if self._take(self._path[-2], index):
                        self._go(word[1:])
                    return True
        return False

    def _travel(self) -> bool:
        """Go to the nearest state with a probe and run it, unless a reset gets there sooner."""
        came_from = {self._path[-1]: (-1, 0)}
        queue = list(came_from)
        for state in queue:
            if state in self._waiting:
                break
            for target in self._ways[state]:
                if target not in came_from:
                    came_from[target] = state, came_from[state][1] + 1
                    queue.append(target)
        if state not in self._waiting or came_from[state][1] > self._depths[state] + 1:
            return False
        word = self._waiting[state][-1]
        if self._take(state, -1):
            route = []
            while (source := came_from[state][0]) >= 0:
                route.append(self._rng.choice(self._ways[source][state]))
                state = source
            self._go((*reversed(route), *word))
        return True

    def _take(self, state: int, index: int) -> bool:
        """Take a probe off the list, and say whether it is still wanted."""
        word = self._waiting[state].pop(index)
        if not self._waiting[state]:
            del self._waiting[state]
        return self._probes.is_wanted(state, word)

    def _go(self, symbols: Word) -> None:
        for symbol in symbols:
            self._coverage.step(self._path[-1], symbol)
            self._path.append(self._successors[self._path[-1]][symbol])
        self._word += symbols
