"""An automaton as Graphviz DOT."""

from __future__ import annotations

import json
import textwrap
import zlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.automata.analysis import access_words, dead_states
from lstar.render.labels import SetLabels, output_label
from lstar.values import to_plain

_FONT = "Helvetica"
_LINE_WIDTH = 32  # characters; longer labels wrap
_MOST_LINES = 40
_DEEPEST_SIDEWAYS = 8  # a deeper automaton would be a ribbon, so it runs down the page


def drawn_edges(automaton: Automaton, show_dead: bool) -> dict[tuple[int, int], list[int]]:
    """The symbols of each arrow, once parallel transitions are merged."""
    hidden = set() if show_dead else dead_states(automaton) - {0}
    edges = defaultdict(list)
    for state, row in enumerate(automaton.successors):
        for symbol, target in enumerate(row):
            if target not in hidden:
                edges[state, target].append(symbol)
    return edges


def to_dot(automaton: Automaton, show_dead: bool = False, header: object = None) -> str:
    """With a `header`, attributes carry the exact symbols and outputs, so that it loads back."""
    import graphviz

    def exact(label: str, value: Callable[[], object]) -> dict[str, str]:
        # The checksum shows a reader that someone has edited the label.
        data = {"lstar": _packed([zlib.crc32(label.encode()), value()])} if header else {}
        return {"label": label} | data

    dead = dead_states(automaton)
    graph = graphviz.Digraph(
        graph_attr={"rankdir": _direction(automaton), "fontname": _FONT, "pad": "0.15"}
        | {"nodesep": "0.3", "ranksep": "0.3"}
        | ({"lstar": _packed(header)} if header else {}),
        node_attr={"shape": "circle", "style": "filled", "fillcolor": "#eef2f7"}
        | {"color": "#33415c", "fontname": _FONT, "fontsize": "12", "width": "0.4", "margin": "0"},
        edge_attr={"color": "#5c677d", "fontname": _FONT, "fontsize": "13", "arrowsize": "0.7"},
    )
    graph.node("__start0", label="", shape="none", style="invis", width="0", height="0")
    for state in range(automaton.size):
        look = _node_attributes(automaton, state, state in dead)
        if isinstance(automaton, Moore):
            look |= exact(look["label"], partial(to_plain, automaton.outputs[state]))
        if show_dead or state == 0 or state not in dead:
            graph.node(str(state), **look)
    graph.edge("__start0", "0")
    labels = SetLabels(automaton.alphabet)
    for (state, target), symbols in drawn_edges(automaton, show_dead).items():
        look = {"style": "dashed", "fontcolor": "#6c757d"} if target in dead else {}
        label = label_text(_edge_lines(automaton, state, symbols, labels))
        look |= exact(label, partial(_edge_data, automaton, state, symbols))
        graph.edge(str(state), str(target), **look)
    source: str = graph.source
    return source


def _packed(value: object) -> str:
    """JSON with no quote or backslash left in it, since DOT cannot carry every mix of those."""
    text = quote(json.dumps(value, separators=(",", ":")), safe="[]{},:")
    # Graphviz reads at most 16,384 characters at a stretch, and drops these line continuations.
    return "\\\n".join(text[start : start + 4000] for start in range(0, len(text), 4000))


def _edge_data(automaton: Automaton, state: int, symbols: list[int]) -> object:
    if isinstance(automaton, Mealy):
        return [[symbol, to_plain(automaton.outputs[state, symbol])] for symbol in symbols]
    return symbols


def label_text(lines: list[str]) -> Any:
    """Lines as a DOT label that Graphviz shows literally: no HTML, entities or escapes."""
    import graphviz

    wrapped = [part for line in lines for part in textwrap.wrap(line, _LINE_WIDTH)]
    if len(wrapped) > _MOST_LINES:
        wrapped[_MOST_LINES - 1 :] = [f"… {len(wrapped) - _MOST_LINES + 1} more lines"]
    literal = (line.replace("\\", "\\\\").replace("&", "&amp;") for line in wrapped)
    return graphviz.nohtml("\\n".join(f" {line} " for line in literal))


def _direction(automaton: Automaton) -> str:
    if automaton.size > 1000:
        return "TB"
    depth = max(map(len, access_words(automaton).values()))
    return "LR" if depth <= _DEEPEST_SIDEWAYS else "TB"


def _node_attributes(automaton: Automaton, state: int, dead: bool) -> dict[str, str]:
    if isinstance(automaton, Moore):
        label = label_text([f"{state} / {output_label(automaton.outputs[state])}"])
        return {"label": label, "shape": "box", "style": "filled,rounded", "margin": "0.05"}
    if isinstance(automaton, Dfa) and automaton.accepting[state]:
        return {"label": str(state), "shape": "doublecircle", "fillcolor": "#cdebd3"}
    return {"label": str(state)} | ({"style": "dashed"} if dead else {})


def _edge_lines(
    automaton: Automaton, state: int, symbols: list[int], labels: SetLabels
) -> list[str]:
    if not automaton.lag:
        return [labels(symbols)]
    by_output = defaultdict(list)
    for symbol in symbols:
        by_output[automaton.codes.item(state, symbol)].append(symbol)
    return [
        f"{labels(group)} / {output_label(automaton.values[code])}"
        for code, group in by_output.items()
    ]
