"""RELAX NG, in its XML syntax. It can say all that a `Schema` holds."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from lstar.schema.content import EMPTY, Content
from lstar.schema.datatypes import STRING
from lstar.schema.markup import child, serialised
from lstar.schema.model import ElementType, Schema
from lstar.schema.names import XSI, local_part, namespace_of

_GROUPS = {"sequence": "group", "choice": "choice", "all": "interleave"}
_REPEATS = (None, "optional", "oneOrMore", "zeroOrMore")


def to_rng(schema: Schema) -> bytes:
    usual = namespace_of(next(iter(schema.roots)))
    grammar = Element(
        "grammar",
        {"ns": usual} if usual else {},
        xmlns="http://relaxng.org/ns/structure/1.0",
        datatypeLibrary="http://www.w3.org/2001/XMLSchema-datatypes",
    )
    labels = {kind: label for label, kind in schema.types.items()}
    anything = "anything"
    while anything in schema.types:
        anything += "_"
    start = child(grammar, "start")
    start = child(start, "choice") if len(schema.roots) > 1 else start
    for kind in schema.roots.values():
        child(start, "ref", name=labels[kind])
    for kind, label in labels.items():
        namespace = namespace_of(kind.name)
        node = child(
            child(grammar, "define", name=label),
            "element",
            name=local_part(kind.name),
            ns=None if namespace == usual else namespace,
        )
        for name, (datatype, required) in kind.attributes.items():
            is_needed = required and namespace_of(name) != XSI
            parent = node if is_needed else child(node, "optional")
            ns = namespace_of(name) or None
            _value(child(parent, "attribute", name=local_part(name), ns=ns), datatype)
        _body(child(node, "optional") if kind.nillable else node, kind, labels, anything)
    if any(kind.wildcard for kind in labels):
        node = child(child(grammar, "define", name=anything), "element")
        child(node, "anyName")
        ways = child(child(node, "zeroOrMore"), "choice")
        child(child(ways, "attribute"), "anyName")
        child(ways, "text")
        child(ways, "ref", name=anything)
    return serialised(grammar)


def _value(parent: Element, datatype: str) -> None:
    child(parent, "text") if datatype == STRING else child(parent, "data", type=datatype)


def _body(node: Element, kind: ElementType, labels: dict[ElementType, str], anything: str) -> None:
    def add(parent: Element, content: Content) -> None:
        if repeat := _REPEATS[content.optional + 2 * content.repeated]:
            parent = child(parent, repeat)
        if content.name:
            child(parent, "ref", name=labels[kind.children[content.name]])
            return
        if content.shape != "sequence" or parent.tag == "choice":
            parent = child(parent, _GROUPS[content.shape])
        for part in content.parts:
            add(parent, part)

    if kind.content == EMPTY and not kind.wildcard:
        _value(node, kind.text) if kind.text else child(node, "empty")
        return
    node = child(node, "mixed") if kind.text else node
    if kind.wildcard:
        child(child(node, "zeroOrMore"), "ref", name=anything)
    else:
        add(node, kind.content)
