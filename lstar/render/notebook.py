"""Display in notebooks."""

from __future__ import annotations

from lstar.automata import Automaton
from lstar.errors import TooLargeError
from lstar.render.layout import draw


def inline_svg(automaton: Automaton) -> str | None:
    """The picture, or None for an automaton so large that its `repr` serves better."""
    try:
        svg = draw("svg", automaton, seconds=10).decode()
    except TooLargeError:
        return None
    return svg[svg.index("<svg") :]
