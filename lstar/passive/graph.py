"""The graph in which states are merged. It starts as the observation tree of a sample."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import islice, pairwise
from os.path import commonprefix
from typing import Any, Self, TypeVar, cast

import numpy as np

from lstar.core.alphabet import Alphabet, Symbols, Word
from lstar.core.observations import UNKNOWN, ObservationTree
from lstar.errors import TooLargeError
from lstar.models.finite import Automaton
from lstar.models.finite.building import explore
from lstar.passive.deadline import check_time, paced

MAX_NODES = 3_000_000  # each takes a dict, and another in the copy that a run merges
_LONG_WORD = 4096  # symbols; the clock is also read within such a word
_ENTRY = -1  # the move to the empty word, if node 0 is some other state

Machine = TypeVar("Machine", bound=Automaton)


def check_size(kind: type[Automaton], alphabet: Alphabet, words: Collection[Symbols]) -> None:
    """Refuse words that no tree would hold, having looked at as few of them as it takes."""
    most, symbols = MAX_NODES // (1 + kind.lag), sum(map(len, words))
    # Enough words to have twice too many symbols, and then four times as many until it is all.
    count = 2 * most * len(words) // (symbols + 1) + 1
    while symbols > most and count < 4 * len(words):
        some: list[Any] = sorted(
            w if isinstance(w, str) else alphabet.encode(w) for w in paced(islice(words, count))
        )
        shared = sum(len(commonprefix(pair)) for pair in paced(pairwise(some)))  # noqa: RUF071
        if sum(map(len, some)) - shared > most:
            raise TooLargeError(f"the words have more than {most:,} different prefixes")
        count *= 4


class MergeGraph:
    """Node 0 is the empty word. A node at which no word ends has the label `UNKNOWN`.

    A Mealy machine's output for symbol `i` is the label of a leaf at the extra move
    `len(alphabet) + i`. So labels sit on nodes for all kinds, and merging need not know the kind.
    """

    def __init__(
        self,
        kind: type[Automaton],
        alphabet: Alphabet,
        traces: Mapping[Word, tuple[Hashable, ...]],
        pieces: Sequence[Mapping[Word, tuple[Hashable, ...]]] = (),
    ) -> None:
        """A trace gives the outputs of the last prefixes of its word, or of them all.

        Each of `pieces` has traces from some unknown state. The first is then node 0, so that
        merging begins there; negative moves lead from it to the others, and to the empty word.
        """
        self.kind, self.alphabet = kind, alphabet
        tree, ends = ObservationTree(kind), []
        roots = [(), *((move,) for move in range(-len(pieces), 0))]
        for root in roots:
            tree.add(root, ())
        for root, given in zip(roots, [*pieces, traces], strict=True):
            for word in paced(sorted(given)):  # so that the order of the sample does not matter
                steps = paced(root + word) if len(word) > _LONG_WORD else root + word
                ends.append(tree.add(steps, given[word]))
        self.moves, self.labels, self.codebook = tree.children, tree.codes, tree.codebook
        self.witnesses = tree.counts
        """How many words give each node its label."""
        self.traffic = traffic = [0] * len(self.moves)
        """How many words pass each node."""
        self.useful = useful = [not kind.fixed_values or code == 1 for code in tree.codes]
        """Whether a node needs a state: in a DFA, only if an accepted word passes it."""
        for node in ends:
            traffic[node] += 1
        for node in paced(range(len(traffic) - 1, 0, -1)):  # children come after their parents
            traffic[parent := tree.parents[node]] += traffic[node]
            useful[parent] |= useful[node]
        if kind.lag:
            self._move_labels_to_leaves(tree)

    def _move_labels_to_leaves(self, tree: ObservationTree) -> None:
        size, width, first = len(self.moves), len(self.alphabet), self.labels.count(UNKNOWN)
        moves = self.moves
        for node in paced(range(first, size)):  # the roots come first, and only they lack a label
            row, symbol = moves[tree.parents[node]], tree.symbols[node]
            # Put back, so that each move is followed by its leaf and a conflict shows early.
            row[symbol], row[width + symbol] = row.pop(symbol), len(moves)
            moves.append({})
        self.labels = [UNKNOWN] * size + tree.codes[first:]
        self.witnesses = [0] * size + tree.counts[first:]
        self.traffic += [0] * (size - first)
        self.useful += [False] * (size - first)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.moves = list(map(dict.copy, paced(self.moves)))
        twin.labels, twin.traffic, twin.useful = self.labels[:], self.traffic[:], self.useful[:]
        return twin

    def machine(self, kind: type[Machine]) -> Machine:
        """What the sample leaves open is rejected, or has the output None."""
        width = len(self.alphabet)

        def successors(node: int | None) -> list[int | None]:
            check_time()
            moves = {} if node is None else self.moves[node]
            return [*map(moves.get, range(width))]

        def code(node: int | None) -> int:
            label = UNKNOWN if node is None else self.labels[node]
            return self.codebook[(*kind.fixed_values, None)[0]] if label == UNKNOWN else label

        def own_codes(node: int | None) -> list[int]:
            moves = {} if node is None else self.moves[node]
            return [code(moves.get(width + a)) for a in range(width)] if kind.lag else [code(node)]

        nodes, table = explore(cast(int | None, self.moves[0].get(_ENTRY, 0)), successors)
        codes = np.array([*map(own_codes, nodes)])
        values = self.codebook.outputs
        return kind.from_codes(self.alphabet, np.array(table), codes, values).minimize()
