"""Documents as trees that can be cut up, put together anew, and written as they were spelled."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias
from xml.sax.saxutils import escape

from lstar.formats.files import read_bytes
from lstar.schema import parsing, sources
from lstar.schema.declarations import Declarations, doctype_of
from lstar.schema.names import BLANKS, expanded, namespace_of, prefix_of, spelled
from lstar.schema.prefixes import Prefixes, declared_namespaces, parsed_name

Scope: TypeAlias = dict[str, str]
"""Namespaces by prefix. The default one has the empty prefix."""
Kind: TypeAlias = tuple[str, str]
"""The expanded names of an element and of one of its attributes; or see `Node.text_kind`."""

PATH_NAMES = 5  # the last names of a path, by which places are compared
_IN_TEXT = {"\r": "&#13;", parsing.SOME_TEXT: "", parsing.SOME_MARKUP: ""}
_IN_VALUE = _IN_TEXT | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"}
_TO_QUOTE = re.compile(f"[&<>{''.join(_IN_VALUE)}]").search


@dataclass(eq=False, slots=True)
class Node:
    parsed: str
    attributes: dict[str, str] = field(default_factory=dict)
    declarations: Scope = field(default_factory=dict)
    parts: list[Node | str] = field(default_factory=list)
    size: int = 1
    """The elements in its subtree."""
    parent: str = ""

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

    @property
    def text_kind(self) -> Kind:
        """Only with its parent's does a name tell what a value is for."""
        return f"{self.parent} {self.name}", ""

    def values(self) -> list[tuple[str, Value]]:
        """Each after its parsed name, which is empty for the text of a leaf."""
        found = [(n, Value((self.name, expanded(n)), text)) for n, text in self.attributes.items()]
        if not self.children and self.text.strip(BLANKS):
            found.append(("", Value(self.text_kind, self.text)))
        return found


class Document(NamedTuple):
    title: str
    data: bytes
    doctype: str
    root: Node

    def walk(self, check_time: Callable[[], None]) -> Iterator[tuple[tuple[str, ...], Node]]:
        """Each element in document order, with the last names of its path."""
        waiting: list[tuple[tuple[str, ...], Node]] = [((self.root.name,), self.root)]
        while waiting:
            check_time()
            path, node = waiting.pop()
            yield path, node
            kept = path[1 - PATH_NAMES :]
            waiting += [((*kept, each.name), each) for each in reversed(node.children)]


def load(source: Path | bytes, check_time: Callable[[], None]) -> Document:
    """The document has been read once already, so it is well formed and within the limits."""
    data = source if isinstance(source, bytes) else read_bytes(source)
    *_, whole = parse = parsing.Parse(data, check_time, defaults=False)
    root = parse.settled(whole)
    declared, prefixes = declared_namespaces(root), Prefixes()
    prefixes.add(pair for each in declared.values() for pair in each.items())
    made = [(root, Node(parsed_name(root)))]
    for element, node in made:
        check_time()
        node.declarations = declared.get(element, {})
        for name, text in element.items():
            [parsed] = prefixes.spellings(name, [element])
            node.attributes[parsed] = text
        node.parts += filter(None, [element.text])
        for child in element:
            if isinstance(child.tag, str):
                node.parts.append(inner := Node(parsed_name(child), parent=node.name))
                made.append((child, inner))
            node.parts += filter(None, [child.tail])
    for _, node in reversed(made):
        check_time()
        node.size += sum(child.size for child in node.children)
        if node.size > 1 and not node.text.strip(BLANKS):
            node.parts = [*node.children]
    return Document(sources.title(source), data, _doctype(whole), made[0][1])


def _doctype(root: parsing.Element) -> str:
    """For validators that go by it. libxml2 leaves out where it includes other files."""
    text = doctype_of(root)
    included = "".join(
        f"%{name.removeprefix('% ')};"
        for name, definition in Declarations(text).entities.items()
        if name.startswith("% ") and definition.startswith(("SYSTEM", "PUBLIC"))
    )
    return f"{text.removesuffix(']>')}{included}]>" if included else text


class Value(NamedTuple):
    """An attribute's value or an element's text, left open until the whole document is known."""

    kind: Kind
    text: str

    def __str__(self) -> str:
        return quoted(self.text) if self.kind[1] else escape(self.text, _IN_TEXT)


Pieces: TypeAlias = list[str | Value]


def opening(node: Node, outer: Scope) -> tuple[Pieces, Scope]:
    """The start tag, with any declaration that the node lost by moving, and the scope within."""
    declared = dict(node.declarations)
    for parsed in (node.parsed, *filter(namespace_of, node.attributes)):
        namespace, prefix = namespace_of(parsed), prefix_of(parsed)
        if prefix != "xml" and outer.get(prefix, "") != namespace:
            declared.setdefault(prefix, namespace)
    pieces: Pieces = [f"<{spelled(node.parsed)}"]
    pieces += [f' xmlns{key and ":"}{key}="{quoted(uri)}"' for key, uri in declared.items()]
    for name, text in node.attributes.items():
        pieces += [f' {spelled(name)}="', Value((node.name, expanded(name)), text), '"']
    return [*pieces, ">"], outer | declared if declared else outer


def closing(node: Node) -> str:
    return f"</{spelled(node.parsed)}>"


def written(part: Node | str, scope: Scope, check_time: Callable[[], None]) -> Pieces:
    pieces: Pieces = []
    waiting: list[tuple[Node | str, Scope | None]] = [(part, scope)]
    while waiting:
        check_time()
        part, outer = waiting.pop()
        if isinstance(part, str):
            pieces.append(part if outer is None else escape(part, _IN_TEXT))
        else:
            tag, inner = opening(part, outer or {})
            pieces += tag
            waiting.append((closing(part), None))
            if part.children or not part.parts:
                waiting += ((each, inner) for each in reversed(part.parts))
            else:
                pieces.append(Value(part.text_kind, part.text))
    return pieces


def quoted(text: str) -> str:
    return escape(text, _IN_VALUE) if _TO_QUOTE(text) else text
