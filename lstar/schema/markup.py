"""The one way in which schemas become XML text."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lstar.schema.content import Content


def child(parent: Element, tag: str, /, **attributes: str | None) -> Element:
    """Attributes that are None are left out."""
    return SubElement(parent, tag, {k: v for k, v in attributes.items() if v is not None})


def serialised(root: Element) -> bytes:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def unordered_note(label: str, wider: Content, format_name: str) -> str:
    return f"{label}: {format_name} cannot say this unordered content, so it is {wider}"
