"""RELAX NG, in its XML syntax. It can say all that a `Schema` holds, but for some names."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from lstar.schema.content import EMPTY, Content
from lstar.schema.datatypes import STRING
from lstar.schema.lexical import is_schema_name
from lstar.schema.markup import child, name_note, serialised, type_names, unread_note, unused
from lstar.schema.model import ElementType, Schema
from lstar.schema.names import XSI, local_part, namespace_of

_GROUPS = {"sequence": "group", "choice": "choice", "all": "interleave"}
_REPEATS = (None, "optional", "oneOrMore", "zeroOrMore")


def to_rng(schema: Schema) -> tuple[bytes, list[str]]:
    """The file, and what had to be widened."""
    usual = namespace_of(next(iter(schema.roots)))
    grammar = Element(
        "grammar",
        {"ns": usual} if usual else {},
        xmlns="http://relaxng.org/ns/structure/1.0",
        datatypeLibrary="http://www.w3.org/2001/XMLSchema-datatypes",
    )
    labels, widened = type_names(schema), []
    anything = unused("anything", labels.values())
    start = child(grammar, "start")
    start = child(start, "choice") if len(schema.roots) > 1 else start
    for kind in schema.roots.values():
        child(start, "ref", name=labels[kind])
    for label, kind in schema.types.items():
        node = child(child(grammar, "define", name=labels[kind]), "element")
        namespace = namespace_of(kind.name)
        if _can_name(kind.name):
            node.set("name", local_part(kind.name))
            node.attrib |= {} if namespace == usual else {"ns": namespace}
        else:
            child(node, "nsName", ns=namespace)
        _attributes(node, kind)
        _body(child(node, "optional") if kind.nillable else node, kind, labels, anything)
        widened += [unread_note(label)] * kind.has_unread
        widened += [
            name_note(label, local_part(name), "RELAX NG", "others are allowed in its place")
            for name in (kind.name, *kind.attributes)
            if not _can_name(name)
        ]
    if any(kind.is_open for kind in labels):
        node = child(child(grammar, "define", name=anything), "element")
        child(node, "anyName")
        ways = child(child(node, "zeroOrMore"), "choice")
        child(child(ways, "attribute"), "anyName")
        child(ways, "text")
        child(ways, "ref", name=anything)
    return serialised(grammar), widened


def _can_name(name: str) -> bool:
    return is_schema_name(local_part(name))


def _attributes(node: Element, kind: ElementType) -> None:
    named = [name for name in kind.attributes if _can_name(name)]
    for name in named:
        datatype, required = kind.attributes[name]
        parent = node if required and namespace_of(name) != XSI else child(node, "optional")
        ns = namespace_of(name) or None
        _value(child(parent, "attribute", name=local_part(name), ns=ns), datatype)
    if len(named) < len(kind.attributes):
        others = child(child(child(node, "zeroOrMore"), "attribute"), "anyName")
        others = child(others, "except") if named else others
        for name in named:
            child(others, "name", ns=namespace_of(name)).text = local_part(name)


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

    if kind.content == EMPTY and not kind.is_open:
        _value(node, kind.text) if kind.text else child(node, "empty")
        return
    node = child(node, "mixed") if kind.text else node
    if kind.is_open:
        child(child(node, "zeroOrMore"), "ref", name=anything)
    else:  # the parts of an interleave may not overlap, as a name and a wildcard would
        add(node, kind.content if all(map(_can_name, kind.children)) else kind.in_order)
