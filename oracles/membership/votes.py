"""Decide between answers that disagree, by a lead that grows with the noise measured so far."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NoReturn, TypeAlias

from lstar.core.alphabet import Word, brief
from lstar.errors import InputError
from oracles.targets.base import Heard, Target

Ballot: TypeAlias = Sequence[Hashable]
"""The outputs of one call: one for each step of a system, or the single answer of a function."""

_TOLERATED = 1e-5  # the chance that a wrong output wins
_MAX_RAISE = 4  # times the votes that the user asked for
_BALLOTS_PER_VOTE = 12  # a vote that takes longer is given up
_HOPELESS = 0.4  # a share of wrong outputs so near a half that no lead is affordable
RECOUNT = 2  # more votes, for an answer in dispute


class Votes:
    """Asks a target, within its budget, until an output has come `lead` times more than any other.

    If a share p of the outputs is wrong, a wrong one wins with a chance of (p / (1 − p)) ** lead.
    """

    def __init__(self, target: Target, asked: int) -> None:
        if not (isinstance(asked, int) and asked >= 1):
            raise InputError(f"votes must be a whole number from 1, not {brief(asked)}")
        self.target = target
        self.asked = self.lead = asked
        self._noise = 0.0
        """The share of wrong outputs, overall or for the output that suffers most."""
        self._cast: Counter[Hashable] = Counter()
        self._against: Counter[Hashable] = Counter()

    def poll(
        self, words: Sequence[Word], decided: Heard, extra: int = 0, afresh: bool = False
    ) -> None:
        """Ask each word until each of its outputs has a winner, by `extra` more than usual."""
        if not words:
            return
        target = self.target
        target.budget.allow_calls(len(words) * (self.asked + extra))
        if self.asked == 1:
            target.call(words, decided, afresh)
            return
        undecided: dict[Word, list[Ballot]] = {word: [] for word in words}

        def count(word: Word, answer: Any) -> None:
            (ballots := undecided[word]).append(answer if target.is_stepwise else (answer,))
            if len(winners := self._winners(ballots, extra)) == len(ballots[0]):
                self._measure(ballots, winners)
                del undecided[word]
                decided(word, self._answer(winners))

        while undecided:
            target.budget.allow_calls(len(undecided))
            target.call(list(undecided), count, afresh)
            afresh = False
            for word, ballots in undecided.items():
                if self._too_noisy or len(ballots) >= _BALLOTS_PER_VOTE * (self.lead + extra):
                    self._fail_if_split(word, ballots, self._winners(ballots, extra))

    def check(self, words: Sequence[Word], extra: int = 0) -> dict[Word, Hashable]:
        """Ask words again. The calls count as checks."""
        answers: dict[Word, Hashable] = {}
        budget = self.target.budget
        before = budget.calls
        try:
            self.poll(words, answers.__setitem__, extra, afresh=True)
        finally:
            budget.checks += budget.calls - before
        return {word: answers[word] for word in words}

    def give_up(self, word: Word, first: Hashable, second: Hashable) -> NoReturn:
        """Report two answers to one word, and how many votes would have settled it."""
        outvoted = f"{self._noise:.0%} of its answers are outvoted"
        if self._noise >= _HOPELESS:
            advice = f"about {outvoted}, too many for any number of votes"
        elif self._too_noisy:
            advice = f"at least {outvoted}, which takes votes={self.lead}"
        else:
            advice = f"if it is flaky, ask for agreeing answers with votes={self.lead + RECOUNT}"
        raise self.target.contradiction(word, first, second, advice)

    @property
    def _too_noisy(self) -> bool:
        return self._noise >= _HOPELESS or self.lead > _MAX_RAISE * self.asked

    def _answer(self, outputs: tuple[Hashable, ...]) -> Hashable:
        return outputs if self.target.is_stepwise else outputs[0]

    def _fail_if_split(self, word: Word, ballots: list[Ballot], winners: Ballot) -> None:
        """`winners` are those of the steps before the first that is undecided."""
        if len(winners) < len(ballots[0]):
            tally = Counter(ballot[len(winners)] for ballot in ballots).most_common(2)
            if len(tally) == 2:
                first, second = (self._answer((*winners, output)) for output, _ in tally)
                self.give_up(word, first, second)

    def _winners(self, ballots: Sequence[Ballot], extra: int) -> tuple[Hashable, ...]:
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

    def _measure(self, ballots: Sequence[Ballot], winners: Ballot) -> None:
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
        self._noise = max(
            _least_share(self._against.total(), self._cast.total()),
            *(_least_share(against, self._cast[w]) for w, against in self._against.items()),
        )
        if self._noise:
            share = min(self._noise, _HOPELESS)
            needed = math.ceil(math.log(_TOLERATED) / math.log(share / (1 - share)))
            self.lead = max(self.asked, needed)


def _least_share(count: int, total: int) -> float:
    """The rate, with the count lowered by its deviation and by one to ignore stray answers."""
    return max(0.0, count - math.sqrt(count) - 1) / total
