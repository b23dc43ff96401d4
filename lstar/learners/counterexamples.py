"""Counterexample analysis (Rivest and Schapire 1993), shared by all learners."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from lstar.core.alphabet import Word
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle


class Fault(NamedTuple):
    """A wrong transition: `suffix` tells access(state)·symbol from the state it leads to."""

    state: int
    symbol: int
    suffix: Word


def first_error(oracle: MembershipOracle, hypothesis: Automaton, word: Word) -> Word | None:
    """The word up to the first output that the hypothesis gets wrong, or None if it gets none."""
    return cut_at_difference(word, oracle.traces([word])[0], hypothesis.trace(word))


def cut_at_difference(
    word: Word, trace: Sequence[Hashable], other: Sequence[Hashable]
) -> Word | None:
    for index, (one, another) in enumerate(zip(trace, other, strict=True)):
        if one != another:
            return word[: len(word) - len(trace) + index + 1]
    return None


def find_flip(low: int, high: int, like_low: Callable[[int], bool]) -> int:
    """An i with `like_low(i)` but not `like_low(i + 1)`, given that of `low` and `high`.

    The predicate need not be monotone: bisection finds some adjacent flip all the same.
    """
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if like_low(middle) else (low, middle)
    return low


def find_fault(
    oracle: MembershipOracle,
    access: Callable[[int], Word],
    word: Word,
    states: Sequence[int],
    predicted: Hashable,
) -> Fault:
    """Locate a wrong transition in about log₂(length) queries.

    The hypothesis takes `word` through `states` and wrongly gives `predicted`. Replace the first i
    symbols by the access word of the state that they reach. For i = 0 the target contradicts the
    hypothesis. When only an own suffix is left it agrees, since that is where the hypothesis got
    its output. Somewhere between, one step changes the answer. `states` may end early, in a state
    that gives `predicted` whatever follows.
    """

    def still_wrong(i: int) -> bool:
        return oracle.ask([access(states[i]) + word[i:]])[0] != predicted

    # Gallop back from the end: faults are mostly near it, and short suffixes are cheap to ask.
    high, stride = min(len(word) - oracle.kind.lag, len(states) - 1), 1
    while (low := max(high - stride, 0)) and not still_wrong(low):
        high, stride = low, 2 * stride
    i = find_flip(low, high, still_wrong)
    return Fault(states[i], word[i], word[i + 1 :])
