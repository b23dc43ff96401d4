"""Keep IDs unique and references resolved, as subtrees are copied and dropped.

No schema says which attributes those are, so each likely one is tried in a document of its own.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from lstar.schema.names import expanded
from oracles.schemas.trees import Document, Kind, Node, Pieces, Value, quoted, written
from oracles.schemas.validator import Validator

_NAME_LIKE = re.compile(r"[\w.:-]+( [\w.:-]+)*")


class References:
    def __init__(self, documents: Iterable[Document], validator: Validator) -> None:
        self._keys: set[Kind] = set()
        """Values that others may point at."""
        self._pointers: dict[Kind, set[Kind]] = {}
        """Each with the kinds that it was seen to point at."""
        self._free: set[Kind] = set()
        """Unique within each document, and free to change: they may be IDs."""
        self._validator = validator
        repeating: set[Kind] = set()
        sharing: dict[Kind, set[Kind]] = defaultdict(set)
        cases: dict[Kind, tuple[bool, Document, Node, str]] = {}
        for document in sorted(documents, key=lambda document: document.root.size):
            uses = [
                ((node.name, expanded(name)), node, name, text)
                for _, node in document.walk()
                for name, text in node.attributes.items()
                if _NAME_LIKE.fullmatch(text)
            ]
            holders: dict[str, Counter[Kind]] = defaultdict(Counter)
            for kind, _, _, text in uses:
                for token in text.split():
                    holders[token][kind] += 1
            for kind, node, name, text in uses:
                others = holders[text.split()[0]]
                if others[kind] > 1 or " " in text:
                    repeating.add(kind)
                sharing[kind].update(others.keys() - {kind})
                if kind not in cases or cases[kind][0] < (len(others) > 1):
                    cases[kind] = len(others) > 1, document, node, name
        for kind, (shared, document, node, name) in cases.items():
            if shared or kind not in repeating:
                self._classify(kind, document, node, name, shared, kind not in repeating)
        self._pointers = {kind: sharing[kind] & self._keys for kind in self._pointers}

    def _classify(
        self, kind: Kind, document: Document, node: Node, name: str, shared: bool, unique: bool
    ) -> None:
        def valid(pieces: Pieces) -> bool:
            return self._validator.accepts_one(_joined(document.doctype, pieces))

        text = node.attributes[name]
        token = text.split()[0]
        changed = replace(node, attributes=node.attributes | {name: _fresh(token, 1)})
        if valid(_with(document, node, [changed])):
            self._free.update([kind] * unique)
            return
        whole = written(document.root, {})
        renamed = [_renamed(p, token) if isinstance(p, Value) else p for p in whole]
        if not (shared and valid(renamed)):
            return
        # Tied to another attribute. A key allows a twin with a new value, and a pointer a copy.
        first = next(p for p in whole if isinstance(p, Value) and token in p.text.split())
        is_key = unique and (
            node is document.root
            or valid(_with(document, node, [node, changed]))
            or (not valid(_with(document, node, [node, node])) and first.kind == kind)
        )
        if is_key:
            self._keys.add(kind)
        else:
            self._pointers[kind] = set()

    def simplified(self, pieces: Pieces) -> Pieces:
        """The same, with all that can never change joined up."""
        joined: Pieces = []
        text: list[str] = []
        for piece in pieces:
            if isinstance(piece, str):
                text.append(piece)
            elif any(piece.kind in kinds for kinds in (self._keys, self._pointers, self._free)):
                joined += ["".join(text), piece]
                text = []
            else:
                text.append(quoted(piece.text))
        return [*joined, "".join(text)]

    def document(self, doctype: str, pieces: Pieces) -> bytes:
        """Rename repeated keys, and point dangling references at a key that is there."""
        values = [(i, piece) for i, piece in enumerate(pieces) if isinstance(piece, Value)]
        mended, taken = list(pieces), dict[str, Kind]()
        for kinds in (self._keys, self._free):
            for index, (kind, text) in values:
                if kind in kinds:
                    name, number = text, index
                    while name in taken:
                        name = _fresh(text, number := number + 1)
                    taken[name], mended[index] = kind, Value(kind, name)
        keys = {name: kind for name, kind in taken.items() if kind in self._keys}
        for index, (kind, text) in values:
            if kind in self._pointers and keys and not keys.keys() >= set(text.split()):
                usual = (name for name in keys if keys[name] in self._pointers[kind])
                mended[index] = Value(kind, next(usual, next(iter(keys))))
        return _joined(doctype, mended)


def _fresh(text: str, number: int) -> str:
    return f"{text}0{number}"  # digits, so that a number stays one


def _renamed(value: Value, token: str) -> Value:
    tokens = [_fresh(each, 1) if each == token else each for each in value.text.split(" ")]
    return Value(value.kind, " ".join(tokens))


def _with(document: Document, old: Node, new: list[Node]) -> Pieces:
    """The document with one element replaced."""
    if old is document.root:
        return written(new[0], {})
    parent = next(node for _, node in document.walk() if old in node.parts)
    before, place = parent.parts, parent.parts.index(old)
    parent.parts = [*before[:place], *new, *before[place + 1 :]]
    pieces = written(document.root, {})
    parent.parts = before
    return pieces


def _joined(doctype: str, pieces: Pieces) -> bytes:
    return (
        doctype + "".join([p if isinstance(p, str) else quoted(p.text) for p in pieces])
    ).encode()
