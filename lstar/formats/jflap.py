"""JFLAP's .jff files: finite automata, Moore and Mealy machines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from lstar.core.alphabet import brief
from lstar.errors import FormatError
from lstar.formats.diagram import EMPTY, Arrow, Diagram
from lstar.models.finite import Automaton, Dfa, Mealy, Moore
from lstar.models.finite.analysis import depths

_TYPES: dict[str, type[Automaton]] = {"fa": Dfa, "moore": Moore, "mealy": Mealy}
"""JFLAP's names for the kinds that it shares with us."""
_RANGE = re.compile(r"\s*\[(.)-(.)\]\s*", re.DOTALL)
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class _NoDoctype(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise FormatError("it has a DOCTYPE, which JFLAP never writes")


def from_jflap(data: bytes, split_labels: bool | None = None) -> Automaton:
    try:
        root = ElementTree.fromstring(data.lstrip(), ElementTree.XMLParser(target=_NoDoctype()))
    except (ElementTree.ParseError, LookupError) as error:
        raise FormatError(f"it is not valid XML: {error}") from None
    except ValueError as error:  # also an encoding that expat cannot read
        raise FormatError(str(error)) from None
    if (name := root.findtext("type", "").strip()) not in _TYPES:
        raise FormatError(f"its JFLAP type is {brief(name)}, not {', '.join(_TYPES)}")
    diagram, number = Diagram(_TYPES[name], {}, []), {}
    for index, state in enumerate(root.iter("state")):
        if (identifier := state.get("id", "").strip()) in number:
            raise FormatError(f"two states have the id {brief(identifier)}")
        number[identifier], diagram.names[index] = index, state.get("name", identifier)
        if state.find("initial") is not None:
            diagram.starts.append(index)
        accepts = state.find("final") is not None
        diagram.outputs[index] = accepts if diagram.kind is Dfa else state.findtext("output", "")
    if not diagram.starts:
        raise FormatError("it has no initial state")
    between: dict[tuple[int, str], int] = {}
    for transition in root.iter("transition"):
        ends = [transition.findtext(tag, "").strip() for tag in ("from", "to")]
        if unknown := [end for end in ends if end not in number]:
            raise FormatError(f"a transition names the state {brief(unknown[0])}, which is missing")
        output = transition.findtext("transout", "") if diagram.kind is Mealy else None
        for text in _readings(transition.findtext("read", ""), split_labels):
            _add(diagram, Arrow(number[ends[0]], text, number[ends[1]], output), between)
    return diagram.build()


def _readings(text: str, split_labels: bool | None) -> list[str]:
    parts = [part.strip() for part in text.split(",")]
    if len(parts) == 1 or not all(parts) or split_labels is False or _RANGE.fullmatch(text):
        parts = [text]
    elif split_labels is None:
        raise FormatError(
            f"JFLAP reads {brief(text)} as one string, but its author may have meant a choice. Say "
            "which with split_labels=True or split_labels=False"
        )
    return [reading for part in parts for reading in _in_range(part)]


def _in_range(text: str) -> list[str]:
    if (ends := _RANGE.fullmatch(text)) and ends[1] <= ends[2]:
        return [chr(point) for point in range(ord(ends[1]), ord(ends[2]) + 1)]
    if "[" in text and text != "[":
        raise FormatError(
            f"JFLAP takes a label with [ for one range such as [a-z], which {brief(text)} is not"
        )
    return [text]


def _add(diagram: Diagram, arrow: Arrow, between: dict[tuple[int, str], int]) -> None:
    """A longer label is read character by character, with empty outputs before the last."""
    source, text, target, output = arrow
    for character in text[:-1]:
        state = between.setdefault((source, character), len(diagram.names))
        diagram.names[state] = f"{diagram.names[arrow.source]}·{character}"
        diagram.outputs[state] = ""
        diagram.arrows.append(Arrow(source, character, state, ""))
        source = state
    diagram.arrows.append(Arrow(source, text[-1:] or EMPTY, target, output))


def to_jflap(automaton: Automaton) -> bytes:
    if not automaton.alphabet.is_characters:
        raise FormatError("JFLAP reads words by characters, so each symbol must be one character")
    if len(set(map(str, automaton.values))) < len(automaton.values):
        raise FormatError("JFLAP keeps outputs as text, and would write two different ones alike")
    # In a finite automaton JFLAP takes any [ for the start of a range, so it is written as one.
    labels = ["[[-[]" if s == "[" and automaton.is_acceptor else s for s in automaton.alphabet]
    root = Element("structure")
    SubElement(root, "type").text = next(n for n, k in _TYPES.items() if isinstance(automaton, k))
    body = SubElement(root, "automaton")
    for state, (column, row) in enumerate(_places(automaton)):
        element = SubElement(body, "state", id=str(state), name=f"q{state}")
        _fill(element, x=80.0 + 160 * column, y=80.0 + 110 * row)
        if state == 0:
            SubElement(element, "initial")
        if automaton.is_acceptor:
            if automaton.predict((), state):
                SubElement(element, "final")
        elif not automaton.lag:
            _fill(element, output=automaton.predict((), state))
    for state, targets in enumerate(automaton.successors):
        for symbol, target in enumerate(targets):
            element = SubElement(body, "transition")
            _fill(element, **{"from": state}, to=target, read=labels[symbol])
            if not automaton.is_acceptor:
                _fill(element, transout=automaton.predict((symbol,), state))
    ElementTree.indent(root, "\t")
    data: bytes = ElementTree.tostring(root, "UTF-8", xml_declaration=True)
    return data + b"\n"


def _fill(parent: Element, **children: object) -> None:
    for tag, value in children.items():
        if _NOT_IN_XML.search(text := str(value)):
            raise FormatError(f"XML cannot hold {brief(text)}")
        SubElement(parent, tag).text = text


def _places(automaton: Automaton) -> list[tuple[int, int]]:
    """A column for each distance from the start."""
    depth = depths(automaton)
    rows: dict[int, Iterator[int]] = defaultdict(count)
    return [(column := depth.get(state, 0), next(rows[column])) for state in range(automaton.size)]
