"""Documents as trees that can be cut up, put together anew, and written as they were spelled."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias
from xml.sax.saxutils import escape

from lstar.formats.files import read_bytes
from lstar.schema import parsing
from lstar.schema.names import BLANKS, SEPARATOR, expanded, spelled

Scope: TypeAlias = dict[str, str]
"""Namespaces by prefix. The default one has the empty prefix."""
Kind: TypeAlias = tuple[str, str]
"""The expanded names of an element and of one of its attributes."""

_IN_TEXT = {"\r": "&#13;"}
_IN_VALUE = _IN_TEXT | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"}


@dataclass(eq=False, slots=True)
class Node:
    parsed: str
    attributes: dict[str, str] = field(default_factory=dict)
    declarations: Scope = field(default_factory=dict)
    parts: list[Node | str] = field(default_factory=list)
    size: int = 1
    """The elements in its subtree."""

    @property
    def name(self) -> str:
        return expanded(self.parsed)

    @property
    def children(self) -> list[Node]:
        return [part for part in self.parts if isinstance(part, Node)]

    @property
    def word(self) -> tuple[str, ...]:
        return tuple(child.name for child in self.children)

    @property
    def text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))


class Document(NamedTuple):
    title: str
    data: bytes
    doctype: str
    root: Node

    def walk(self) -> Iterator[tuple[tuple[str, ...], Node]]:
        """Each element in document order, with the last names of its path."""
        waiting: list[tuple[tuple[str, ...], Node]] = [((self.root.name,), self.root)]
        while waiting:
            path, node = waiting.pop()
            yield path, node
            waiting += [((*path[-4:], each.name), each) for each in reversed(node.children)]


def load(source: Path | bytes) -> Document:
    """The document has been read once already, so it is well formed and within the limits."""
    data = source if isinstance(source, bytes) else read_bytes(source)
    stack, declared, doctype = [Node("")], Scope(), list[str]()

    def start(name: str, attributes: dict[str, str]) -> None:
        parser.DefaultHandlerExpand = None
        stack[-1].parts.append(node := Node(name, attributes, declared.copy()))
        stack.append(node)
        declared.clear()

    def end(_: str) -> None:
        node = stack.pop()
        stack[-1].size += node.size
        if node.size > 1 and not node.text.strip(BLANKS):
            node.parts = [*node.children]

    parser = parsing.new_parser(lambda _: None)
    # The DOCTYPE is kept as it was written, for validators that go by it.
    parser.DefaultHandlerExpand, parser.EntityDeclHandler = doctype.append, None
    parser.specified_attributes = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: stack[-1].parts.append(text)
    parser.StartNamespaceDeclHandler = lambda key, uri: declared.update({key or "": uri or ""})
    parser.CommentHandler = lambda _: None
    parser.XmlDeclHandler = lambda *_: None
    parser.ProcessingInstructionHandler = lambda *_: None
    for _ in parsing.feed(parser, data):
        pass
    return Document(parsing.title(source), data, "".join(doctype).strip(), stack[0].children[0])


class Value(NamedTuple):
    """An attribute's value, left open until the whole document is known."""

    kind: Kind
    text: str


Pieces: TypeAlias = list[str | Value]


def opening(node: Node, outer: Scope) -> tuple[Pieces, Scope]:
    """The start tag, with any declaration that the node lost by moving, and the scope within."""
    declared = dict(node.declarations)
    for parsed in (node.parsed, *(name for name in node.attributes if SEPARATOR in name)):
        namespace, _, prefix = (
            [*parsed.split(SEPARATOR), "", ""][:3] if SEPARATOR in parsed else [""] * 3
        )
        if prefix != "xml" and outer.get(prefix, "") != namespace:
            declared.setdefault(prefix, namespace)
    pieces: Pieces = [f"<{spelled(node.parsed)}"]
    pieces += [f' xmlns{key and ":"}{key}="{quoted(uri)}"' for key, uri in declared.items()]
    for name, text in node.attributes.items():
        pieces += [f' {spelled(name)}="', Value((node.name, expanded(name)), text), '"']
    return [*pieces, ">"], outer | declared if declared else outer


def closing(node: Node) -> str:
    return f"</{spelled(node.parsed)}>"


def written(part: Node | str, scope: Scope) -> Pieces:
    pieces: Pieces = []
    waiting: list[tuple[Node | str, Scope | None]] = [(part, scope)]
    while waiting:
        part, outer = waiting.pop()
        if isinstance(part, str):
            pieces.append(part if outer is None else escape(part, _IN_TEXT))
        else:
            tag, inner = opening(part, outer or {})
            pieces += tag
            waiting += [(closing(part), None), *((each, inner) for each in reversed(part.parts))]
    return pieces


def quoted(text: str) -> str:
    return escape(text, _IN_VALUE) if re.search(r'[&<>"\r\n\t]', text) else text
