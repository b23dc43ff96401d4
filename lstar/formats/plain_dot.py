"""DOT as AALpy and LearnLib read it: one line for each state and each transition.

The graph's name gives the kind, and tells our reader that a label is one symbol, whatever it holds.
"""

from __future__ import annotations

import re
from collections.abc import Hashable

from lstar.core.alphabet import brief
from lstar.errors import FormatError
from lstar.formats.diagram import Arrow, Diagram
from lstar.formats.dot_graph import Graph
from lstar.models.finite import Automaton, Moore
from lstar.models.kinds import KINDS

_MAX_BYTES = 8000  # Graphviz reads 16,384 at a stretch, and a label has two texts
# Those readers take labels apart with patterns, and know no escapes.
_CONFUSING = re.compile(r'["\\]|^\s|\s$|^$|->|&#?\w+;|__start0|doublecircle|label=')


def to_plain_dot(automaton: Automaton) -> str:
    separators = "/" if automaton.lag else ""
    symbols = _texts(automaton.alphabet, separators)
    has_records = not (automaton.lag or automaton.is_acceptor)
    outputs = _texts(automaton.values, "|{}<>" if has_records else "")
    lines = [f"digraph plain_{automaton.key} {{"]
    for state, codes in enumerate(automaton.code_rows):
        if has_records:
            look = f'label="s{state}|{outputs[codes[0]]}", shape=record, style=rounded'
        else:
            accepts = automaton.is_acceptor and automaton.values[codes[0]]
            look = f'label="s{state}", shape={"doublecircle" if accepts else "circle"}'
        lines.append(f"s{state} [{look}];")
    for state, targets in enumerate(automaton.successors):
        for index, target in enumerate(targets):
            output = f"/{outputs[automaton.code_rows[state][index]]}" if automaton.lag else ""
            lines.append(f's{state} -> s{target} [label="{symbols[index]}{output}"];')
    return "\n".join(
        [*lines, '__start0 [label="", shape=none];', '__start0 -> s0 [label=""];', "}\n"]
    )


def _texts(values: tuple[Hashable, ...], separators: str) -> list[str]:
    texts = [str(value) for value in values]
    for text in texts:
        if (
            _CONFUSING.search(text)
            or not text.isprintable()
            or set(text) & set(separators)
            or len(text.encode()) > _MAX_BYTES
        ):
            raise FormatError(f"plain DOT cannot carry {brief(text)}; lstar's own dialect can")
    if len(set(texts)) < len(texts):
        raise FormatError("plain DOT would write two different values alike")
    return texts


def plain_kind(text: str) -> type[Automaton] | None:
    """The kind, if `to_plain_dot` wrote the text."""
    match = re.search(r"^\s*digraph plain_(\w+) \{", text, re.MULTILINE)
    kind = KINDS.get(match[1]) if match else None
    return kind if kind and issubclass(kind, Automaton) else None


def plain_diagram(graph: Graph, kind: type[Automaton], start: str | None) -> Diagram:
    def halves(look: dict[str, str], separator: str, name: str) -> list[str]:
        if separator not in look.get("label", ""):
            raise FormatError(f"{name} has no output in its label")
        return [half.strip() for half in look["label"].split(separator, 1)]

    diagram = Diagram(kind, graph.names, graph.starts(start))
    for state, name in graph.names.items():
        if kind is Moore:
            diagram.outputs[state] = halves(graph.nodes[state], "|", f"state {name}")[1]
        else:
            diagram.outputs[state] = graph.accepts(state)
    # Graphviz sorts edges by their ends, which would shuffle the alphabet.
    labels = dict.fromkeys(re.findall(r'-> \w+ \[label="(.*?)"', graph.text))
    place = {label: index for index, label in enumerate(labels)}
    for edge in sorted(graph.edges, key=lambda edge: place.get(edge.look.get("label"), len(place))):
        if not (label := edge.look.get("label")):
            raise FormatError(f"{graph.edge_name(edge)} has no label")
        symbol, *output = halves(edge.look, "/", graph.edge_name(edge)) if kind.lag else [label]
        diagram.arrows.append(Arrow(edge.source, symbol, edge.target, *output))
    return diagram
