"""The prefix tree of a sample, where every learner from given words starts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import islice, pairwise
from os.path import commonprefix
from typing import Any, Self, TypeVar, cast

import numpy as np

from lstar.alphabet import Alphabet, Codebook, Symbols, Word
from lstar.automata import Automaton
from lstar.automata.building import explore
from lstar.errors import TooLargeError
from lstar.passive.deadline import check_time, paced

MOST_NODES = 3_000_000
UNKNOWN = -1
"""The label of a node at which no word ends."""

_ENTRY = -1  # the move to the empty word, if node 0 is some other state

Machine = TypeVar("Machine", bound=Automaton)


def check_size(kind: type[Automaton], alphabet: Alphabet, words: Collection[Symbols]) -> None:
    """Refuse words that no tree would hold, having looked at as few of them as it takes."""
    most, symbols = MOST_NODES // (1 + kind.lag), sum(map(len, words))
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


class SampleTree:
    """Node 0 is the empty word. Merging turns the tree into a graph.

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
        self.codebook = Codebook(kind.fixed_values)
        self.moves: list[dict[int, int]] = [{}]
        self.labels = [UNKNOWN]
        self.traffic = [0]
        """How many words pass each node."""
        self.witnesses: Counter[int] = Counter()
        """How many words give each node its label."""
        self.useful = [not kind.fixed_values]
        """Whether a node needs a state: in a DFA, only if an accepted word passes it."""
        groups = [*pieces, traces]
        roots = [0, *(self._grow(0, move) for move in range(-len(pieces), 0))]
        for root, given in zip(roots, groups, strict=True):
            for word in paced(sorted(given)):  # so that the order of the sample does not matter
                self._add(root, word, given[word])

    def _add(self, node: int, word: Word, trace: tuple[Hashable, ...]) -> None:
        moves = self.moves
        path = [node, *[node := moves[node].get(a) or self._grow(node, a) for a in word]]
        useful = not self.kind.fixed_values or bool(trace[-1])
        for node in path:
            self.traffic[node] += 1
            self.useful[node] |= useful
        if self.kind.lag:
            width = len(self.alphabet)
            steps = zip(path, word, strict=False)
            path = [moves[n].get(width + a) or self._grow(n, width + a) for n, a in steps]
        for node, output in zip(reversed(path), reversed(trace), strict=False):
            self.labels[node] = self.codebook[output]
            self.witnesses[node] += 1

    def _grow(self, parent: int, symbol: int) -> int:
        node = self.moves[parent][symbol] = len(self.moves)
        if not node % 4096:
            check_time()
            if node > MOST_NODES + 1:
                raise TooLargeError(f"the words have more than {MOST_NODES:,} different prefixes")
        self.moves.append({})
        self.labels.append(UNKNOWN)
        self.traffic.append(0)
        self.useful.append(False)
        return node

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
