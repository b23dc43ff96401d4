"""Document type definitions: written from a schema, and read for their content models."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any
from xml.parsers import expat

from lstar.errors import FormatError, TooLargeError
from lstar.formats.files import read_bytes
from lstar.schema import parsing
from lstar.schema.content import EMPTY, Content, any_of, choice, element, occurring, sequence
from lstar.schema.markup import unordered_note
from lstar.schema.model import ElementType, Schema
from lstar.schema.names import local_part

_MOST_PERMUTED = 3
_DEEPEST = 128


def dtd_contents(schema: Schema) -> tuple[dict[str, Content], list[str]]:
    """The children that each element may have in the DTD, and what had to be widened."""
    uses = Counter(kind.name for kind in schema.types.values())
    widened = [
        f"{local_part(name)}: a DTD has one type for a name, so its {count} are joined"
        for name, count in uses.items()
        if count > 1
    ]
    widened += [
        f"{label}: a DTD has no wildcard, so only declared names are allowed"
        for label, kind in schema.types.items()
        if kind.wildcard
    ]
    contents = {}
    for name, kind in schema.by_name.items():
        content = any_of(schema.by_name) if kind.wildcard else kind.content
        if kind.text and content != any_of(content.names):
            content = any_of(content.names)
            widened.append(f"{name}: a DTD cannot order mixed content")
        elif content.shape == "all":
            content = _permuted(content) or kind.in_order
            if content == kind.in_order:
                widened.append(unordered_note(name, content, "a DTD"))
        if kind.widened:
            widened.append(f"{name}: {kind.widened}")
        contents[name] = content
    return contents, widened


def _permuted(content: Content) -> Content | None:
    if len(content.parts) > _MOST_PERMUTED:
        return None
    from lstar.schema.deterministic import express

    found = express(content.automaton())
    return None if found.widened else found.content


def to_dtd(schema: Schema) -> tuple[bytes, list[str]]:
    contents, widened = dtd_contents(schema)
    lines = []
    for name, kind in schema.by_name.items():
        lines.append(f"<!ELEMENT {name} {_model(kind, contents[name])}>")
        for key, (_, required) in kind.attributes.items():
            # The specification of xml:id allows no other type.
            declared = (
                f"{'ID' if key == 'xml:id' else 'CDATA'} #{'REQUIRED' if required else 'IMPLIED'}"
            )
            lines.append(f"<!ATTLIST {name} {key} {declared}>")
    return "".join(line + "\n" for line in lines).encode(), widened


def _model(kind: ElementType, content: Content) -> str:
    if kind.wildcard:
        return "ANY"
    if kind.text:
        return f"({' | '.join(['#PCDATA', *content.names])}){'*' if content.names else ''}"
    if content == EMPTY:
        return "EMPTY"
    return f"({content.text()})" if content.name else content.text()


def read_dtd(path: Path) -> dict[str, Content]:
    """Text and attributes are left out. The DTD must be whole: no other file is opened."""
    models: dict[str, Any] = {}
    data = read_bytes(path)
    outer = expat.ParserCreate()
    outer.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)

    def refuse(_: object, __: object, system: str | None, ___: object) -> int:
        raise FormatError(f"it includes {system}, and nothing external is loaded; paste that in")

    def read_subset(*_: object) -> int:
        inner = outer.ExternalEntityParserCreate(None)
        inner.ExternalEntityRefHandler = refuse
        with parsing.located(inner, path):
            inner.Parse(data, True)
        return 1

    outer.ElementDeclHandler = models.setdefault
    outer.EntityDeclHandler = parsing.entity_counter()
    outer.ExternalEntityRefHandler = read_subset
    # A document as long as the DTD, since expat weighs what entities add against the document.
    outer.Parse(b" " * len(data) + b'<!DOCTYPE _ SYSTEM ""><_/>', True)
    if not models:
        raise FormatError(f"{path} declares no elements")

    def content(model: Any, depth: int) -> Content:
        shape, mark, name, parts = model
        if depth > _DEEPEST:
            raise TooLargeError(f"{path} nests groups more than {_DEEPEST} deep")
        if shape == expat.model.XML_CTYPE_ANY:
            return any_of(models)
        group = sequence if shape == expat.model.XML_CTYPE_SEQ else choice
        inner = element(name) if name else group(*(content(part, depth + 1) for part in parts))
        optional = mark in (expat.model.XML_CQUANT_OPT, expat.model.XML_CQUANT_REP)
        repeated = mark in (expat.model.XML_CQUANT_PLUS, expat.model.XML_CQUANT_REP)
        return occurring(inner, optional, repeated)

    return {name: content(model, 0) for name, model in models.items()}
