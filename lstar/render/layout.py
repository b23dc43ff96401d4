"""SVG, PNG and PDF, laid out by the Graphviz that pygraphviz carries."""

from __future__ import annotations

import subprocess
import sys

from lstar.automata import Automaton
from lstar.errors import FormatError, TooLargeError
from lstar.render.dot import drawn_edges, to_dot

MOST_STATES = 500
MOST_ARROWS = 1000
MOST_SECONDS = 60

# Graphviz cannot be interrupted and writes font warnings straight to standard error, so it gets
# a process of its own.
_DRAW = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
graph.graph_attr.update(setting.split("=") for setting in sys.argv[2:])
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog="dot"))
"""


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
    try:
        return subprocess.run(
            [sys.executable, "-P", "-c", _DRAW, image_format, *settings],
            input=to_dot(automaton, show_dead).encode(),
            capture_output=True,
            timeout=seconds,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired:
        raise TooLargeError(f"Graphviz found no layout in {seconds:g} s; {advice}") from None
    except subprocess.CalledProcessError as error:
        cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise FormatError(f"Graphviz failed: {cause or error.returncode}") from None
