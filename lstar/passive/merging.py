"""The red-blue merging core, and the two orders in which it is driven.

Red nodes are states of the answer. A blue node is a child of a red one, and still the root of a
tree. Each step folds a blue node into a red one, or makes it red.

RPNI is Oncina and García's (1992). The evidence-driven order is that of Lang, Pearlmutter and Price
(1998), but it looks at the busiest blue nodes first, and stops looking when a merge is beyond doubt
or the step has had its share of work. Early steps get the most, since their mistakes spread.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from typing import TypeAlias

from lstar.passive.deadline import check_time
from lstar.passive.evidence import Evidence
from lstar.passive.graph import MergeGraph

_TOO_QUIET = 10  # a blue node waits while another has this many times its words
_BEYOND_DOUBT = 25  # bits: a wrong merge scores this once in 2**25 times
_WORK = 1000  # passes over the tree, divided by the number of red nodes, are one step's share
_RED_OFFSET = 20  # added to that number, so that the first steps' shares stay moderate
_FOLD_OVERHEAD = 3  # the fixed cost of trying a merge, counted in pairs of nodes

Blue: TypeAlias = tuple[int, int]
"""A red node, and the symbol that leads from it to the blue one."""


class Outgrown(Exception):  # a signal within this package
    """The model under way has more transitions than it may."""


class Merger:
    def __init__(
        self, graph: MergeGraph, evidence: Evidence, useful_only: bool, most: float = math.inf
    ) -> None:
        """With `useful_only`, branches without an accepted word just go along with their roots."""
        self.graph, self._evidence, self._useful_only = graph, evidence, useful_only
        self._transitions_left = most
        self.reds: list[int] = []
        self.blues: dict[Blue, tuple[list[int], int]] = {}
        """For each, the reds that it may still join, and how many reds have been tried."""
        self.work = 0
        self._is_red: set[int] = set()
        self._make_red(0)

    def node(self, blue: Blue) -> int:
        return self.graph.moves[blue[0]][blue[1]]

    def options(self, blue: Blue) -> Iterator[tuple[float, int]]:
        """The score and red node of each possible merge, oldest red first."""
        earlier, tried = self.blues[blue]
        possible = []
        for red in earlier + self.reds[tried:]:
            if (score := self._fold(blue, red, commit=False)) is not None:
                possible.append(red)
                yield score, red
        self.blues[blue] = possible, len(self.reds)

    def merge(self, blue: Blue, red: int) -> list[Blue]:
        """Returns the new blue nodes, as `promote` does."""
        self._settle(blue)
        pairs: list[tuple[int, int]] = []
        self._fold(blue, red, commit=True, pairs=pairs)
        graph = self.graph
        for kept, folded in pairs:
            graph.traffic[kept] += graph.traffic[folded]
            graph.useful[kept] |= graph.useful[folded]
        touched = dict.fromkeys(kept for kept, _ in pairs if kept in self._is_red)
        return [new for node in touched for new in self._find_blues(node)]

    def promote(self, blue: Blue) -> list[Blue]:
        self._settle(blue)
        return self._make_red(self.node(blue))

    def _settle(self, blue: Blue) -> None:
        del self.blues[blue]
        self._transitions_left -= self.graph.useful[self.node(blue)]
        if self._transitions_left < 0:
            raise Outgrown

    def _make_red(self, node: int) -> list[Blue]:
        self.reds.append(node)
        self._is_red.add(node)
        return self._find_blues(node)

    def _find_blues(self, red: int) -> list[Blue]:
        width, useful = len(self.graph.alphabet), self.graph.useful
        found = [
            (red, symbol)
            for symbol, child in self.graph.moves[red].items()
            if child not in self._is_red
            and symbol < width
            and (red, symbol) not in self.blues
            and (useful[child] or not self._useful_only)
        ]
        self.blues.update((blue, ([], 0)) for blue in found)
        return found

    def _fold(
        self, blue: Blue, red: int, commit: bool, pairs: list[tuple[int, int]] | None = None
    ) -> float | None:
        """Redirect the move, and join nodes breadth first until the evidence rules it out."""
        check_time()
        moves, (parent, symbol) = self.graph.moves, blue
        node, moves[parent][symbol] = moves[parent][symbol], red
        queue = [] if pairs is None else pairs
        queue.append((red, node))
        grafts: list[tuple[dict[int, int], int]] = []
        score = self._evidence.weigh(_joined(moves, queue, grafts), commit)
        self.work += len(queue) + _FOLD_OVERHEAD
        if not commit:
            moves[parent][symbol] = node
            for own, grafted in grafts:
                del own[grafted]
        return score


def _joined(
    moves: list[dict[int, int]],
    queue: list[tuple[int, int]],
    grafts: list[tuple[dict[int, int], int]],
) -> Iterator[tuple[int, int]]:
    for pair in queue:
        yield pair
        own = moves[pair[0]]
        for symbol, child in moves[pair[1]].items():
            if symbol in own:
                queue.append((own[symbol], child))
            else:
                own[symbol] = child
                grafts.append((own, symbol))


def in_shortlex_order(merger: Merger) -> None:
    """RPNI: the first blue node joins the first red one that it can."""
    access: dict[int, tuple[int, ...]] = {0: ()}
    waiting: list[tuple[int, tuple[int, ...], Blue]] = sorted(
        (1, (blue[1],), blue) for blue in merger.blues
    )
    while waiting:
        _, word, blue = heapq.heappop(waiting)
        if option := next(merger.options(blue), None):
            found = merger.merge(blue, option[1])
        else:
            access[merger.node(blue)] = word
            found = merger.promote(blue)
        for red, symbol in found:
            heapq.heappush(waiting, (len(access[red]) + 1, (*access[red], symbol), (red, symbol)))


def by_evidence(merger: Merger, traffic: list[int], window: int | None = None) -> None:
    """The best merge among the `window` busiest blue nodes; but first any that fits nowhere."""
    while merger.blues:
        busiest = sorted(merger.blues, key=lambda blue: -traffic[merger.node(blue)])
        least = traffic[merger.node(busiest[0])] / _TOO_QUIET
        _step(merger, [blue for blue in busiest[:window] if traffic[merger.node(blue)] >= least])


def _step(merger: Merger, blues: list[Blue]) -> None:
    enough = merger.work + _WORK * len(merger.graph.moves) / (len(merger.reds) + _RED_OFFSET)
    best, chosen = -math.inf, (blues[0], 0)
    for blue in blues:
        score, red = max(merger.options(blue), key=lambda option: option[0], default=(None, 0))
        # Evidence against all merges may yet turn, except at the node that has the most.
        if score is None or (score < 0 and blue == blues[0]):
            merger.promote(blue)
            return
        if score > best:
            best, chosen = score, (blue, red)
        if best >= _BEYOND_DOUBT or merger.work > enough:
            break
    merger.merge(*chosen)
