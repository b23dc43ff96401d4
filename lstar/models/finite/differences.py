"""A picture of the words on which two automata differ."""

from __future__ import annotations

from collections.abc import Hashable

from lstar.models.finite import Automaton, Dfa, Moore
from lstar.models.finite.combine import aligned, explore
from lstar.render.labels import output_label
from lstar.render.picture import Node, Picture

_ONLY_A, _ONLY_B, _UNLIKE = "#ffd3cf", "#cfe2ff", "#ffe9b0"


def difference_view(first: Automaton, second: Automaton) -> Picture:
    """Only the ways to a difference are drawn, and each ends in a box that says what it is."""
    machine = difference_map(first, second)
    captions = {}
    for state, outputs in enumerate(machine.outputs):
        if outputs and first.is_acceptor:
            captions[state] = ("only A", _ONLY_A) if outputs[0] else ("only B", _ONLY_B)
        elif outputs:
            captions[state] = ("A: {}, B: {}".format(*map(output_label, outputs)), _UNLIKE)
    differs = [state in captions for state in range(machine.size)]
    picture = Dfa(machine.alphabet, machine.transitions, differs).picture()
    for state, caption in (captions or {0: ("no difference", "#cdebd3")}).items():
        picture.nodes[state] = Node(*caption, is_dead=not captions)
    return picture


def difference_map(first: Automaton, second: Automaton) -> Moore:
    """A machine whose output is the pair of outputs where the two differ, and None elsewhere.

    Machines with outputs are followed only up to their first difference.
    """
    one, other = aligned(first, second)
    symbols = range(len(one.alphabet))

    def arrive(p: int, q: int, shown: tuple[Hashable, Hashable]) -> tuple[int, int, Hashable]:
        if shown[0] == shown[1]:
            return p, q, None
        return (p, q, shown) if one.is_acceptor else (-1, -1, shown)

    def successors(state: tuple[int, int, Hashable]) -> list[tuple[int, int, Hashable]]:
        p, q, _ = state
        if p < 0:
            return [(-1, -1, None)] * len(symbols)
        return [
            arrive(
                one.walk((a,), p),
                other.walk((a,), q),
                (one.predict((a,), p), other.predict((a,), q)),
            )
            for a in symbols
        ]

    start = arrive(0, 0, (None, None) if one.lag else (one.predict(()), other.predict(())))
    states, table = explore(start, successors)
    return Moore(one.alphabet, table, [shown for _, _, shown in states]).minimize()
