"""L# (Vaandrager, Garhewal, Rot and Wißmann, "A new approach for active automata learning based on
apartness", 2022).

Everything observed stands in one tree. Two nodes are apart if some suffix shows different outputs
after them. The basis is a set of nodes that are pairwise apart: the states. Their other children
are the frontier, and each has as candidates the basis nodes that it is not apart from. A frontier
node without candidates is promoted; one with several is asked an adaptive distinguishing sequence.

Departures from the paper: a node is identified right after the query that creates it, so that a
system needs no reset in between; and conflicts go through the shared counterexample analysis.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from lstar.core.alphabet import Integers, Word
from lstar.core.arrays import with_room
from lstar.core.observations import ObservationTree
from lstar.errors import TeacherError
from lstar.learners.counterexamples import find_fault
from lstar.learners.distinguishing import Distinguisher
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle


class LSharp:
    def __init__(self, oracle: MembershipOracle) -> None:
        self._oracle = oracle
        # A teacher that keeps a tree shares it, and so its tests count as observations too.
        self._tree = oracle.tree or ObservationTree(oracle.kind)
        self._distinguisher = Distinguisher(self._tree, look_ahead=oracle.tree is not None)
        self._width = len(oracle.alphabet)
        self._state_of: dict[int, int] = {}  # the basis
        self._access: list[Word] = []
        self._candidates: dict[int, list[int]] = {}  # the frontier
        self._unexplored: deque[tuple[int, int]] = deque()
        self._doubtful: dict[int, None] = {}
        self._children: Integers = np.zeros((1, self._width), np.int32)
        self._table: Integers = np.zeros((1, self._width), np.int32)
        if not oracle.kind.lag:
            self._ask(())
        self._promote(0)
        self._rebuild()

    def hypothesis(self) -> Automaton:
        while True:
            self._identify_frontier()
            hypothesis = self._build()
            conflict = self._tree.shortest_conflict(hypothesis)
            if conflict is None:
                return hypothesis
            self._resolve(hypothesis, conflict)

    def refine(self, counterexample: Word) -> None:
        self._ask(counterexample)  # it is now a conflict in the tree

    def add_symbol(self) -> None:
        """The oracle's alphabet has grown by one symbol."""
        self._unexplored += [(state, self._width) for state in range(len(self._access))]
        self._width += 1
        self._children = np.pad(self._children, [(0, 0), (0, 1)])
        self._table = np.pad(self._table, [(0, 0), (0, 1)])

    def _ask(self, word: Word) -> int:
        return self._tree.add(word, self._oracle.traces([word])[0])

    def _promote(self, node: int) -> None:
        state = self._state_of[node] = len(self._access)
        self._oracle.budget.allow_states(state + 1)
        self._access.append(self._tree.word(node))
        self._children = with_room(self._children, state + 1, self._width)
        self._table = with_room(self._table, state + 1, self._width)
        self._candidates.pop(node, None)
        for other in self._tree.not_apart(node, self._candidates):
            self._candidates[other].append(node)
            self._doubtful[other] = None
        self._unexplored += [(state, symbol) for symbol in range(self._width)]

    def _rebuild(self) -> None:
        """Take the states that the tree already shows, so that no node is identified twice."""
        basis = list(self._state_of)
        for node in basis:
            for child in self._tree.children[node].values():
                if not self._tree.not_apart(child, basis):
                    self._promote(child)
                    basis.append(child)

    def _identify_frontier(self) -> None:
        # Exploring comes first: it finds states, and each new state casts new doubts.
        while self._unexplored or self._doubtful:
            if self._unexplored:
                state, symbol = self._unexplored.popleft()
                node = self._children[state, symbol] = self._ask((*self._access[state], symbol))
                if node in self._state_of:
                    self._table[state, symbol] = self._state_of[node]
                    continue
                self._candidates[node] = list(self._state_of)
            else:
                node, _ = self._doubtful.popitem()
            self._identify(node)

    def _identify(self, node: int) -> None:
        tree = self._tree
        candidates = tree.not_apart(node, self._candidates[node])
        while len(candidates) > 1:
            count = len(candidates)
            self._distinguisher.run(node, candidates, self._ask)
            candidates = tree.not_apart(node, candidates)
            if len(candidates) == count:
                raise TeacherError("the teacher's answers contradict each other")
        self._candidates[node] = candidates
        if not candidates:
            self._promote(node)
        source = self._state_of[tree.parents[node]]
        self._table[source, tree.symbols[node]] = self._state_of[(candidates or [node])[0]]

    def _build(self) -> Automaton:
        size, kind = len(self._access), self._oracle.kind
        shown = self._children[:size] if kind.lag else np.fromiter(self._state_of, np.int32)
        codes = self._tree.arrays().codes[shown]
        return kind.from_codes(
            self._oracle.alphabet, self._table[:size], codes, self._tree.codebook.outputs
        )

    def _resolve(self, hypothesis: Automaton, word: Word) -> None:
        """Make some frontier node apart from the state that it was taken for."""
        state, symbol, suffix = find_fault(
            self._oracle,
            self._access.__getitem__,
            word,
            hypothesis.path(word),
            hypothesis.predict(word),
        )
        self._ask((*self._access[state], symbol, *suffix))
        self._ask(self._access[hypothesis.successors[state][symbol]] + suffix)
        size = len(self._access)
        self._identify(self._children.item(state, symbol))
        if len(self._access) == size:
            raise TeacherError("the teacher's answers contradict each other")
