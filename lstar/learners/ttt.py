"""TTT (Isberner, Howar and Steffen, "The TTT algorithm", 2014).

States are the leaves of a discrimination tree, whose inner nodes hold suffixes. A transition finds
its target by sifting: it descends by the target's answer for each suffix. A counterexample splits
a leaf with a temporary suffix, which may be long. A subtree of temporary nodes is a block, and is
finalised by an own suffix, or by one symbol followed by a suffix that is already final.

Departures from the paper: open transitions sift together, level by level, so that the teacher gets
batches; and a node branches on all that a query shows of its suffix, which serves every kind.
"""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable
from typing import TypeAlias

import numpy as np

from lstar.core.alphabet import Codebook, Integers, Word
from lstar.core.arrays import with_room
from lstar.errors import TeacherError
from lstar.learners.counterexamples import Fault, cut_at_difference, find_fault
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle

Outcome: TypeAlias = tuple[Hashable, ...]
Transition: TypeAlias = tuple[int, int]


class Node:
    __slots__ = ("children", "depth", "incoming", "parent", "state", "suffix", "temporary")

    def __init__(self, parent: Node | None) -> None:
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        """Kept right for nodes that have no temporary ancestor."""
        self.state = -1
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


class Ttt:
    def __init__(self, oracle: MembershipOracle) -> None:
        self._oracle = oracle
        self._codebook = Codebook(oracle.kind.fixed_values)
        self._width = len(oracle.alphabet)
        self._own_suffixes = oracle.kind.own_suffixes(self._width)
        self._access: list[Word] = []
        self._targets: list[list[Node]] = []
        self._own_outputs: list[Outcome] = []
        self._lag = oracle.kind.lag
        self._table: Integers = np.zeros((1, self._width), np.int32)
        self._moved: set[Transition] = set()  # since `_table` was last brought up to date
        self._codes = array("i")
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
        return self._build()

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
            outputs = self._oracle.ask([access + suffix for access in self._access])
            self._own_outputs = [
                (*own, new) for own, new in zip(self._own_outputs, outputs, strict=True)
            ]
            self._codes = array("i")

    def _build(self) -> Automaton:
        size = len(self._access)
        self._table = with_room(self._table, size, self._width)
        for state, symbol in self._moved:
            self._table[state, symbol] = self._targets[state][symbol].state
        self._moved.clear()
        for own in self._own_outputs[len(self._codes) // len(self._own_suffixes) :]:
            self._codes.extend(map(self._codebook.__getitem__, own))
        return self._oracle.kind.from_codes(
            self._oracle.alphabet, self._table[:size], np.array(self._codes), self._codebook.outputs
        )

    def _add_state(self, access: Word, leaf: Node) -> None:
        state = leaf.state = len(self._access)
        self._oracle.budget.allow_states(state + 1)
        self._access.append(access)
        self._targets.append([self._root] * self._width)
        own = self._oracle.ask([access + suffix for suffix in self._own_suffixes])
        self._own_outputs.append(tuple(own))
        self._open += [(state, symbol) for symbol in range(self._width)]

    def _promote(self, transition: Transition, parent: Node, outcome: Outcome) -> None:
        """Make a transition's word the access word of a new state."""
        state, symbol = transition
        leaf = parent.children[outcome] = self._targets[state][symbol] = Node(parent)
        self._add_state((*self._access[state], symbol), leaf)
        self._moved.add(transition)

    def _outcomes(self, questions: list[tuple[Word, Word]]) -> list[Outcome]:
        traces = self._oracle.traces([prefix + suffix for prefix, suffix in questions])
        return [trace[-len(suffix) :] for trace, (_, suffix) in zip(traces, questions, strict=True)]

    def _sift(self) -> None:
        """Move open transitions down to a leaf, or to a block: temporary suffixes can wait."""
        targets = self._targets
        while self._open:
            moving = []
            for transition in self._open:
                node = targets[transition[0]][transition[1]]
                if node.children and not node.temporary:
                    moving.append(transition)
                else:
                    node.incoming.append(transition)
                    self._moved.add(transition)
            self._open = []
            self._descend(moving)

    def _descend(self, transitions: list[Transition]) -> None:
        """Take transitions down, a level at a time, while they meet final nodes."""
        targets, access = self._targets, self._access
        moving = [(t, (*access[t[0]], t[1]), targets[t[0]][t[1]]) for t in transitions]
        while moving:
            traces = self._oracle.traces([word + node.suffix for _, word, node in moving])
            level, moving = moving, []
            for (transition, word, node), trace in zip(level, traces, strict=True):
                outcome = trace[-len(node.suffix) :]
                child = node.children.get(outcome)
                if child is None:
                    self._promote(transition, node, outcome)
                elif child.children and not child.temporary:
                    moving.append((transition, word, child))
                else:
                    targets[transition[0]][transition[1]] = child
                    child.incoming.append(transition)
        self._moved.update(transitions)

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
        predicted = [self._own_outputs[states[i]][word[i] if lag else 0] for i in steps]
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
        new.parent, new.depth = old.parent, old.depth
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
            child.parent, child.depth = final, final.depth + 1
            if child.children:
                self._blocks.append(child)
        return True

    def _splitter(self, states: list[int]) -> Word | None:
        """The shortest suffix that follows from final knowledge and separates some of `states`."""
        own = zip(*(self._own_outputs[state] for state in states), strict=True)
        for suffix, outputs in zip(self._own_suffixes, own, strict=True):
            if len(set(outputs)) > 1:
                return suffix
        best: Word | None = None
        for symbol, targets in enumerate(zip(*(self._targets[s] for s in states), strict=True)):
            ends = set(map(_final_place, targets))
            if len(ends) > 1:
                suffix = _lowest_common_ancestor(ends).suffix
                if best is None or len(suffix) + 1 < len(best):
                    best = (symbol, *suffix)
                    if len(suffix) == self._lag:
                        break  # none can be shorter
        return best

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
    """Of nodes whose ancestors are all final, so that their depths are known."""
    common, *others = nodes
    for node in others:
        while node is not common:
            if node.depth < common.depth:
                node, common = common, node
            node = node.parent or common
    return common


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
