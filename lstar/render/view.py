"""Which part of an automaton a picture shows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral

from lstar.alphabet import brief
from lstar.automata import Automaton
from lstar.automata.analysis import dead_states
from lstar.errors import InputError
from lstar.render.labels import limit_labels

_NEAR_STATES, _NEAR_ARROWS = 24, 60


@dataclass(frozen=True)
class View:
    automaton: Automaton
    show_dead: bool = False
    only: Sequence[int] | None = None
    captions: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    """A text and a colour in place of a state's number."""
    footnotes: Sequence[str] = ()

    @classmethod
    def of(
        cls, model: Automaton, show_dead: bool = False, only: Sequence[int] | None = None
    ) -> View:
        """A model with limits on length is drawn without them, and they are written below."""
        return cls(model.core, show_dead, only, footnotes=limit_labels(model))

    @cached_property
    def dead(self) -> set[int]:
        return dead_states(self.automaton)

    @cached_property
    def hidden(self) -> set[int]:
        return set() if self.show_dead else self.dead - {0}

    @cached_property
    def states(self) -> list[int]:
        if self.only is not None:
            return sorted(self.only)
        return [state for state in range(self.automaton.size) if state not in self.hidden]

    @cached_property
    def arrows(self) -> dict[tuple[int, int], list[int]]:
        """The symbols of each arrow, once parallel transitions are merged."""
        shown, arrows = set(self.states), defaultdict(list)
        for state in self.states:
            for symbol, target in enumerate(self.automaton.successors[state]):
                if target in shown:
                    arrows[state, target].append(symbol)
        return arrows

    @cached_property
    def cut(self) -> set[int]:
        """The states with arrows to states that are left out, other than hidden dead ones."""
        known = self.hidden.union(self.states)
        return {s for s in self.states if not known.issuperset(self.automaton.successors[s])}


def neighbourhood(automaton: Automaton, centres: Iterable[int], show_dead: bool) -> list[int]:
    """The centres, then their nearest neighbours either way, while the picture stays readable."""
    chosen = list(dict.fromkeys(centres))
    if not chosen or not all(isinstance(s, Integral) and 0 <= s < automaton.size for s in chosen):
        raise InputError(f"name states from 0 to {automaton.size - 1:,}, not {brief(chosen)}")
    hidden, successors = View(automaton, show_dead).hidden, automaton.successors
    arrows = sum(len(set(successors[state]).intersection(chosen)) for state in chosen)
    for state in chosen:
        sources = (automaton.transitions == state).any(axis=1).nonzero()[0].tolist()
        for near in dict.fromkeys([*successors[state], *sources[:_NEAR_STATES]]):
            if near not in chosen and near not in hidden:
                arrows += len(set(successors[near]).intersection([near, *chosen]))
                arrows += sum(near in successors[other] for other in chosen)
                if len(chosen) >= _NEAR_STATES or arrows > _NEAR_ARROWS:
                    return chosen
                chosen.append(near)
    return chosen
