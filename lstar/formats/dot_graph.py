"""A DOT graph as states, transitions and a start."""

from __future__ import annotations

import json
import re
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from lstar.core.alphabet import brief
from lstar.errors import FormatError
from lstar.formats.dot_labels import Label, with_names
from lstar.render.graphviz_process import run_graphviz

_MAX_SECONDS = 120
_MARKER_SHAPES = ("none", "point", "plaintext", "plain")
_START_NAMES = ("start", "init", "initial")
_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|^#[^\n]*|("(?:\\.|[^"\\])*"|->|[\w.]+)', re.S | re.M)


class Edge(NamedTuple):
    source: int
    target: int
    look: dict[str, str]


class Graph:
    """The start markers are taken out."""

    def __init__(self, text: str) -> None:
        parsed = _parse(text)
        self.text = text
        self._is_html = cache(lambda label: "<" in label and f"<{label}>" in text)
        self.attributes: dict[str, str] = parsed["attributes"]
        self.nodes: list[dict[str, str]] = parsed["nodes"]
        edges = [
            Edge(target, source, look) if look.get("dir") == "back" else Edge(source, target, look)
            for source, target, look in parsed["edges"]
            if "label" in look or "invis" not in look.get("style", "")  # or it steers the layout
        ]
        markers = self._markers(parsed["names"], edges)
        self.names = {i: name for i, name in enumerate(parsed["names"]) if i not in markers}
        if not self.names:
            raise FormatError("it has no states")
        self.edges = [edge for edge in edges if edge.source not in markers]
        red = [state for state in self.names if self.nodes[state].get("color") == "red"]
        self.marked_starts: list[int] = (
            list(dict.fromkeys(target for source, target, _ in edges if source in markers))
            or [s for s in self.names if self.nodes[s].get("root", "").lower() == "true"]
            or (red if len(red) == 1 else [])
        )

    def _markers(self, names: list[str], edges: list[Edge]) -> set[int]:
        entered = {edge.target for edge in edges}
        labelled = {
            source
            for source, _, look in edges
            if look.get("label", "").strip().lower() not in ("", "start")
        }
        return {
            index
            for index, (name, node) in enumerate(zip(names, self.nodes, strict=True))
            if index not in entered
            and (
                name.startswith("__start")
                or "invis" in node.get("style", "")
                or (index not in labelled and node.get("shape") in _MARKER_SHAPES)
                or (index not in labelled and name.lower() in _START_NAMES)
            )
        }

    def starts(self, given: str | None = None) -> list[int]:
        """Those marked; or else the one given, or the one that every clue points to."""
        if self.marked_starts:
            return self.marked_starts
        number = {name: state for state, name in self.names.items()}
        if given is not None and given not in number:
            raise FormatError(f"it has no state {brief(given)} to start in")
        clues = self._start_clues(number) if given is None else {number[given]}
        if len(clues) > 1:
            names = " or ".join(self.names[state] for state in sorted(clues)[:3])
            raise FormatError(f"it marks no start, which might be {names}. Name it with start=")
        return [*clues]

    def _start_clues(self, number: dict[str, int]) -> set[int]:
        moves = [edge for edge in self.edges if edge.source != edge.target]
        left = {edge.source for edge in moves}
        tokens = (match[1] for match in _TOKEN.finditer(self.text) if match[1])
        tail = next((name for name, after in pairwise(tokens) if after == "->"), "").strip('"')
        clues = left - {edge.target for edge in moves}
        clues |= {s for name, s in number.items() if name.lower() in (*_START_NAMES, "q0", "s0")}
        clues |= {number[tail]} if tail in number else set()
        # Accepting states are often declared first, to give them their shape.
        first = next(iter(self.names))
        return clues | {first} if first in left or not (clues and self.accepts(first)) else clues

    def accepts(self, state: int) -> bool:
        node = self.nodes[state]
        return node.get("shape", "").startswith("double") or node.get("peripheries") == "2"

    def state_label(self, state: int) -> Label:
        node = self.nodes[state]
        label = self._label(node, N=self.names[state])
        return label._replace(is_record="record" in node.get("shape", "") and not label.is_html)

    def edge_label(self, edge: Edge) -> Label:
        tail, head = self.names[edge.source], self.names[edge.target]
        return self._label(edge.look, T=tail, H=head, E=f"{tail}->{head}")

    def _label(self, look: dict[str, str], **names: str) -> Label:
        text = look.get("label", "")
        # The parser does not say which labels were HTML, but only those stand in angle brackets.
        return Label(with_names(text, names), self._is_html(text))

    def labels(self) -> list[tuple[str, str]]:
        """Each label as it is written, after the name of its node or the names of its ends."""
        names = self.names
        nodes = [(name, self.nodes[state].get("label", "")) for state, name in names.items()]
        return nodes + [(f"{names[s]} {names[t]}", at.get("label", "")) for s, t, at in self.edges]

    def edge_name(self, edge: Edge) -> str:
        return f"the edge {self.names[edge.source]} -> {self.names[edge.target]}"


def _parse(text: str) -> Any:
    parsed = json.loads(run_graphviz(text, ["description"], _MAX_SECONDS))
    if not parsed["directed"]:
        raise FormatError("it is an undirected graph; an automaton is a digraph")
    first = next(match for match in _TOKEN.finditer(text) if match[1])
    if first[1].lower() == "strict":
        whole = _parse(text[first.end() :])
        if _labelled_edges(whole) - _labelled_edges(parsed):
            raise FormatError('it has parallel edges, which "strict" drops; delete that word')
    return parsed


def _labelled_edges(parsed: Any) -> set[tuple[int, int, str]]:
    return {(a, b, look["label"]) for a, b, look in parsed["edges"] if "label" in look}
