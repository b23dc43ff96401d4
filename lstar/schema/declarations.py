"""The declarations of a DTD, taken from the one plain form in which libxml2 writes them.

lxml's own view of a DTD loses the prefixes in content models, and attributes without an element.
"""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lxml import etree  # type: ignore[import-untyped]

from lstar.errors import FormatError, TooLargeError
from lstar.formats.files import read_bytes
from lstar.schema import parsing
from lstar.schema.content import EMPTY, Content, any_of, choice, element, occurring, sequence

_MAX_DEPTH = 128  # groups; validators refuse more
_QUOTED = "\"[^\"]*\"|'[^']*'"
_MARKUP = re.compile(
    rf"<!--.*?-->|<\?.*?\?>|{_QUOTED}"
    rf"|<!(ELEMENT|ATTLIST|ENTITY|NOTATION) ((?:% )?[^ ]+) ((?:{_QUOTED}|[^>])*+)>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"([^ ]+) ((?:NOTATION )?\(.*?\)|\w+) ?(#\w+)? ?(?:.(.*).)?", re.DOTALL)
_PADDING = 2_000_000  # bytes; libxml2 lets entities grow in proportion to what it has read


class AttributeRule(NamedTuple):
    type: str
    """Such as CDATA, or `(a | b)` in sorted order."""
    use: str
    """#REQUIRED, #IMPLIED or #FIXED, or else empty."""
    default: str | None

    def __str__(self) -> str:
        default = "" if self.default is None else f'"{self.default}"'
        return " ".join(filter(None, (self.type, self.use, default)))


class Declarations:
    """All by their names as spelled. Parameter entities are expanded, and start with `% `."""

    def __init__(self, doctype: str) -> None:
        self.elements: dict[str, str] = {}
        self.attributes: defaultdict[str, dict[str, AttributeRule]] = defaultdict(dict)
        self.entities: dict[str, str] = {}
        self.notations: dict[str, str] = {}
        others = {"ELEMENT": self.elements, "ENTITY": self.entities, "NOTATION": self.notations}
        for keyword, name, rest in _MARKUP.findall(doctype):
            if keyword in others:
                others[keyword].setdefault(name, rest.strip())
            elif keyword and (parts := _ATTRIBUTE.fullmatch(rest)):
                key, kind, use, default = parts.groups()
                kind = re.sub(r"(?<=\().*(?=\))", _in_order, kind)
                self.attributes[name].setdefault(key, AttributeRule(kind, use or "", default))


def _in_order(values: re.Match[str]) -> str:
    return " | ".join(sorted(values[0].split(" | ")))


def doctype_of(root: parsing.Element) -> str:
    """Empty if the document has none."""
    if (dtd := root.getroottree().docinfo.internalDTD) is None:
        return ""
    # lxml writes a DOCTYPE only before a node of its name, and an element's name has no prefix.
    root.append(namesake := etree.Entity(dtd.name))
    text: str = etree.tostring(etree.ElementTree(namesake), encoding="unicode")
    root.remove(namesake)
    return text.removesuffix(namesake.text).strip()


class Dtd(NamedTuple):
    contents: dict[str, Content]
    declarations: Declarations


def read_dtd(path: Path) -> Dtd:
    """The DTD must be whole: no other file is opened."""
    parts = [read_bytes(path), b" " * _PADDING]  # DTDs lean heavily on entities

    def supply(address: str) -> bytes:
        if not parts:
            raise FormatError(
                f"{path} includes {address}, and nothing external is loaded; paste that in"
            )
        return parts.pop()

    parser = parsing.new_parser(supply)
    parser.feed(
        b'<!DOCTYPE _ [<!ENTITY % _.a SYSTEM "a"><!ENTITY % _.b SYSTEM "b">%_.a;%_.b;]><_/>'
    )
    root = parsing.finish(parser)
    if (fatal := parser.feed_error_log.filter_from_fatals()) and fatal[0].filename == "<string>":
        raise FormatError(f"{path} ends within a declaration")
    parsing.check(parser, path)
    for error in parser.feed_error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY]):
        raise FormatError(f"{path}, line {error.line}: {error.message.strip()}")
    found = Declarations(doctype_of(root))
    if not found.elements:
        raise FormatError(f"{path} declares no elements")
    fixed = {"EMPTY": EMPTY, "ANY": any_of(found.elements)}
    models = found.elements.items()
    return Dtd({name: fixed.get(text) or _content(text, path) for name, text in models}, found)


def _content(model: str, path: Path) -> Content:
    groups: list[list[Content]] = [[]]
    joints = [","]
    for token, mark in re.findall(r"([(),|]|[^ (),|?*+]+)([?*+]?)", model):
        if token == "(":
            groups.append([])
            joints.append(",")
            if len(groups) > _MAX_DEPTH + 1:
                raise TooLargeError(f"{path} nests groups more than {_MAX_DEPTH} deep")
        elif token in (",", "|"):
            joints[-1] = token
        elif token != "#PCDATA":
            if token == ")":
                part = (sequence if joints.pop() == "," else choice)(*groups.pop())
            else:
                part = element(token)
            groups[-1].append(occurring(part, mark in ("?", "*"), mark in ("+", "*")))
    return groups[0][0]
