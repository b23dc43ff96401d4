"""TTT (Isberner, Howar and Steffen, "The TTT algorithm", 2014).

States are the leaves of a discrimination tree, whose inner nodes hold suffixes. A transition finds
its target by sifting: it descends by the target's answer for each suffix. A counterexample splits
a leaf with a temporary suffix, which may be long. A subtree of temporary nodes is a block, and is
finalised by an own suffix, or by one symbol followed by a suffix that is already final.

Departures from the paper: open transitions sift together, level by level, so that the teacher gets
batches; and a node branches on all that a query shows of its suffix, which serves every kind.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import TypeAlias

import numpy as np

from lstar.alphabet import Codebook, Integers, Word
from lstar.arrays import with_room
from lstar.automata import Automaton
from lstar.errors import TeacherError
from lstar.learners.counterexamples import Fault, cut_at_difference, find_fault
from lstar.teacher import Oracle

Outcome: TypeAlias = tuple[Hashable, ...]
Transition: TypeAlias = tuple[int, int]


class Node:
    __slots__ = ("children", "incoming", "parent", "state", "suffix", "temporary")

    def __init__(self, parent: Node | None, state: int = -1) -> None:
        self.parent = parent
        self.state = state
        self.suffix: Word = ()
        self.children: dict[Outcome, Node] = {}
        self.temporary = False
        self.incoming: list[Transition] = []
        """The transitions that have sifted this far, apart from those that define states."""

    def subtree(self) -> list[Node]:
        nodes = [self]
        for node in nodes:
            nodes += node.children.values()
        return nodes

    def lineage(self) -> Iterator[Node]:
        node: Node | None = self
        while node:
            yield node
            node = node.parent


class Ttt:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self._codebook = Codebook(oracle.kind.fixed_values)
        self._width = len(oracle.alphabet)
        self._own_suffixes = oracle.kind.own_suffixes(self._width)
        self._access: list[Word] = []
        self._leaves: list[Node] = []
        self._targets: list[list[Node]] = []
        self._table: Integers = np.zeros((1, self._width), np.int32)
        self._codes: Integers = np.zeros((1, len(self._own_suffixes)), np.int32)
        self._open: list[Transition] = []
        self._blocks: list[Node] = []
        self._root = Node(None)
        self._add_state((), self._root)

    def hypothesis(self) -> Automaton:
        self._sift()
        while self._blocks:
            if not any(map(self._finalise, self._blocks)):
                self._expose_fault(self._blocks[0])
            self._sift()
        size = len(self._access)
        return self._oracle.kind.from_codes(
            self._oracle.alphabet, self._table[:size], self._codes[:size], self._codebook.outputs
        )

    def refine(self, counterexample: Word) -> None:
        self._analyse(0, counterexample)

    def add_symbol(self) -> None:
        """The oracle's alphabet has grown by one symbol."""
        symbol, self._width = self._width, self._width + 1
        self._table = np.pad(self._table, [(0, 0), (0, 1)])
        for state, targets in enumerate(self._targets):
            targets.append(self._root)
            self._open.append((state, symbol))
        for suffix in self._oracle.kind.own_suffixes(self._width)[len(self._own_suffixes) :]:
            self._own_suffixes.append(suffix)
            self._codes = np.pad(self._codes, [(0, 0), (0, 1)])
            outputs = self._oracle.ask([access + suffix for access in self._access])
            self._codes[: len(outputs), -1] = self._codebook.encode(outputs)

    def _add_state(self, access: Word, leaf: Node) -> None:
        state = leaf.state = len(self._access)
        self._oracle.budget.allow_states(state + 1)
        self._access.append(access)
        self._leaves.append(leaf)
        self._targets.append([self._root] * self._width)
        self._table = with_room(self._table, state + 1, self._width)
        self._codes = with_room(self._codes, state + 1, len(self._own_suffixes))
        outputs = self._oracle.ask([access + suffix for suffix in self._own_suffixes])
        self._codes[state] = self._codebook.encode(outputs)
        self._open += [(state, symbol) for symbol in range(self._width)]

    def _promote(self, transition: Transition, parent: Node, outcome: Outcome) -> None:
        """Make a transition's word the access word of a new state."""
        state, symbol = transition
        leaf = parent.children[outcome] = self._targets[state][symbol] = Node(parent)
        self._add_state((*self._access[state], symbol), leaf)
        self._table[transition] = leaf.state

    def _outcomes(self, questions: list[tuple[Word, Word]]) -> list[Outcome]:
        traces = self._oracle.traces([prefix + suffix for prefix, suffix in questions])
        return [trace[-len(suffix) :] for trace, (_, suffix) in zip(traces, questions, strict=True)]

    def _sift(self) -> None:
        """Move open transitions down to a leaf, or to a block: temporary suffixes can wait."""
        while self._open:
            moving = []
            for state, symbol in self._open:
                node = self._targets[state][symbol]
                if node.children and not node.temporary:
                    moving.append((state, symbol))
                else:
                    node.incoming.append((state, symbol))
                    self._table[state, symbol] = node.state
            self._open = []
            self._descend(moving)

    def _descend(self, transitions: list[Transition]) -> None:
        """Take each transition one level down, and leave it open unless it finds a new state."""
        nodes = [self._targets[state][symbol] for state, symbol in transitions]
        questions = [
            ((*self._access[state], symbol), node.suffix)
            for (state, symbol), node in zip(transitions, nodes, strict=True)
        ]
        for transition, node, outcome in zip(
            transitions, nodes, self._outcomes(questions), strict=True
        ):
            if child := node.children.get(outcome):
                self._targets[transition[0]][transition[1]] = child
                self._open.append(transition)
            else:
                self._promote(transition, node, outcome)

    def _path(self, state: int, word: Word) -> list[int]:
        """Follow a word, sifting through temporary nodes only where it needs to."""
        states = [state]
        for symbol in word:
            while (node := self._targets[state][symbol]).children:
                self._sift()
                if (node := self._targets[state][symbol]).children:
                    node.incoming.remove((state, symbol))
                    self._descend([(state, symbol)])
            states.append(state := node.state)
        self._sift()
        return states

    def _analyse(self, start: int, word: Word) -> bool:
        """Split a state if the hypothesis is wrong about `word` after `start`."""
        size, lag = len(self._access), self._oracle.kind.lag
        states = self._path(start, word[: len(word) - lag])
        if len(self._access) > size:
            return True  # sifting found a state, which may have mended the word
        [real] = self._outcomes([(self._access[start], word)])
        steps = range(len(states) - len(real), len(states))
        predicted = [
            self._codebook.outputs[self._codes.item(states[i], word[i] if lag else 0)]
            for i in steps
        ]
        wrong = cut_at_difference(word, real, predicted)
        if wrong is None:
            return False
        output = predicted[len(wrong) - len(word) - 1]
        self._split(find_fault(self._oracle, self._access.__getitem__, wrong, states, output))
        return True

    def _split(self, fault: Fault) -> None:
        state, symbol, suffix = fault
        old = self._targets[state][symbol]
        kept, new = self._outcomes(
            [(self._access[old.state], suffix), ((*self._access[state], symbol), suffix)]
        )
        # The old leaf moves down a level, so that the transition that defines it stays right.
        inner = Node(old.parent)
        self._replace(old, inner)
        inner.suffix, inner.temporary, inner.children[kept] = suffix, True, old
        old.parent = inner
        old.incoming.remove((state, symbol))
        self._reopen([old], inner)
        self._promote((state, symbol), inner, new)
        if not (inner.parent and inner.parent.temporary):
            self._blocks.append(inner)

    def _replace(self, old: Node, new: Node) -> None:
        new.parent = old.parent
        if old.parent is None:
            self._root = new
        else:
            siblings = old.parent.children
            siblings[next(key for key, node in siblings.items() if node is old)] = new

    def _reopen(self, nodes: Iterable[Node], start: Node) -> None:
        for node in nodes:
            for state, symbol in node.incoming:
                self._targets[state][symbol] = start
            self._open += node.incoming
            node.incoming = []

    def _finalise(self, block: Node) -> bool:
        """Put a final suffix at the top of a block, if one is known to split its states."""
        nodes = block.subtree()
        states = [node.state for node in nodes if not node.children]
        suffix = self._splitter(states)
        if suffix is None:
            return False
        groups: dict[Outcome, set[int]] = {}
        outcomes = self._outcomes([(self._access[state], suffix) for state in states])
        for state, outcome in zip(states, outcomes, strict=True):
            groups.setdefault(outcome, set()).add(state)
        final = Node(None)
        final.suffix = suffix
        self._replace(block, final)
        self._reopen(nodes, final)
        self._blocks.remove(block)
        for outcome, group in groups.items():
            child = final.children[outcome] = _restricted(nodes, group)
            child.parent = final
            if child.children:
                self._blocks.append(child)
        return True

    def _splitter(self, states: list[int]) -> Word | None:
        """The shortest suffix that follows from final knowledge and separates some of `states`."""
        differing = np.flatnonzero((self._codes[states] != self._codes[states[0]]).any(axis=0))
        if differing.size:
            return self._own_suffixes[int(differing[0])]
        candidates = []
        for symbol in range(self._width):
            ends = {_final_place(self._targets[state][symbol]) for state in states}
            if len(ends) > 1:
                candidates.append((symbol, *_lowest_common_ancestor(ends).suffix))
        return min(candidates, key=len, default=None)

    def _expose_fault(self, block: Node) -> None:
        """No block can be finalised, so the hypothesis treats each block's states alike.

        Yet this block's suffix separates them, so it is a counterexample from one of them.
        """
        for node in block.subtree():
            if not node.children and self._analyse(node.state, block.suffix):
                return
        raise TeacherError("the teacher's answers contradict each other")


def _final_place(node: Node) -> Node:
    """The block that a node is in, or else the node."""
    while node.parent and node.parent.temporary:
        node = node.parent
    return node


def _lowest_common_ancestor(nodes: set[Node]) -> Node:
    first, *others = nodes
    line = list(first.lineage())
    height = {node: index for index, node in enumerate(line)}
    return line[max(next(height[n] for n in node.lineage() if n in height) for node in others)]


def _restricted(nodes: list[Node], states: set[int]) -> Node:
    """A block's subtree with only these states' leaves, and the nodes that still branch."""
    copies: dict[Node, Node] = {}
    for node in reversed(nodes):
        kept = {key: copies[child] for key, child in node.children.items() if child in copies}
        if node.state in states:
            copies[node] = node
        elif len(kept) == 1:
            [copies[node]] = kept.values()
        elif kept:
            copy = copies[node] = Node(None)
            copy.suffix, copy.temporary, copy.children = node.suffix, True, kept
            for child in kept.values():
                child.parent = copy
    return copies[nodes[0]]
