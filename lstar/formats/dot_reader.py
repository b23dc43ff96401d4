"""Read DOT: our own exactly, and that of LearnLib, AALpy and people by convention."""

from __future__ import annotations

import json
import zlib
from functools import cache
from typing import Any
from urllib.parse import unquote

from lstar.alphabet import brief
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.errors import FormatError, LstarError
from lstar.formats.diagram import EMPTY, Arrow, Diagram
from lstar.formats.dot_labels import as_transitions, label_lines, split_inputs, state_output
from lstar.formats.json_model import read_header
from lstar.render.graphviz_process import run_graphviz
from lstar.values import from_plain

_MOST_SECONDS = 120
_MARKER_SHAPES = ("none", "point", "plaintext", "plain")
_EMPTY_WORD = ("ε", "λ")


def from_dot(
    text: str, kind: type[Automaton] | None = None, split_labels: bool | None = None
) -> Automaton:
    graph = _Graph(text)
    if "lstar" in graph.attributes:
        try:
            return _own_diagram(graph).build()
        except LstarError:
            raise
        except (TypeError, LookupError, RecursionError, ValueError):
            raise FormatError("its lstar attributes are damaged") from None
    kind = kind or _infer_kind(graph)
    diagram = _foreign_diagram(graph, kind, split_labels is not False)
    if split_labels is None and diagram.conflict():
        whole = _foreign_diagram(graph, kind, split_labels=False)
        if not whole.conflict():
            if kind is Dfa:
                raise FormatError(
                    f"if its commas separate inputs, {diagram.conflict()}. Say what is meant with "
                    "split_labels=True or False (--split-labels or --no-split-labels)"
                )
            diagram = whole
    return diagram.build()


class _Graph:
    """The states and transitions of a DOT graph, with the start markers taken out."""

    def __init__(self, text: str) -> None:
        parsed = json.loads(run_graphviz(text, ["description"], _MOST_SECONDS))
        if not parsed["directed"]:
            raise FormatError("it is an undirected graph; an automaton is a digraph")
        self._text = text
        self.attributes: dict[str, str] = parsed["attributes"]
        self.nodes: list[dict[str, str]] = parsed["nodes"]
        edges = [
            (target, source, look) if look.get("dir") == "back" else (source, target, look)
            for source, target, look in parsed["edges"]
            if "label" in look
            or "invis" not in look.get("style", "")  # those only steer the layout
        ]
        entered = {target for _, target, _ in edges}
        labelled = {
            source
            for source, _, look in edges
            if look.get("label", "").strip().lower() not in ("", "start")
        }
        markers = {
            index
            for index, (name, node) in enumerate(zip(parsed["names"], self.nodes, strict=True))
            if index not in entered
            and (
                name.startswith("__start")
                or "invis" in node.get("style", "")
                or (index not in labelled and node.get("shape") in _MARKER_SHAPES)
                or (index not in labelled and name.lower() in ("start", "init", "initial"))
            )
        }
        self.names = {i: name for i, name in enumerate(parsed["names"]) if i not in markers}
        if not self.names:
            raise FormatError("it has no states")
        self.edges: list[tuple[int, int, dict[str, str]]] = [
            e for e in edges if e[0] not in markers
        ]
        red = [state for state in self.names if self.nodes[state].get("color") == "red"]
        self.starts: list[int] = (
            list(dict.fromkeys(target for source, target, _ in edges if source in markers))
            or [
                state for state in self.names if self.nodes[state].get("root", "").lower() == "true"
            ]
            or (red if len(red) == 1 else [next(iter(self.names))])
        )
        self.lines = cache(self._lines)

    def _lines(self, label: str) -> tuple[list[str], bool]:
        # The parser does not say which labels were HTML, but only those stand in angle brackets.
        is_html = "<" in label and f"<{label}>" in self._text
        return label_lines(label, is_html), is_html

    def accepts(self, state: int) -> bool:
        node = self.nodes[state]
        return node.get("shape", "").startswith("double") or node.get("peripheries") == "2"

    def output(self, state: int) -> str | None:
        node = self.nodes[state]
        lines, _ = self.lines(node.get("label", ""))
        return state_output(lines, "record" in node.get("shape", "") or "|" in "".join(lines))

    def edge_name(self, source: int, target: int) -> str:
        return f"the edge {self.names[source]} -> {self.names[target]}"


def _infer_kind(graph: _Graph) -> type[Automaton]:
    labels = dict.fromkeys(look.get("label", "") for _, _, look in graph.edges)
    with_output = [label for label in labels if as_transitions(*graph.lines(label))]
    accepting = any(map(graph.accepts, graph.names))
    if all(graph.output(state) is not None for state in graph.names):
        if len(with_output) < len(labels):
            return Moore
        doubt = "both its states and its edges seem to have outputs"
    elif not with_output or (accepting and len(with_output) < len(labels)):
        return Dfa
    elif len(with_output) < len(labels):
        other = next(label for label in labels if label not in with_output)
        doubt = f"the label {brief(with_output[0])} has an output, and {brief(other)} has none"
    elif accepting:
        doubt = "it has accepting states, and its edges seem to have outputs"
    else:
        return Mealy
    raise FormatError(f"{doubt}. Say what it is with kind= (--kind dfa, moore or mealy)")


def _foreign_diagram(graph: _Graph, kind: type[Automaton], split_labels: bool) -> Diagram:
    diagram = Diagram(kind, graph.names, graph.starts)
    for state, name in graph.names.items():
        if kind is Dfa:
            diagram.outputs[state] = graph.accepts(state)
        elif kind is Moore:
            if (output := graph.output(state)) is None:
                raise FormatError(f"state {name} has no output in its label")
            diagram.outputs[state] = output

    @cache
    def meaning(label: str) -> list[tuple[Any, str | None]]:
        lines, is_html = graph.lines(label)
        pairs = as_transitions(lines, is_html) if kind is Mealy else [(x, None) for x in lines]
        return [
            (EMPTY if kind is Dfa and symbol in _EMPTY_WORD else symbol, output)
            for inputs, output in pairs or ()
            for symbol in (split_inputs(inputs) if split_labels else [inputs])
        ]

    for source, target, look in graph.edges:
        if not (transitions := meaning(look.get("label", ""))):
            wanted = 'label of the form "input / output"' if kind is Mealy else "label"
            raise FormatError(f"{graph.edge_name(source, target)} has no {wanted}")
        diagram.arrows += [Arrow(source, symbol, target, output) for symbol, output in transitions]
    return diagram


def _own_diagram(graph: _Graph) -> Diagram:
    """Labels are for reading, and may be merged or cut short. The `lstar` attributes are exact."""

    def data(look: dict[str, str], name: str) -> Any:
        checksum, value = json.loads(unquote(look.get("lstar", "[null, null]")))
        if checksum != zlib.crc32(look.get("label", "").encode()):
            raise FormatError(
                f"{name} was edited after lstar wrote it. To have the file read by its labels, "
                "delete the graph's lstar attribute"
            )
        return value

    kind, alphabet = read_header(json.loads(unquote(graph.attributes["lstar"])))
    diagram = Diagram(kind, graph.names, graph.starts, alphabet=alphabet)
    for state, name in graph.names.items():
        if kind is Moore:
            diagram.outputs[state] = from_plain(data(graph.nodes[state], f"state {name}"))
        elif kind is Dfa:
            diagram.outputs[state] = graph.accepts(state)
    for source, target, look in graph.edges:
        for item in data(look, graph.edge_name(source, target)):
            symbol, output = item if kind is Mealy else (item, None)
            diagram.arrows.append(Arrow(source, alphabet[symbol], target, from_plain(output)))
    return diagram
