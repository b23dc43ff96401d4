"""Adaptive distinguishing sequences, read off an observation tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from lstar.core.alphabet import Word
from lstar.core.observations import UNKNOWN, ObservationTree

_MAX_SCORED = 24  # candidates; a sample of this size ranks the inputs well enough
_LOOKAHEAD = 400  # nodes visited after the first split is known
_DISCOUNT = 0.9  # a split that takes one more input is worth this much
_REPLAN_GROWTH = 1.1  # plans are kept until the tree has grown by this factor


@dataclass(slots=True)
class _Choice:
    """One input, for candidates that have shown the same outputs so far."""

    symbol: int
    pairs_split: int
    outcomes: list[_Situation]


@dataclass(slots=True)
class _Situation:
    places: list[int]
    choices: list[_Choice] = field(default_factory=list)
    best: _Choice | None = None
    worth: float = 0


class Distinguisher:
    def __init__(self, tree: ObservationTree, look_ahead: bool) -> None:
        """Looking ahead pays where going on with a query is cheaper than starting another."""
        self._lookahead = _LOOKAHEAD if look_ahead else 0
        self._tree = tree
        self._plans: dict[tuple[int, ...], Word] = {}
        self._planned_at = 0

    def run(self, node: int, candidates: list[int], ask: Callable[[Word], int]) -> None:
        """Run an adaptive distinguishing sequence for the candidates, starting at `node`.

        The candidates are pairwise apart, so at least one of them ends up apart from the node.
        """
        children, codes = self._tree.children, self._tree.codes
        word, places = self._tree.word(node), candidates
        while len(places) > 1 and (inputs := self._next_inputs(places)):
            ask(word := word + inputs)
            for symbol in inputs:
                node = children[node][symbol]
                code = codes[node]
                places = [child for place in places if (child := children[place].get(symbol))]
                if code != UNKNOWN:
                    places = [place for place in places if codes[place] in (code, UNKNOWN)]

    def _next_inputs(self, places: list[int]) -> Word:
        # An old plan is still right, since the tree only grows, but a better one may have appeared.
        if len(self._tree.codes) > _REPLAN_GROWTH * self._planned_at:
            self._plans.clear()
            self._planned_at = len(self._tree.codes)
        sample = tuple(places[:: 1 + len(places) // (_MAX_SCORED + 1)])
        if not self._plans.get(sample):  # where no split was known, one may be now
            self._plans[sample] = self._plan(list(sample))
        return self._plans[sample]

    def _plan(self, places: list[int]) -> Word:
        """The inputs up to the first split, in the sequence that splits the most pairs."""
        situations = [_Situation(places)]
        allowance, any_split = self._lookahead, False
        for situation in situations:
            situation.choices = self._choices(situation.places)
            for choice in situation.choices:
                situations += choice.outcomes
                any_split = any_split or choice.pairs_split > 0
            if any_split and (allowance := allowance - len(situation.places)) <= 0:
                break
        for situation in reversed(situations):
            for choice in situation.choices:
                later = [outcome.worth for outcome in choice.outcomes if outcome.best]
                worth = choice.pairs_split + _DISCOUNT * sum(later)
                if (choice.pairs_split or later) and (
                    not situation.best or worth > situation.worth
                ):
                    situation.best, situation.worth = choice, worth
        inputs, best = [], situations[0].best
        while best:
            inputs.append(best.symbol)
            best = None if best.pairs_split else best.outcomes[0].best
        return tuple(inputs)

    def _choices(self, places: list[int]) -> list[_Choice]:
        children, codes = self._tree.children, self._tree.codes
        by_symbol = defaultdict(list)
        for place in places:
            for symbol, child in children[place].items():
                by_symbol[symbol].append(child)
        choices = []
        for symbol, reached in by_symbol.items():
            if len(reached) < 2:
                continue
            by_output = defaultdict(list)
            for child in reached:
                by_output[codes[child]].append(child)
            known = len(reached) - len(by_output.pop(UNKNOWN, ()))
            groups = list(by_output.values()) if len(by_output) > 1 else [reached]
            split = sum(len(group) * (known - len(group)) for group in by_output.values())
            choices.append(_Choice(symbol, split, [_Situation(g) for g in groups if len(g) > 1]))
        return choices
