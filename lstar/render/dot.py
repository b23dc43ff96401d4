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
from lstar.automata.analysis import depths
from lstar.render.labels import SetLabels, output_label
from lstar.render.view import View
from lstar.values import to_plain

_FONT = "Helvetica"
_LINE_WIDTH = 32  # characters; longer labels wrap
_FOOTNOTE_WIDTH = 70
_MOST_LINES = 40
_TANGLE = 30  # arrows that lead back
_DEEPEST_SIDEWAYS = 8  # a deeper automaton would be a ribbon, so it runs down the page


def to_dot(view: View, header: object = None) -> str:
    """With a `header`, attributes carry the exact symbols and outputs, so that it loads back."""
    import graphviz

    def exact(label: str, value: Callable[[], object]) -> dict[str, str]:
        # The checksum shows a reader that someone has edited the label.
        data = {"lstar": _packed([zlib.crc32(label.encode()), value()])} if header else {}
        return {"label": label} | data

    automaton, dead = view.automaton, view.dead
    graph = graphviz.Digraph(
        graph_attr={"rankdir": _direction(view), "fontname": _FONT, "pad": "0.15"}
        | {"nodesep": "0.3", "ranksep": "0.3"}
        | ({"label": label_text([*view.footnotes], _FOOTNOTE_WIDTH)} if view.footnotes else {})
        | ({"lstar": _packed(header)} if header else {}),
        node_attr={"shape": "circle", "style": "filled", "fillcolor": "#eef2f7"}
        | {"color": "#33415c", "fontname": _FONT, "fontsize": "12", "width": "0.4", "margin": "0"},
        edge_attr={"color": "#5c677d", "fontname": _FONT, "fontsize": "13", "arrowsize": "0.7"},
    )
    if 0 in view.states:
        graph.node("__start0", label="", shape="none", style="invis", width="0", height="0")
    for state in view.states:
        look = _node_attributes(view, state)
        if isinstance(automaton, Moore):
            look |= exact(look["label"], partial(to_plain, automaton.outputs[state]))
        graph.node(str(state), **look)
    if 0 in view.states:
        graph.edge("__start0", "0")
    labels = SetLabels(automaton.alphabet)
    turned = set() if header else _turned_arrows(view)
    for (state, target), symbols in view.arrows.items():
        look = {"style": "dashed", "fontcolor": "#6c757d"} if target in dead else {}
        label = label_text(_edge_lines(automaton, state, symbols, labels))
        look |= exact(label, partial(_edge_data, automaton, state, symbols))
        if not header:
            look["id"] = f"arrow-{state}-{target}"
        if (state, target) in turned:
            graph.edge(str(target), str(state), dir="back", **look)
        else:
            graph.edge(str(state), str(target), **look)
    source: str = graph.source
    return source


def _turned_arrows(view: View) -> set[tuple[int, int]]:
    """In a tangle, the arrows that lead back. Left to find them itself, Graphviz takes minutes."""
    if len(view.arrows) <= _TANGLE:
        return set()
    order = {state: place for place, state in enumerate(depths(view.automaton))}
    back = {(s, t) for s, t in view.arrows if order.get(t, t) < order.get(s, s)}
    return back if len(back) > _TANGLE else set()


def _packed(value: object) -> str:
    """JSON with no quote or backslash left in it, since DOT cannot carry every mix of those."""
    text = quote(json.dumps(value, separators=(",", ":")), safe="[]{},:")
    # Graphviz reads at most 16,384 characters at a stretch, and drops these line continuations.
    return "\\\n".join(text[start : start + 4000] for start in range(0, len(text), 4000))


def _edge_data(automaton: Automaton, state: int, symbols: list[int]) -> object:
    if isinstance(automaton, Mealy):
        return [[symbol, to_plain(automaton.outputs[state, symbol])] for symbol in symbols]
    return symbols


def label_text(lines: list[str], width: int = _LINE_WIDTH) -> Any:
    """Lines as a DOT label that Graphviz shows literally: no HTML, entities or escapes."""
    import graphviz

    # Bullets show where one transition ends and the next begins, once lines wrap.
    bullet = "• " if len(lines) > 1 and max(map(len, lines)) > width else ""
    wrapped = [part for line in lines for part in textwrap.wrap(bullet + line, width)]
    if len(wrapped) > _MOST_LINES:
        wrapped[_MOST_LINES - 1 :] = [f"… {len(wrapped) - _MOST_LINES + 1} more lines"]
    literal = (line.replace("\\", "\\\\").replace("&", "&amp;") for line in wrapped)
    return graphviz.nohtml("\\n".join(f" {line} " for line in literal))


def _direction(view: View) -> str:
    is_deep = view.only is None and max(depths(view.automaton).values()) > _DEEPEST_SIDEWAYS
    return "TB" if is_deep else "LR"


def _node_attributes(view: View, state: int) -> dict[str, str]:
    automaton, name = view.automaton, f"{state}…" if state in view.cut else str(state)
    box = {"shape": "box", "style": "filled,rounded", "margin": "0.05"}
    if state in view.captions:
        text, colour = view.captions[state]
        return box | {"label": label_text([text]), "fillcolor": colour}
    if isinstance(automaton, Moore):
        return box | {"label": label_text([f"{name} / {output_label(automaton.outputs[state])}"])}
    if isinstance(automaton, Dfa) and automaton.accepting[state]:
        return {"label": name, "shape": "doublecircle", "fillcolor": "#cdebd3"}
    return {"label": name} | ({"style": "dashed"} if state in view.dead else {})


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
