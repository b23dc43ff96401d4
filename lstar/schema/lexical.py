"""Whether every validator takes some values for one of XSD's own datatypes."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from lxml import etree  # type: ignore[import-untyped]

from lstar.schema.names import BLANKS, XSD

MAX_DIGITS = 18  # all that XSD makes a validator support

_ANY_TEXT = ("string", "normalizedString", "token", "anySimpleType")
_BY_CONTEXT = ("ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NOTATION")
_PADDED = ("boolean", "integer", "decimal")  # libxml2 refuses blanks around some of the others
_TOO_LONG = re.compile(rf"(?:[0-9]\.?){{{MAX_DIGITS + 1}}}").search


def fit(datatype: str, values: Collection[str]) -> bool:
    if datatype in _ANY_TEXT:
        return True
    if datatype in _BY_CONTEXT or (schema := _list_of(datatype)) is None:
        return False
    if datatype not in _PADDED and any(value != value.strip(BLANKS) for value in values):
        return False
    if datatype.lower().endswith(("decimal", "integer")) and any(map(_TOO_LONG, values)):
        return False
    root = etree.Element("list")
    for value in values:
        etree.SubElement(root, "item").text = value
    return bool(schema.validate(root))


@lru_cache(maxsize=1 << 12)
def is_schema_name(local: str) -> bool:
    """XSD and RELAX NG keep to the names of XML's early editions, which lack letters such as ț."""
    return fit("NCName", [local])


@lru_cache(maxsize=64)
def _list_of(datatype: str) -> Any:
    text = (
        f'<schema xmlns="{XSD}"><element name="list"><complexType><sequence>'
        '<element name="item" minOccurs="0" maxOccurs="unbounded"/>'
        "</sequence></complexType></element></schema>"
    )
    root = etree.fromstring(text)
    root.find(".//*[@name='item']").set("type", datatype)
    try:
        return etree.XMLSchema(root)
    except etree.XMLSchemaParseError:
        return None
