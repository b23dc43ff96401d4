"""SVG, PNG and PDF, laid out by the Graphviz that pygraphviz carries."""

from __future__ import annotations

from lstar.automata import Automaton
from lstar.errors import TooLargeError
from lstar.render.dot import drawn_edges, to_dot
from lstar.render.graphviz_process import run_graphviz

MOST_STATES = 500
MOST_ARROWS = 1000
MOST_SECONDS = 60


def draw(
    image_format: str, automaton: Automaton, show_dead: bool = False, seconds: float = MOST_SECONDS
) -> bytes:
    advice = "save it as .json or .dot instead"
    if automaton.size > MOST_STATES:
        raise TooLargeError(
            f"{automaton.size:,} states are too many to draw (the limit is {MOST_STATES}); {advice}"
        )
    if (arrows := len(drawn_edges(automaton, show_dead))) > MOST_ARROWS:
        raise TooLargeError(
            f"{arrows:,} arrows are too many to draw (the limit is {MOST_ARROWS:,}); {advice}"
        )
    settings = ["dpi=144", "size=50,50"] if image_format == "png" else []
    if arrows > 100:
        settings += ["nslimit=2", "mclimit=0.3"]  # a rougher layout, many times sooner
    return run_graphviz(to_dot(automaton, show_dead), [image_format, *settings], seconds)
