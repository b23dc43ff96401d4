"""Guess a content model from which names may follow which."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

import numpy as np

from lstar.core.alphabet import Symbols, Word
from lstar.core.budget import Halt
from lstar.core.result import Stop
from lstar.models.finite import Dfa
from lstar.teacher import MembershipOracle


class Neighbours:
    """A learner with one guess: that what may come next depends on the last name alone.

    That holds wherever a model names each child once, and costs one query for each pair of names.
    The `accepted` words supply the way to each name, and on from it.
    """

    def __init__(self, accepted: Iterable[Symbols], oracle: MembershipOracle) -> None:
        self._oracle = oracle
        self._edge = len(oracle.alphabet)  # stands for the start in `up_to`, the end in `on_from`
        self._up_to: dict[int, Word] = {self._edge: ()}
        self._on_from: dict[int, Word] = {self._edge: ()}
        for word in sorted(map(oracle.alphabet.encode, accepted), key=len):
            for name in set(word) - self._up_to.keys():
                at = word.index(name)
                self._up_to[name], self._on_from[name] = word[: at + 1], word[at:]

    def hypothesis(self) -> Dfa:
        pairs = list(product(sorted(self._up_to), repeat=2))
        verdicts = self._oracle.ask([self._up_to[a] + self._on_from[b] for a, b in pairs])
        follows = np.zeros((self._edge + 2, self._edge + 1), bool)
        follows[*np.transpose(pairs)] = verdicts
        follows = np.roll(follows, 2, axis=0)  # the start, the dead state, then one for each name
        steps = np.where(follows[:, :-1], np.arange(self._edge) + 2, 1)
        return Dfa(self._oracle.alphabet, steps, follows[:, -1]).minimize()

    def refine(self, counterexample: Word) -> None:
        raise Halt(Stop.GROWING, "earlier names matter too")
