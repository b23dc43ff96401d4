"""A learner for DFAs in which nearly every transition is dead, as in keywords and formats.

It is Kearns and Vazirani's discrimination tree (1994) with Rivest and Schapire's analysis. In such
a DFA the tree is one long spine of suffixes, each accepted from a few states, with the dead state
at its far end. To sift a dead transition therefore costs one query for each state.

The departure: a transition tries only the likely suffixes of the spine, enters the subtree of the
first one that is accepted, and is otherwise taken for dead. It is sifted in full only when a
counterexample blames it. Only a full sift makes a state, so all states are known to be distinct.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from lstar.core.alphabet import Word
from lstar.learners.counterexamples import Fault, find_fault
from lstar.learners.protocol import Learner
from lstar.learners.ttt import Transition, Ttt
from lstar.models.finite import Automaton, Dfa
from lstar.teacher import MembershipOracle

_DEAD = -1
_SHORT_SPINE = 12  # up to here every suffix is tried, which finds forms that nothing else suggests
_SIFT_BATCH = 8  # suffixes asked at once in a full sift, for the sake of workers
_GUESSES = 3  # tries or misses, after which a full sift takes the place of guessing
_NARROW = 16  # symbols; with more, sifting every transition costs too many membership queries
_DENSE = 3  # one transition in this many is too large a share to call sparse


def sparse(oracle: MembershipOracle) -> Learner:
    """Only a DFA has a dead state, so TTT learns the other kinds."""
    return SparseDfa(oracle) if oracle.kind is Dfa else Ttt(oracle)


@dataclass
class _Node:
    """A leaf with a state, or a suffix with the subtrees that reject and accept it."""

    state: int = _DEAD
    suffix: Word = ()
    children: list[_Node] = field(default_factory=list)
    usual: _Node | None = None
    """The child that a guess enters without asking."""
    misses: int = 0


def _usual_end(node: _Node) -> _Node:
    while node.usual:
        node = node.usual
    return node


class SparseDfa:
    def __init__(self, oracle: MembershipOracle) -> None:
        self._oracle = oracle
        self._width = len(oracle.alphabet)
        self._suffixes: list[Word] = [()]
        self._subtrees = [_Node()]
        """For each suffix of the spine, the states that accept it and no earlier one."""
        self._access: list[Word] = []
        self._targets: list[list[int]] = []
        self._leaves: list[_Node] = []
        self._rungs: list[int] = []
        """Where on the spine each state hangs. The accepting states hang at 0."""
        self._incoming: dict[int, set[Transition]] = defaultdict(set)
        self._rungs_after: dict[int, Counter[int]] = defaultdict(Counter)
        self._untried: dict[Transition, list[int]] = {}
        self._wrong_guesses = 0
        self._has_given_up_guessing = False
        if oracle.ask([()])[0]:
            self._add_state((), self._subtrees[0], 0)

    def hypothesis(self) -> Automaton:
        self._try_likely_suffixes()
        size = len(self._access)
        table = np.array([*self._targets, [_DEAD] * self._width], np.int32)
        has_dead = not size or table[:size].min() == _DEAD
        table[table == _DEAD] = size
        accepting = np.array([*(rung == 0 for rung in self._rungs), False], np.int32)
        rows = slice(size + has_dead)
        return Dfa.from_codes(self._oracle.alphabet, table[rows], accepting[rows], Dfa.fixed_values)

    def refine(self, counterexample: Word) -> None:
        accepted = self._oracle.ask([counterexample])[0]
        if accepted and not self._access:
            self._add_state((), *self._extend_spine(counterexample))
        while self._access:
            self._try_likely_suffixes()
            if self._accepts(0, counterexample) == accepted:
                return
            states, access = self._path(0, counterexample), self._access.__getitem__
            self._mend(find_fault(self._oracle, access, counterexample, states, not accepted))

    def add_symbol(self) -> None:
        """The oracle's alphabet has grown by one symbol."""
        self._width += 1
        for state, row in enumerate(self._targets):
            row.append(_DEAD)
            self._suggest([(state, self._width - 1)], self._likely_rungs(state))

    def _path(self, state: int, word: Word) -> list[int]:
        """It ends at the dead state, if it gets there."""
        states = [state]
        for symbol in word:
            states.append(state := self._targets[state][symbol])
            if state == _DEAD:
                break
        return states

    def _accepts(self, state: int, word: Word) -> bool:
        end = self._path(state, word)[-1]
        return end != _DEAD and self._rungs[end] == 0

    def _word(self, transition: Transition) -> Word:
        return (*self._access[transition[0]], transition[1])

    # Guesses.

    @property
    def _is_thorough(self) -> bool:
        return self._has_given_up_guessing or len(self._suffixes) <= _SHORT_SPINE

    def _likely_rungs(self, state: int) -> Iterable[int]:
        """A transition may end the word, loop, or lead where another from its state does."""
        if self._is_thorough:
            return range(len(self._suffixes))
        near = [state, *self._targets[state]]
        return dict.fromkeys([0, *(self._rungs[each] for each in near if each != _DEAD)])

    def _suggest(self, transitions: Iterable[Transition], rungs: Iterable[int]) -> None:
        suggested = list(rungs)
        for state, symbol in transitions if suggested else ():
            if self._targets[state][symbol] == _DEAD:
                usual = [r for r, count in self._rungs_after[symbol].most_common(1) if count > 1]
                self._untried.setdefault((state, symbol), []).extend(suggested + usual)

    def _row(self, state: int) -> list[Transition]:
        return [(state, symbol) for symbol in range(self._width)]

    def _try_likely_suffixes(self) -> None:
        while self._untried:
            tries = [(transition, rungs.pop(0)) for transition, rungs in self._untried.items()]
            self._untried = {each: rungs for each, rungs in self._untried.items() if rungs}
            answers = self._oracle.ask([self._word(t) + self._suffixes[r] for t, r in tries])
            hits = [each for each, accepted in zip(tries, answers, strict=True) if accepted]
            if hits and self._subtrees[0] == _Node():
                self._add_first_accepting_state(hits)
            self._descend([(transition, self._subtrees[rung]) for transition, rung in hits])

    def _add_first_accepting_state(self, hits: list[tuple[Transition, int]]) -> None:
        for transition, rung in hits:
            if rung == 0:
                self._promote(transition, self._subtrees[0], 0)
                return

    def _descend(self, moving: Sequence[tuple[Transition, _Node]], guess: bool = True) -> None:
        """Take transitions down to leaves, a level at a time."""
        while moving:
            if guess:
                moving = [(transition, _usual_end(node)) for transition, node in moving]
            for transition, node in moving:
                if not node.children:
                    self._connect(transition, node.state)
            inner = [(transition, node) for transition, node in moving if node.children]
            answers = self._oracle.ask([self._word(t) + node.suffix for t, node in inner])
            moving = [(t, n.children[bool(a)]) for (t, n), a in zip(inner, answers, strict=True)]
            for (_, node), (_, child) in zip(inner, moving, strict=True):
                if node.usual and node.usual is not child:
                    self._count_miss(node)

    def _count_miss(self, node: _Node) -> None:
        """Count a wrong `usual` child. After a few, sift the transitions that skipped this node."""
        node.misses += 1
        if node.misses == _GUESSES:
            passed, node.usual = sorted(self._incoming[_usual_end(node).state]), None
            self._descend([(transition, node) for transition in passed])

    def _connect(self, transition: Transition, target: int) -> None:
        state, symbol = transition
        row, rung = self._targets[state], self._rungs[target]
        self._untried.pop(transition, None)
        self._incoming[row[symbol]].discard(transition)
        self._incoming[target].add(transition)
        self._rungs_after[symbol][rung] += row[symbol] == _DEAD
        is_new_neighbour, row[symbol] = target not in row, target
        if is_new_neighbour:
            self._suggest(self._row(state), [rung])

    # Counterexamples.

    def _mend(self, fault: Fault) -> None:
        """Give a transition another target, or make it a state."""
        transition = state, symbol = fault.state, fault.symbol
        old, word = self._targets[state][symbol], self._word(transition)
        able = (rung for s, rung in enumerate(self._rungs) if self._accepts(s, fault.suffix))
        rung = self._first_accepted(word, [*islice(able, _GUESSES)]) if old == _DEAD else None
        if rung is None:
            rung = self._first_accepted(word, range(len(self._suffixes)))
        if rung is None:
            self._promote(transition, *self._extend_spine(fault.suffix))
        elif self._subtrees[rung] == _Node():
            self._promote(transition, self._subtrees[rung], rung)
        else:
            self._descend([(transition, self._subtrees[rung])], guess=False)
            if self._targets[state][symbol] == old:
                self._split(old, transition, fault.suffix)
            else:
                self._count_wrong_guess()

    def _count_wrong_guess(self) -> None:
        """Stop guessing if the DFA proves dense and has few symbols, as dates and checksums do."""
        self._wrong_guesses += 1
        if self._is_thorough or self._wrong_guesses <= _GUESSES or self._width > _NARROW:
            return
        if _DENSE * sum(map(len, self._incoming.values())) < len(self._access) * self._width:
            return
        self._has_given_up_guessing = True
        for state, row in enumerate(self._targets):
            for symbol, target in enumerate(row):
                if target != _DEAD and self._word((state, symbol)) != self._access[target]:
                    self._incoming[target].remove((state, symbol))
                    row[symbol] = _DEAD
            self._suggest(self._row(state), range(len(self._suffixes)))

    def _first_accepted(self, word: Word, rungs: Sequence[int]) -> int | None:
        for start in range(0, len(rungs), _SIFT_BATCH):
            batch = rungs[start : start + _SIFT_BATCH]
            answers = self._oracle.ask([word + self._suffixes[rung] for rung in batch])
            if any(answers):
                return batch[answers.index(True)]
        return None

    def _extend_spine(self, suffix: Word) -> tuple[_Node, int]:
        rung = len(self._suffixes)
        self._suffixes.append(suffix)
        self._subtrees.append(leaf := _Node())
        if self._is_thorough:
            for state in range(len(self._access)):
                self._suggest(self._row(state), [rung])
        return leaf, rung

    def _split(self, old: int, transition: Transition, suffix: Word) -> None:
        inner, kept, new = self._leaves[old], _Node(old), _Node()
        accepted = self._oracle.ask([self._word(transition) + suffix])[0]
        inner.suffix, inner.children = suffix, [kept, new] if accepted else [new, kept]
        self._leaves[old] = kept
        # A state that most transitions enter is like the dead state: it has a spine of its own.
        size = len(self._access)
        if size > _SHORT_SPINE // 2 and _DENSE * len(self._incoming[old]) > size * self._width:
            inner.usual = kept
        self._promote(transition, new, self._rungs[old])
        self._descend([(each, inner) for each in sorted(self._incoming[old])])

    def _promote(self, transition: Transition, leaf: _Node, rung: int) -> None:
        self._connect(transition, self._add_state(self._word(transition), leaf, rung))

    def _add_state(self, access: Word, leaf: _Node, rung: int) -> int:
        state = leaf.state = len(self._access)
        self._oracle.budget.allow_states(state + 1)
        self._access.append(access)
        self._targets.append([_DEAD] * self._width)
        self._leaves.append(leaf)
        self._rungs.append(rung)
        self._suggest(self._row(state), self._likely_rungs(state))
        return state
