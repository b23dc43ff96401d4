"""Draw short tests where a hypothesis is most likely to lack a state.

A missing state is entered by some transition, looks like that transition's target, and shows itself
a few inputs later. Mostly it does so on inputs that already tell two similar states apart.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate, islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from lstar.core.alphabet import Integers, Word
from lstar.models.finite import Automaton
from lstar.models.finite.analysis import separator
from lstar.models.finite.minimize import refinements
from oracles.conformance.coverage import MAX_COVERED, Coverage

# All found by trial, as are the shares of the families of probes.
_INTO_SINK, _WITHIN_SINK = 0.15, 0.05  # weights of a first step; any other has 1
_NEXT_INTO_SINK = 0.3
_RARITY = 0.6  # a transition with n look-alikes weighs n to the minus this
_TWINS, _LIKENESS_DEPTH = 4, 8  # a state's twins are those that behave most like it
_RERUN, _LONGER_REPEAT, _OTHER_SUFFIX = 0.01, 0.5, 0.5  # probabilities
_AGE_RATE, _UNRESTRICTED_RATE = 0.3, 0.4  # of exponential draws
_MAX_REPEAT = 20


class Probes:
    """A probe is a state and the inputs to try from it. The hypothesis must be minimal."""

    def __init__(
        self,
        hypothesis: Automaton,
        coverage: Coverage,
        counterexamples: Sequence[Word],
        rng: Random,
    ) -> None:
        self._hypothesis = hypothesis
        self._successors = hypothesis.successors
        self._width = len(hypothesis.alphabet)
        self._coverage = coverage
        self._counterexamples = counterexamples
        self._rng = rng
        first, later = _weights(hypothesis)
        self._first_steps: list[float] = np.cumsum(first).tolist()
        self._later_steps: list[list[float]] = np.cumsum(later, axis=1).tolist()
        self._separators: dict[int, list[Word]] = {}
        self._reach = _behaviour_ahead(hypothesis)
        shares: dict[Callable[[], tuple[int, Word]], float] = {
            self._pair: 1.3,
            self._known_suffix: 2,
            self._repeat: 1,
            self._recurrence: 1 if counterexamples else 0,
            self._walk: 0.4,
            self._unrestricted: 0.15,
        }
        self._families, self._shares = list(shares), list(accumulate(shares.values()))

    def draw(self) -> tuple[int, Word]:
        """A family that has little left to cover soon gives way to the others."""
        while True:
            probe = self._families[self._weighted(self._shares)]()
            if self.is_wanted(*probe):
                return probe

    def is_wanted(self, state: int, word: Word) -> bool:
        # Now and then a covered probe runs again: by another route, it is another test.
        return not self._coverage.has(state, word) or self._rng.random() < _RERUN

    def _pair(self) -> tuple[int, Word]:
        state, symbol, target = self._first_step()
        word: Word = (symbol, self._weighted(self._later_steps[target]))
        if self._coverage.has(state, word):
            word += self._suffix(self._successors[target][word[1]])
        return state, word

    def _known_suffix(self) -> tuple[int, Word]:
        state, symbol, target = self._first_step()
        return state, (symbol, *self._suffix(target))

    def _repeat(self) -> tuple[int, Word]:
        """One input several times: for counters, and messages that are refused the second time."""
        state, symbol, _ = self._first_step()
        word: Word = (symbol, symbol)
        while self._coverage.has(state, word) and self._rng.random() < _LONGER_REPEAT:
            word += (symbol,) * (1 + len(word) // 4)
        if len(word) > MAX_COVERED:
            word = (symbol,) * self._rng.randint(MAX_COVERED + 1, _MAX_REPEAT) + self._suffix(state)
        return state, word

    def _recurrence(self) -> tuple[int, Word]:
        """The end of a recent counterexample, elsewhere: one fault often shows in many states."""
        age = int(self._rng.expovariate(_AGE_RATE)) % len(self._counterexamples)
        tail = self._counterexamples[-1 - age][-self._rng.randint(2, MAX_COVERED) :]
        return self._rng.randrange(len(self._successors)), tail

    def _walk(self) -> tuple[int, Word]:
        state, symbol, target = self._first_step()
        word = [symbol]
        for _ in range(2 + int(self._rng.expovariate(1))):
            word.append(self._weighted(self._later_steps[target]))
            target = self._successors[target][word[-1]]
        return state, (*word, *self._suffix(target))

    def _unrestricted(self) -> tuple[int, Word]:
        """No weights at all, for systems that are unlike the others."""
        state = self._rng.randrange(len(self._successors))
        length = 2 + int(self._rng.expovariate(_UNRESTRICTED_RATE))
        word = self._rng.choices(range(self._width), k=length)
        return state, (*word, *self._suffix(self._hypothesis.walk(word, state)))

    def _first_step(self) -> tuple[int, int, int]:
        state, symbol = divmod(self._weighted(self._first_steps), self._width)
        return state, symbol, self._successors[state][symbol]

    def _weighted(self, totals: list[float]) -> int:
        return bisect(totals, self._rng.random() * totals[-1], hi=len(totals) - 1)

    def _suffix(self, state: int) -> Word:
        """What tells this state from its nearest twins, or some other state from its own."""
        random = self._rng.random
        if random() < _OTHER_SUFFIX:
            return self._against_twins(int(random() * len(self._successors)))[0]
        own = self._against_twins(state)
        return own[int(random() * len(own))]

    def _against_twins(self, state: int) -> list[Word]:
        if state not in self._separators:
            machine, codes = self._hypothesis, self._hypothesis.codes
            likeness = (
                (self._reach == self._reach[state]).sum(axis=1) * (2 * self._width + 1)
                + (codes == codes[state]).sum(axis=1)
                + (machine.transitions == machine.transitions[state]).sum(axis=1) / 2
            )
            suffixes: list[Word] = []
            for twin in np.argsort(-likeness, kind="stable")[1 : 1 + _TWINS].tolist():
                if all(machine.trace(s, state) == machine.trace(s, twin) for s in suffixes):
                    symbols = self._rng.sample(range(self._width), self._width)
                    suffixes.append(separator(machine, state, twin, symbols))
            self._separators[state] = suffixes or [(self._rng.randrange(self._width),)]
        return self._separators[state]


def _weights(machine: Automaton) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How promising each transition is as a probe's first step, and as a later one."""
    targets, codes = machine.transitions.astype(np.int64), machine.codes
    loops = targets == np.arange(machine.size)[:, None]
    sinks = loops.all(axis=1)
    # The hundredth transition with the same error and target hides less than a unique one.
    looks = np.where(loops, -1, targets) * len(machine.values) + codes
    _, look, counts = np.unique(looks.ravel(), return_inverse=True, return_counts=True)
    rarity = counts[look].reshape(looks.shape) ** -_RARITY
    within, into = sinks[:, None], sinks[targets] & ~loops
    return (
        rarity * np.where(within, _WITHIN_SINK, np.where(into, _INTO_SINK, 1)),
        rarity * np.where(into, _NEXT_INTO_SINK, 1),
    )


def _behaviour_ahead(machine: Automaton) -> Integers:
    """States × n: entries are equal for states that no word of n + 1 inputs tells apart."""
    rounds = islice(refinements(machine.transitions, machine.codes), _LIKENESS_DEPTH)
    return np.column_stack([blocks for blocks, _ in rounds])
