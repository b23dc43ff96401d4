"""Learn over groups of symbols that behave alike, and split a group on evidence.

This is alphabet abstraction refinement (Howar, Steffen and Merten 2011), around any learner. The
learner sees one representative of each group, and so pays only for the symbols that matter.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from lstar.core.alphabet import Word
from lstar.learners.counterexamples import find_flip, first_error
from lstar.learners.protocol import Learner, LearnerFactory
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle


class Representatives(MembershipOracle):
    """A membership oracle restricted to one symbol of each group."""

    def __init__(self, oracle: MembershipOracle) -> None:
        self.kind, self.budget = oracle.kind, oracle.budget
        self.symbols: list[int] = []
        self._oracle = oracle

    def add(self, symbol: int) -> None:
        self.symbols.append(symbol)
        self.alphabet = self._oracle.alphabet.select(self.symbols)

    def spell(self, word: Word) -> Word:
        symbols = self.symbols
        return tuple([symbols[group] for group in word])

    def ask(self, words: Sequence[Word]) -> Sequence[Hashable]:
        return self._oracle.ask([self.spell(word) for word in words])

    def traces(self, words: Sequence[Word]) -> Sequence[tuple[Hashable, ...]]:
        return self._oracle.traces([self.spell(word) for word in words])


class Grouped:
    """A learner that runs another on representatives. All symbols start in one group."""

    def __init__(self, make_learner: LearnerFactory, oracle: MembershipOracle) -> None:
        self._oracle = oracle
        self._make_learner = make_learner
        self._view = Representatives(oracle)
        self._view.add(0)
        self._group_of = [0] * len(oracle.alphabet)
        self._learner: Learner = make_learner(self._view)

    @property
    def table(self) -> object:
        return getattr(self._learner, "table", None)

    def hypothesis(self) -> Automaton:
        small = self._small = self._learner.hypothesis()
        columns = np.array(self._group_of)
        codes = small.codes[:, columns] if small.lag else small.codes
        return small.from_codes(
            self._oracle.alphabet, small.transitions[:, columns], codes, small.values
        )

    def refine(self, counterexample: Word) -> None:
        groups = tuple([self._group_of[symbol] for symbol in counterexample])
        if (error := first_error(self._view, self._small, groups)) is not None:
            self._learner.refine(error)
            return
        # The hypothesis is right about the representatives' word, so some symbol is unlike its own.
        plain, predicted = self._view.spell(groups), self._small.predict(groups)
        place = find_flip(
            0,
            len(groups),
            lambda i: self._oracle.ask([plain[:i] + counterexample[i:]])[0] != predicted,
        )
        self._split(counterexample[place], plain[:place], counterexample[place + 1 :])

    def _split(self, odd_one: int, before: Word, after: Word) -> None:
        """Divide a group by what its members do between `before` and `after`."""
        group = self._group_of[odd_one]
        members = [symbol for symbol, its in enumerate(self._group_of) if its == group]
        outputs = self._oracle.ask_between(before, members, after)
        group_with = {outputs[members.index(self._view.symbols[group])]: group}
        for symbol, output in zip(members, outputs, strict=True):
            if output not in group_with:
                group_with[output] = len(self._view.symbols)
                self._add_representative(symbol)
            self._group_of[symbol] = group_with[output]

    def _add_representative(self, symbol: int) -> None:
        self._view.add(symbol)
        if hasattr(self._learner, "add_symbol"):
            self._learner.add_symbol()
        else:
            self._learner = self._make_learner(self._view)
