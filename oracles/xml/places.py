"""A place for one element in a document that is valid around it, and the subtrees to try there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from lstar.schema.names import expanded
from oracles.xml.references import References
from oracles.xml.trees import (
    PATH_NAMES,
    Document,
    Kind,
    Node,
    Pieces,
    Scope,
    closing,
    opening,
    written,
)

Path = tuple[str, ...]
_FEW_NAMES = 50  # up to so many, every name is tried everywhere
_FEW_VALUES = 8  # kept of each attribute or text


class Stock:
    """The subtrees, child sequences and values in the documents, by element name."""

    def __init__(self, documents: Iterable[Document], check_time: Callable[[], None]) -> None:
        self._smallest: dict[str, dict[Path, Node]] = defaultdict(dict)
        self.words: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self.attributes: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
        """For each expanded name, a parsed name and a value."""
        self.values: dict[Kind, list[str]] = defaultdict(list)
        """A few different ones."""
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._children: dict[str, set[str]] = defaultdict(set)
        for path, node in chain.from_iterable(each.walk(check_time) for each in documents):
            known = self._smallest[node.name].setdefault(path, node)
            self._smallest[node.name][path] = min(known, node, key=_bulk)
            self.words[node.name].add(word := node.word)
            self._children[node.name].update(word)
            self._parents[node.name].update(path[-2:-1])
            for name, text in node.attributes.items():
                self.attributes[node.name].setdefault(expanded(name), (name, text))
            for _, (kind, text) in node.values():
                if len(values := self.values[kind]) < _FEW_VALUES and text not in values:
                    values.append(text)

    def subtree(self, path: Path) -> Node:
        """The smallest of those whose own path is most like this one."""

        def unlikeness(entry: tuple[Path, Node]) -> tuple[bool | int, ...]:
            return *(entry[0][-n:] != path[-n:] for n in range(2, PATH_NAMES + 1)), *_bulk(entry[1])

        return min(self._smallest[path[-1]].items(), key=unlikeness)[1]

    def children(self, name: str) -> list[str]:
        return sorted(self._children[name])

    def strangers(self, name: str) -> list[str]:
        """The names that were never seen in this element."""
        return sorted(self.words.keys() - self._children[name])

    def likely(self, name: str) -> set[str]:
        """Of many names, those that stand beside its children elsewhere, or in several parents."""
        if len(self.words) <= _FEW_NAMES:
            return set(self.words)
        parents = {parent for child in self._children[name] for parent in self._parents[child]}
        roaming = {each for each, homes in self._parents.items() if len(homes) > 1}
        return roaming.union(*(self._children[parent] for parent in parents))


def _bulk(node: Node) -> tuple[int, int, int]:
    is_nil = any(expanded(name).endswith("-instance}nil") for name in node.attributes)
    return is_nil, node.size, len(node.attributes)


@dataclass
class Place:
    stock: Stock
    references: References
    doctype: str
    path: Path
    node: Node
    """An element that is valid here."""
    before: Pieces = field(default_factory=list)
    after: Pieces = field(default_factory=list)
    scope: Scope = field(default_factory=dict)

    def __post_init__(self) -> None:
        tag, self._inner = opening(self.node, self.scope)
        self._head = self.references.simplified(self.before + tag)
        self._tail = self.references.simplified([closing(self.node), *self.after])
        self._subtrees: dict[str, Pieces] = {}

    def with_children(self, names: Sequence[str]) -> bytes:
        return self.references.document(self.doctype, self._head + self._row(names) + self._tail)

    def unsettled(self, names: Sequence[str]) -> Pieces:
        """The pieces with these children, all of whose values can still be changed."""
        subtrees = {n: self._subtree(n) for n in set(names)}
        return self._head + [piece for name in names for piece in subtrees[name]] + self._tail

    @property
    def whole(self) -> Pieces:
        return self._around(self.node)

    def with_node(self, node: Node) -> bytes:
        return self.references.document(self.doctype, self._around(node))

    def with_parts(self, *parts: Node | str) -> bytes:
        return self.with_node(replace(self.node, parts=list(parts)))

    def with_attribute(self, parsed: str, text: str | None) -> bytes:
        """None leaves the attribute out."""
        kept = {k: v for k, v in self.node.attributes.items() if expanded(k) != expanded(parsed)}
        added = {} if text is None else {parsed: text}
        return self.with_node(replace(self.node, attributes=kept | added))

    def of_child(self, names: Sequence[str], name: str) -> Place:
        """The place of the first such child in an accepted sequence."""
        at, path = names.index(name), (*self.path, name)
        return replace(
            self,
            path=path,
            node=self.stock.subtree(path),
            before=self._head + self._row(names[:at]),
            after=self._row(names[at + 1 :]) + self._tail,
            scope=self._inner,
        )

    def _around(self, node: Node) -> Pieces:
        return self.before + written(node, self.scope, self.references.check_time) + self.after

    def _subtree(self, name: str) -> Pieces:
        node = self.stock.subtree((*self.path, name))
        return written(node, self._inner, self.references.check_time)

    def _row(self, names: Sequence[str]) -> Pieces:
        for name in set(names) - self._subtrees.keys():
            self._subtrees[name] = self.references.simplified(self._subtree(name))
        return [piece for name in names for piece in self._subtrees[name]]
