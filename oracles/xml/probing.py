"""What the validator says of one place, short of a whole content model: text and attributes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from lstar.schema.datatypes import STRING
from lstar.schema.lexical import fit
from lstar.schema.model import Attribute, ElementType
from lstar.schema.names import BLANKS, XSI, expanded, namespace_of, qualified
from oracles.xml.places import Place
from oracles.xml.trees import Node
from oracles.xml.validator import Validator

_JUNK = "any text"
_UNKNOWN_NAME = "an-element-of-no-known-name"
_EXACT_NUMBERS = {"integer", "decimal"}
_OUTSIDE = {
    "boolean": ["2", "yes", "True"],
    "integer": ["X1", "0.5", "{}.0", "{}.5"],
    "decimal": ["X1", "1e3", "{}e0"],
    "double": ["X1", "{}X"],
    "date": ["2001-02-03T04:05:06", "{}T04:05:06"],
    "dateTime": ["2001-02-03"],
    "time": ["04:05"],
}
"""Values just outside each datatype, some made from a valid one. None of them may be valid."""


def probed(place: Place, seen: ElementType, validator: Validator) -> ElementType:
    """A type without content yet. `seen` is what the documents show for the name, anywhere."""
    node, valid, stock = place.node, validator.accepts_one, place.stock
    kind = ElementType(node.name, nillable=seen.nillable)
    present = {expanded(name): text for name, text in node.attributes.items()}
    for name, (usual, _) in seen.attributes.items():
        # Without a value in stock, only a DOCTYPE has supplied it.
        parsed, text = stock.attributes[node.name].get(name, (None, ""))
        if parsed is None or namespace_of(name) == XSI:
            kind.attributes[name] = Attribute(STRING, False)
        elif name in present or valid(place.with_attribute(parsed, text)):
            required = name in present and not valid(place.with_attribute(parsed, None))
            values = [present.get(name, text), *stock.values[node.name, name]]
            datatype = _datatype(values, usual, partial(place.with_attribute, parsed), validator)
            kind.attributes[name] = Attribute(datatype, required)

    # In the element's own namespace, and before its children too: else they are not free.
    stranger = Node(qualified(namespace_of(node.name), _UNKNOWN_NAME))
    kind.wildcard = valid(place.with_parts(stranger, *node.children, stranger))
    if node.text.strip(BLANKS) and not node.children:
        values = [node.text, *stock.values[node.text_kind]]
        kind.text = _datatype(values, seen.text, place.with_parts, validator)
    elif node.text.strip(BLANKS) or valid(place.with_parts(_JUNK, *node.children)):
        kind.text = STRING
    return kind


def _datatype(
    values: list[str], usual: str | None, document: Callable[[str], bytes], validator: Validator
) -> str:
    """The first value is valid here. The others, and the `usual` type, are from anywhere."""

    def valid(text: str) -> bool:
        return validator.accepts_one(document(text))

    value = values[0].strip(BLANKS)
    for datatype, outside in _OUTSIDE.items():
        if not fit(datatype, [value]):
            continue
        others = [_JUNK, "", *(each.format(value) for each in outside), *values]
        if any(valid(text) for text in others if not fit(datatype, [text])):
            continue
        is_usual = usual == datatype or {usual, datatype} <= _EXACT_NUMBERS
        if is_usual or _takes_other_forms(datatype, value, valid):
            return datatype
    return STRING


def _takes_other_forms(datatype: str, value: str, valid: Callable[[str], bool]) -> bool:
    """A list of codes that happens to hold `1` takes no other way to write it."""
    if datatype == "boolean":
        return all(map(valid, ("true", "false", "1", "0")))
    if datatype in _EXACT_NUMBERS:
        sign, digits = "-" * value.startswith("-"), value.lstrip("+-")
        return valid(f"{sign or '+'}0{digits}") or valid(f"{sign}0{digits}")
    if datatype == "double":
        return valid(value.swapcase() if "e" in value.lower() else f"{value}e0")
    return True
