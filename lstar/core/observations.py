"""The observation tree: every word seen so far, with its outputs and how often each came."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lstar.core.alphabet import Codebook, Integers, Word

UNKNOWN = -1


class NodeArrays(NamedTuple):
    parents: Integers
    symbols: Integers
    depths: Integers
    codes: Integers


class ObservationTree:
    """Node 0 is the empty word. `codes[node]` is the code of its word's first output, if any.

    A system shows the output of every prefix of a query; a predicate only that of the whole word.
    """

    def __init__(self, kind: type[Any]) -> None:
        self.lag = kind.lag
        self.codebook = Codebook(kind.fixed_values)
        self.children: list[dict[int, int]] = [{}]
        self.parents = [0]
        self.symbols = [0]
        self.depths = [0]
        self.codes = [UNKNOWN]
        self.counts = [0]
        """How often each node's first output was observed."""
        self._other_counts: dict[int, Counter[int]] = defaultdict(Counter)
        """The same for its other outputs, by code. A deterministic system has none."""
        self._arrays: Integers = np.empty((3, 0), np.int32)
        self._code_array: Integers = np.empty(0, np.int32)

    def find(self, word: Iterable[int], node: int = 0) -> int | None:
        children = self.children
        try:
            for symbol in word:
                node = children[node][symbol]
        except KeyError:
            return None
        return node

    def word(self, node: int) -> Word:
        symbols = []
        while node:
            symbols.append(self.symbols[node])
            node = self.parents[node]
        return tuple(reversed(symbols))

    def trace(self, word: Word) -> tuple[Hashable, ...]:
        """The outputs along as much of a word as is in the tree."""
        children, codes, outputs = self.children, self.codes, self.codebook.outputs
        node, trace = 0, []
        for symbol in word:
            if not (node := children[node].get(symbol, 0)):
                break
            trace.append(outputs[codes[node]])
        return tuple(trace)

    def frequencies(self, word: Word) -> Counter[Hashable]:
        """How often each output of a word was observed. The first key is the one in `trace`."""
        node = self.find(word)
        if node is None or not self.counts[node]:
            return Counter()
        counts = {self.codes[node]: self.counts[node], **self._other_counts.get(node, {})}
        return Counter({self.codebook.outputs[code]: count for code, count in counts.items()})

    def add(self, word: Iterable[int], trace: Sequence[Hashable]) -> int:
        """Record the outputs of the last `len(trace)` prefixes, and return the word's node."""
        children, node, path = self.children, 0, [0]
        for symbol in word:
            child = children[node].get(symbol)
            if child is None:
                child = children[node][symbol] = len(children)
                children.append({})
                self.parents.append(node)
                self.symbols.append(symbol)
                self.depths.append(len(path))
                self.codes.append(UNKNOWN)
                self.counts.append(0)
            path.append(node := child)
        codes, counts, codebook = self.codes, self.counts, self.codebook
        for place, output in zip(reversed(path), reversed(trace), strict=False):
            if (code := codebook[output]) == codes[place]:
                counts[place] += 1
            elif counts[place]:
                self._other_counts[place][code] += 1
            else:
                codes[place], counts[place] = code, 1
                if place < len(self._code_array):
                    self._code_array[place] = code
        return node

    def not_apart(self, node: int, others: Iterable[int]) -> list[int]:
        """Those of `others` that no observed suffix tells from `node`."""
        children, codes = self.children, self.codes
        others = list(others)
        if not self.lag and (own := codes[node]) != UNKNOWN:
            others = [other for other in others if codes[other] in (own, UNKNOWN)]
        alive = set(others)
        level = [(node, others, others)]
        for place, origins, places in level:
            for symbol, child in children[place].items():
                code, kept, reached = codes[child], [], []
                for origin, other in zip(origins, places, strict=False):
                    if (twin := children[other].get(symbol)) and origin in alive:
                        if codes[twin] == code or UNKNOWN in (code, codes[twin]):
                            kept.append(origin)
                            reached.append(twin)
                        else:
                            alive.discard(origin)
                if kept and children[child]:
                    level.append((child, kept, reached))
        return [other for other in others if other in alive]

    def arrays(self) -> NodeArrays:
        done = len(self._code_array)
        added = [self.parents[done:], self.symbols[done:], self.depths[done:]]
        self._arrays = np.concatenate([self._arrays, np.array(added, np.int32)], axis=1)
        self._code_array = np.append(self._code_array, np.array(self.codes[done:], np.int32))
        parents, symbols, depths = self._arrays
        return NodeArrays(parents, symbols, depths, self._code_array)

    def states(self, hypothesis: Any) -> Integers:
        """The state that the hypothesis gives each node."""
        parents, symbols, depths, _ = self.arrays()
        order = np.argsort(depths.astype(np.min_scalar_type(depths.max())), kind="stable")
        ends = np.cumsum(np.bincount(depths)).tolist()
        parents, symbols = parents[order], symbols[order]
        table, width = hypothesis.transitions.ravel(), len(hypothesis.alphabet)
        states = np.zeros(len(order), np.int32)
        for start, stop in pairwise(ends):
            sources = states.take(parents[start:stop])
            states[order[start:stop]] = table.take(sources * width + symbols[start:stop])
        return states

    def shortest_conflict(self, hypothesis: Any) -> Word | None:
        """A shortest observed word whose output the hypothesis gets wrong."""
        parents, symbols, depths, codes = self.arrays()
        states = self.states(hypothesis)
        recoded = self.codebook.encode(hypothesis.values)[hypothesis.codes]
        predicted = recoded[states[parents], symbols] if self.lag else recoded[states, 0]
        wrong = np.flatnonzero((predicted != codes) & (codes != UNKNOWN))
        return self.word(int(wrong[depths[wrong].argmin()])) if wrong.size else None
