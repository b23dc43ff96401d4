"""Which part of an automaton a picture shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

from lstar.core.alphabet import brief
from lstar.core.values import to_plain
from lstar.errors import InputError
from lstar.models.finite.analysis import dead_states, depths
from lstar.models.finite.table import Table
from lstar.render.labels import SetLabels, output_label
from lstar.render.picture import Link, Node, Picture

_NEAR_STATES, _NEAR_ARROWS = 24, 60  # about a screenful
_MAX_SIDEWAYS_DEPTH = 8  # a deeper automaton would be a ribbon, so it runs down the page


@dataclass(frozen=True)
class View:
    automaton: Table
    show_dead: bool = False
    only: Sequence[int] | None = None

    def picture(self, exact: bool = False) -> Picture:
        """If `exact`, with the outputs and symbols that its labels stand for."""
        machine, labels = self.automaton, SetLabels(self.automaton.alphabet)
        depth = depths(machine)
        order = {state: place for place, state in enumerate(depth)}
        links = []
        for (source, target), symbols in self.arrows.items():
            lines, data = self._label(source, symbols, labels)
            leads_back = order.get(target, target) < order.get(source, source)
            links.append(
                Link(source, target, lines, leads_back, (to_plain(data),) if exact else ())
            )
        is_deep = self.only is None and max(depth.values()) > _MAX_SIDEWAYS_DEPTH
        return Picture({state: self._node(state, exact) for state in self.states}, links, is_deep)

    def _node(self, state: int, exact: bool) -> Node:
        machine, is_cut = self.automaton, state in self.cut
        if machine.lag:
            return Node(is_cut=is_cut)
        output = machine.predict((), state)
        if machine.is_acceptor:
            return Node(is_accepting=bool(output), is_dead=state in self.dead, is_cut=is_cut)
        caption = f"{state}{'…' * is_cut} / {output_label(output)}"
        return Node(caption, data=(to_plain(output),) if exact else ())

    def _label(self, state: int, symbols: list[int], labels: SetLabels) -> tuple[list[str], object]:
        """An arrow's lines, and what they stand for."""
        if not self.automaton.lag:
            return [labels(symbols)], tuple(symbols)
        codes, values = self.automaton.code_rows[state], self.automaton.values
        by_code = defaultdict(list)
        for symbol in symbols:
            by_code[codes[symbol]].append(symbol)
        lines = [f"{labels(group)} / {output_label(values[c])}" for c, group in by_code.items()]
        return lines, tuple((symbol, values[codes[symbol]]) for symbol in symbols)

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


def neighbourhood(automaton: Table, centres: Iterable[int], show_dead: bool) -> list[int]:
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
