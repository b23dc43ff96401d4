"""Decide between answers that disagree, by a lead that grows with the noise measured so far."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypeAlias

Ballot: TypeAlias = Sequence[Hashable]
"""The outputs of one call: one for each step of a system, or the single answer of a function."""

_TOLERATED = 1e-5  # the chance that a wrong output wins
_MOST_RAISE = 4  # times the votes that the user asked for
_BALLOTS_PER_VOTE = 12
HOPELESS = 0.4


class Votes:
    """An output wins once it has come `lead` times more often than any other.

    If a share p of the outputs is wrong, a wrong one wins with a chance of (p / (1 − p)) ** lead.
    """

    def __init__(self, asked: int) -> None:
        self.asked = self.lead = asked
        self.noise = 0.0
        """The share of wrong outputs, overall or for the output that suffers most."""
        self._cast: Counter[Hashable] = Counter()
        self._against: Counter[Hashable] = Counter()

    @property
    def too_noisy(self) -> bool:
        return self.noise >= HOPELESS or self.lead > _MOST_RAISE * self.asked

    def exhausted(self, ballots: Sequence[Ballot], extra: int) -> bool:
        return len(ballots) >= _BALLOTS_PER_VOTE * (self.lead + extra)

    def winners(self, ballots: Sequence[Ballot], extra: int) -> tuple[Hashable, ...]:
        """The winner of each step, up to the first in which none has a lead of `lead + extra`."""
        lead, winners = self.lead + extra, []
        for outputs in zip(*ballots, strict=True) if len(ballots) >= lead else ():
            winner = outputs[0]
            if outputs.count(winner) < len(outputs):
                (winner, most), (_, next_most) = Counter(outputs).most_common(2)
                if most - next_most < lead:
                    break
            winners.append(winner)
        return tuple(winners)

    def measure(self, ballots: Sequence[Ballot], winners: Ballot) -> None:
        """Learn the noise from a finished vote."""
        self._cast.update([*winners] * len(ballots))
        outvoted = [
            winner
            for ballot in ballots
            if ballot != winners
            for output, winner in zip(ballot, winners, strict=True)
            if output != winner
        ]
        if not outvoted:
            return
        self._against.update(outvoted)
        self.noise = max(
            _least_share(self._against.total(), self._cast.total()),
            *(_least_share(against, self._cast[w]) for w, against in self._against.items()),
        )
        if self.noise:
            share = min(self.noise, HOPELESS)
            needed = math.ceil(math.log(_TOLERATED) / math.log(share / (1 - share)))
            self.lead = max(self.asked, needed)


def _least_share(count: int, total: int) -> float:
    """Less one standard deviation and one, so that a stray answer or two raise nothing."""
    return max(0.0, count - math.sqrt(count) - 1) / total
