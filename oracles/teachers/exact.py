"""The teacher that knows its target."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from lstar.core.alphabet import Codebook, Integers, Word, brief
from lstar.core.arrays import with_room
from lstar.core.budget import Budget
from lstar.core.prefixes import PrefixTree
from lstar.core.result import ExactGuarantee, Guarantee
from lstar.errors import InputError
from lstar.models.finite import Automaton
from lstar.models.finite.compare import shortest_difference
from lstar.teacher import Oracle


class ExactTeacher(Oracle):
    """Answers from an automaton of any kind, and gives shortest counterexamples.

    It has no cache of words, so every query counts as a call, repeated or not.
    """

    def __init__(self, automaton: Automaton) -> None:
        if not isinstance(automaton, Automaton):
            raise InputError(f"ExactTeacher needs a Dfa, Moore or Mealy, not {brief(automaton)}")
        self.alphabet = automaton.alphabet
        self.kind = type(automaton)
        self.budget = Budget()
        self._target = automaton
        self._blocks: _Blocks | None = None

    def traces(self, words: Sequence[Word]) -> list[tuple[Hashable, ...]]:
        self.budget.spend(len(words))
        return self._target.traces(words)

    def ask_table(
        self, tree: PrefixTree, nodes: range, suffixes: Sequence[Word], codebook: Codebook
    ) -> Integers:
        self.budget.spend(len(nodes) * len(suffixes))
        if self._blocks is None or self._blocks.tree is not tree:
            self._blocks = _Blocks(self._target, tree, codebook)
        return self._blocks.answer(nodes, suffixes)

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        word = shortest_difference(self._target, hypothesis)
        return ExactGuarantee() if word is None else word

    def end(self) -> None:
        self._blocks = None


class _Blocks:
    """Answers one table: each prefix is followed once, and each suffix once from all states."""

    def __init__(self, target: Automaton, tree: PrefixTree, codebook: Codebook) -> None:
        self.tree = tree
        self._target = target
        self._moves = np.ascontiguousarray(target.transitions.T)
        self._states: Integers = np.zeros(1, np.int32)
        self._followed = 1
        codes = codebook.encode(target.values).astype(np.min_scalar_type(len(codebook)))
        own = target.own_suffixes(len(target.alphabet))
        self._column_of = {suffix: column for column, suffix in enumerate(own)}
        self._answers: Integers = codes[target.codes]  # states × known suffixes

    def answer(self, nodes: range, suffixes: Sequence[Word]) -> Integers:
        self._follow_prefixes()
        columns = [self._column(suffix) for suffix in suffixes]
        states = self._states[nodes.start : nodes.stop]
        if len(states) > self._target.size:
            return self._answers[:, columns].take(states, axis=0)
        return self._answers.take(states, axis=0)[:, columns]

    def _follow_prefixes(self) -> None:
        tree = self.tree
        self._states = with_room(self._states, tree.size)
        while (start := self._followed) < tree.size:
            waiting = np.flatnonzero(tree.parents[start : tree.size] >= start)
            stop = self._followed = start + int(waiting[0]) if waiting.size else tree.size
            parents = self._states[tree.parents[start:stop]]
            self._states[start:stop] = self._target.transitions[parents, tree.symbols[start:stop]]

    def _column(self, suffix: Word) -> int:
        column = self._column_of.get(suffix)
        if column is None:
            # L* often adds a·e when it has e, or else something unrelated.
            split = 1 if suffix[1:] in self._column_of else len(suffix) - self._target.lag
            answers = self._answers[:, self._column_of[suffix[split:]]]
            for symbol in reversed(suffix[:split]):
                answers = answers.take(self._moves[symbol])
            column = self._column_of[suffix] = len(self._column_of)
            self._answers = with_room(self._answers, len(answers), column + 1)
            self._answers[:, column] = answers
        return column
