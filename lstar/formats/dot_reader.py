"""Read DOT: our own exactly, and that of LearnLib, AALpy and people by convention."""

from __future__ import annotations

import json
import re
import zlib
from functools import cache
from typing import Any
from urllib.parse import unquote

from lstar.core.alphabet import Alphabet, brief
from lstar.core.values import from_plain
from lstar.errors import FormatError, LstarError
from lstar.formats.diagram import EMPTY, Arrow, Diagram
from lstar.formats.dot_graph import Graph
from lstar.formats.dot_labels import (
    Label,
    listed_pairs,
    mealy_labels,
    shown_text,
    split_inputs,
    state_output,
)
from lstar.formats.json_model import read_header
from lstar.formats.plain_dot import plain_diagram, plain_kind
from lstar.models.finite import Automaton, Dfa, Mealy, Moore
from lstar.models.protocol import Model
from lstar.render.dot import checksum

_EMPTY_WORD = ("ε", "λ")
_CHANCE = re.compile(r".+:\s*(?:[01]|([01]?\.\d+|[\d.]+e-\d+))\s*")
_SAY_IF_SPLIT = "Say what is meant with split_labels=True or split_labels=False"


def from_dot(
    text: str,
    kind: type[Model] | None = None,
    split_labels: bool | None = None,
    start: str | None = None,
) -> Model:
    graph = Graph(text)
    if "lstar" in graph.attributes:
        try:
            return _own_model(graph, json.loads(unquote(graph.attributes["lstar"])), start)
        except LstarError:
            raise
        except (TypeError, LookupError, RecursionError, ValueError):
            raise FormatError("its lstar attributes are damaged") from None
    if declared := plain_kind(text):
        return plain_diagram(graph, declared, start).build()
    if kind is not None and not issubclass(kind, Automaton):
        raise FormatError(f"a {kind.name} is read only from DOT that lstar wrote")
    reader = _Conventions(graph, start)
    kind = kind or reader.kind()
    diagram = reader.diagram(kind, split_labels)
    if split_labels is None and diagram.conflict():
        whole = reader.diagram(kind, split_labels=False)
        if not whole.conflict():
            if kind is Dfa:
                raise FormatError(
                    f"if its commas separate inputs, {diagram.conflict()}. {_SAY_IF_SPLIT}"
                )
            diagram = whole
    return diagram.build()


class _Conventions:
    """Reads a file that has nothing but its labels and shapes to say what it is."""

    def __init__(self, graph: Graph, start: str | None) -> None:
        self._graph, self._start = graph, start
        self._edge_labels = [*map(graph.edge_label, graph.edges)]
        self._labels = dict.fromkeys(self._edge_labels)
        self._pairs = mealy_labels(self._labels)
        self._captions = {state: graph.state_label(state) for state in graph.names}
        for edge, label in zip(graph.edges, self._edge_labels, strict=True):
            if not label.text:
                raise FormatError(f"{graph.edge_name(edge)} has no label")

    def kind(self) -> type[Automaton]:
        accepting = any(map(self._graph.accepts, self._graph.names))
        bare = [label for label in self._labels if label not in self._pairs]
        is_mealy = bool(self._pairs) and not bare
        if not accepting:
            self._refuse_chances()
        if all(state_output(caption) is not None for caption in self._captions.values()):
            has_records = any(caption.is_record for caption in self._captions.values())
            if not is_mealy and (has_records or not accepting):
                return Moore
            other = "its edges do too" if is_mealy else "some are accepting"
            doubt = f"its states seem to have outputs, and {other}"
        elif is_mealy:
            if not accepting:
                return Mealy
            doubt = "it has accepting states, and its edges seem to have outputs"
        elif self._pairs and not accepting:
            one, none = brief(next(iter(self._pairs)).text), brief(bare[0].text)
            doubt = f"the label {one} has an output, and {none} has none"
        elif accepting or self._is_numbered() or self._is_sketch():
            return Dfa
        else:
            doubt = "no state is accepting, so the labels of its states may be outputs"
        raise FormatError(
            f"{doubt}. Say what it is with kind=lstar.Dfa, kind=lstar.Moore or kind=lstar.Mealy"
        )

    def _refuse_chances(self) -> None:
        chances = [_CHANCE.fullmatch(label.text) for label in self._labels]
        if not (all(chances) and any(match and match[1] for match in chances)):
            return
        moves = [
            (edge.source, label.text.partition("/")[0])
            for edge, label in zip(self._graph.edges, self._edge_labels, strict=True)
        ]
        advice = "With kind= they are read as mere text"
        if len(set(moves)) < len(moves):
            advice = "Even as text they leave a choice of moves, so no kind= holds it"
        raise FormatError(
            f"its edges have probabilities, as in {brief(self._edge_labels[0].text)}, and "
            f"lstar's machines have none. {advice}"
        )

    def _is_numbered(self) -> bool:
        """Whether each state shows only its own name, such as s3, which cannot be an output."""
        return all(
            re.fullmatch(r"[sqSQ]_?\d+", name) and self._captions[state].text in ("", name)
            for state, name in self._graph.names.items()
        )

    def _is_sketch(self) -> bool:
        """A drawing of named states: no start is marked, and transitions are missing."""
        graph = self._graph
        captions = [caption for caption in self._captions.values() if caption.text]
        is_partial = len(graph.edges) < len(graph.names) * len(self._labels)
        return is_partial and not graph.marked_starts and len(set(captions)) == len(captions)

    def diagram(self, kind: type[Automaton], split_labels: bool | None) -> Diagram:
        graph = self._graph
        diagram = Diagram(kind, graph.names, graph.starts(self._start))
        if kind is Dfa:
            diagram.outputs.update((state, graph.accepts(state)) for state in graph.names)
        elif kind is Moore:
            diagram.outputs.update(self._state_outputs())

        @cache
        def meaning(label: Label) -> list[tuple[Any, str | None]]:
            pairs = (
                self._transitions(label, split_labels)
                if kind is Mealy
                else [(line, None) for line in label.lines]
            )
            return [
                (EMPTY if kind is Dfa and symbol in _EMPTY_WORD else symbol, output)
                for inputs, output in pairs
                for symbol in ([inputs] if split_labels is False else split_inputs(inputs))
            ]

        for edge, label in zip(graph.edges, self._edge_labels, strict=True):
            if not (transitions := meaning(label)):
                wanted = 'label of the form "input / output"' if kind is Mealy else "label"
                raise FormatError(f"{graph.edge_name(edge)} has no {wanted}")
            diagram.arrows += [Arrow(edge.source, s, edge.target, out) for s, out in transitions]
        return diagram

    def _transitions(self, label: Label, split_labels: bool | None) -> list[tuple[str, str]]:
        pairs = self._pairs.get(label, [])
        listed = [each for pair in pairs for each in listed_pairs(*pair)]
        if listed != pairs and split_labels is None:
            raise FormatError(
                f"{brief(label.text)} may be one transition or several. {_SAY_IF_SPLIT}"
            )
        return listed if split_labels else pairs

    def _state_outputs(self) -> dict[int, str | None]:
        """If no label has a name and an output, all that a state shows is its output."""
        names, captions = self._graph.names, self._captions
        if not any(caption.text for caption in captions.values()):
            captions = {state: Label(name) for state, name in names.items()}
        outputs = {state: state_output(caption) for state, caption in captions.items()}
        if set(outputs.values()) == {None} and not self._is_numbered():
            outputs = {state: shown_text(caption) or None for state, caption in captions.items()}
        if missing := [state for state, output in outputs.items() if output is None]:
            raise FormatError(f"state {names[missing[0]]} has no output in its label")
        return outputs


def _own_model(graph: Graph, header: Any, start: str | None) -> Model:
    kind, alphabet = read_header(header)
    if start is not None and "limits" in header:
        raise FormatError("its limits on length go with its own start")
    if issubclass(kind, Automaton):
        header |= _own_diagram(graph, kind, alphabet, start).build().to_data()
    elif header["drawing"] != checksum(graph.labels()):
        raise FormatError("its drawing was edited after lstar wrote it; edit the JSON instead")
    return kind.from_data(alphabet, header)


def _own_diagram(
    graph: Graph, kind: type[Automaton], alphabet: Alphabet, start: str | None
) -> Diagram:
    """Labels are for reading, and may be merged or cut short. The `lstar` attributes are exact."""

    def data(look: dict[str, str], name: str) -> Any:
        crc, value = json.loads(unquote(look.get("lstar", "[null, null]")))
        if crc != zlib.crc32(look.get("label", "").encode()):
            raise FormatError(
                f"{name} was edited after lstar wrote it. To have the file read by its labels, "
                "delete the graph's lstar attribute"
            )
        return value

    diagram = Diagram(kind, graph.names, graph.starts(start), alphabet=alphabet)
    for state, name in graph.names.items():
        if kind is Moore:
            diagram.outputs[state] = from_plain(data(graph.nodes[state], f"state {name}"))
        elif kind is Dfa:
            diagram.outputs[state] = graph.accepts(state)
    for edge in graph.edges:
        source, target, look = edge
        for item in data(look, graph.edge_name(edge)):
            symbol, output = item if kind is Mealy else (item, None)
            diagram.arrows.append(Arrow(source, alphabet[symbol], target, from_plain(output)))
    return diagram
