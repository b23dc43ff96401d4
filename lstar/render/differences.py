"""A picture of the words on which two automata differ."""

from __future__ import annotations

from lstar.automata import Automaton, Dfa
from lstar.automata.combine import difference_map
from lstar.render.labels import output_label
from lstar.render.view import View

_ONLY_A, _ONLY_B, _UNLIKE = "#ffd3cf", "#cfe2ff", "#ffe9b0"


def difference_view(first: Automaton, second: Automaton) -> View:
    """Only the ways to a difference are drawn, and each ends in a box that says what it is."""
    machine = difference_map(first, second)
    captions = {}
    for state, outputs in enumerate(machine.outputs):
        if outputs and isinstance(first, Dfa):
            captions[state] = ("only A", _ONLY_A) if outputs[0] else ("only B", _ONLY_B)
        elif outputs:
            captions[state] = ("A: {}, B: {}".format(*map(output_label, outputs)), _UNLIKE)
    differs = [state in captions for state in range(machine.size)]
    captions = captions or {0: ("no difference", "#cdebd3")}
    return View(Dfa(machine.alphabet, machine.transitions, differs), captions=captions)
