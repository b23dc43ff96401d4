"""What the validator says of one place, short of a whole content model: text and attributes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from lstar.schema.datatypes import STRING
from lstar.schema.model import Attribute, ElementType
from lstar.schema.names import BLANKS, SEPARATOR, XSI, expanded, namespace_of
from oracles.schemas.places import Place
from oracles.schemas.trees import Node
from oracles.schemas.validator import Validator

_JUNK = "any text"
_UNKNOWN_NAME = "an-element-of-no-known-name"
_OTHERS = {
    "boolean": ["1", ""],
    "integer": ["X1", "0.5", ""],
    "decimal": ["X1", "1e3", ""],
    "date": ["2001-02-03T04:05:06", ""],
    "dateTime": ["2001-02-03", ""],
}
"""Values just outside each datatype. If the validator takes one, the datatype is wrong."""


def probed(place: Place, seen: ElementType, validator: Validator) -> ElementType:
    """A type without content yet. `seen` is what the documents show for the name, anywhere."""
    node, valid = place.node, validator.accepts_one
    kind = ElementType(node.name, nillable=seen.nillable)
    present = {expanded(name) for name in node.attributes}
    for name, (datatype, _) in seen.attributes.items():
        # Without a value in stock, only a DOCTYPE has supplied it.
        parsed, text = place.stock.attributes[node.name].get(name, (None, None))
        if parsed is None or namespace_of(name) == XSI:
            kind.attributes[name] = Attribute(STRING, False)
        elif name in present or valid(place.with_attribute(parsed, text)):
            required = name in present and not valid(place.with_attribute(parsed, None))
            datatype = _checked(datatype, partial(place.with_attribute, parsed), validator)
            kind.attributes[name] = Attribute(datatype, required)

    # In the element's own namespace, and before its children too: else they are not free.
    stranger = Node(f"{namespace_of(node.name)}{SEPARATOR}{_UNKNOWN_NAME}".lstrip(SEPARATOR))
    kind.wildcard = valid(place.with_parts(stranger, *node.children, stranger))
    if node.text.strip(BLANKS) or valid(place.with_parts(_JUNK, *node.children)):
        datatype = STRING if node.children else seen.text or STRING
        kind.text = _checked(datatype, place.with_parts, validator)
    return kind


def _checked(datatype: str, document: Callable[[str], bytes], validator: Validator) -> str:
    others = [] if datatype == STRING else [_JUNK, *_OTHERS[datatype]]
    return STRING if any(validator.accepts_one(document(text)) for text in others) else datatype
