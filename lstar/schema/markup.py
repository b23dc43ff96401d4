"""The one way in which schemas become XML text."""

from collections.abc import Collection
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lstar.schema.content import Content
from lstar.schema.lexical import is_schema_name
from lstar.schema.model import ElementType, Schema


def child(parent: Element, tag: str, /, **attributes: str | None) -> Element:
    """Attributes that are None are left out."""
    return SubElement(parent, tag, {k: v for k, v in attributes.items() if v is not None})


def serialised(root: Element) -> bytes:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def unordered_note(label: str, wider: Content, format_name: str) -> str:
    return f"{label}: {format_name} cannot say this unordered content, so it is {wider}"


def unread_note(label: str) -> str:
    return f"{label}: it holds an entity that was not loaded, so any children are allowed"


def name_note(label: str, name: str, format_name: str, allowed: str) -> str:
    return f"{label}: {format_name} cannot declare the name {name}, so {allowed}"


def type_names(schema: Schema, taken: Collection[str] = ()) -> dict[ElementType, str]:
    """The labels, changed where they are taken or cannot be written."""
    names, used = {}, {*taken, *schema.types}
    for label, kind in schema.types.items():
        if label in taken or not is_schema_name(label):
            label = "".join(c if is_schema_name(c) or c in "0123456789.-" else "_" for c in label)
            used.add(label := unused(label, used))
        names[kind] = label
    return names


def unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += ".type"
    return name
