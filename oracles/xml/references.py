"""Keep IDs unique and references resolved, as subtrees are copied and dropped.

No schema says which values those are, so each likely one is tried in a document of its own.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from oracles.xml.trees import Document, Kind, Node, Pieces, Value, written
from oracles.xml.validator import Validator
from oracles.xml.variations import Variation

_NAME_LIKE = re.compile(r"[\w.:-]+( [\w.:-]+)*")
_FAR = 9999  # a value that stays valid with this number appended can be renamed freely


class References:
    def __init__(self, documents: Iterable[Document], validator: Validator) -> None:
        self._keys: set[Kind] = set()
        """Values that others may point at."""
        self._pointers: dict[Kind, set[Kind]] = {}
        """Each with the kinds that it was seen to point at."""
        self._free: set[Kind] = set()
        """Unique within each document, and free to change: they may be IDs."""
        self.varied: dict[Kind, Variation] = {}
        """Found by `Uniqueness` to need a new value in each copy."""
        self._validator, self.check_time = validator, validator.budget.check_time
        repeating: set[Kind] = set()
        sharing: dict[Kind, set[Kind]] = defaultdict(set)
        cases: dict[Kind, tuple[int, Document, Node, str]] = {}
        for document in sorted(documents, key=lambda document: document.root.size):
            uses = [
                (kind, node, name, text)
                for _, node in document.walk(self.check_time)
                for name, (kind, text) in node.values()
                if _NAME_LIKE.fullmatch(text)
            ]
            holders: dict[str, Counter[Kind]] = defaultdict(Counter)
            for kind, _, _, text in uses:
                self.check_time()
                for token in text.split():
                    holders[token][kind] += 1
            for kind, node, name, text in uses:
                self.check_time()
                others = holders[text.split()[0]]
                if others[kind] > 1 or " " in text:
                    repeating.add(kind)
                sharing[kind].update(others.keys() - {kind})
                # An attribute that shares the value is a better sign of a tie than a text.
                sign = max((1 + bool(other[1]) for other in others if other != kind), default=0)
                if kind not in cases or cases[kind][0] < sign:
                    cases[kind] = sign, document, node, name
        for kind, (sign, document, node, name) in cases.items():
            has_key = not repeating.issuperset({kind, *sharing[kind]})
            if (sign or kind not in repeating) if name else (sign and has_key):
                self._classify(kind, document, node, name, bool(sign), kind not in repeating)
        self._pointers = {kind: sharing[kind] & self._keys for kind in self._pointers}

    def _classify(
        self, kind: Kind, document: Document, node: Node, name: str, shared: bool, unique: bool
    ) -> None:
        def valid(pieces: Pieces) -> bool:
            return self._validator.accepts_one(_joined(document.doctype, pieces))

        def having(text: str) -> Node:
            if name:
                return replace(node, attributes=node.attributes | {name: text})
            return replace(node, parts=[text])

        def with_nodes(*nodes: Node) -> Pieces:
            return _with(document, node, nodes, self.check_time)

        token = (node.attributes[name] if name else node.text).split()[0]
        changed = having(_fresh(token, 1))
        if valid(with_nodes(changed)):
            if name and unique and valid(with_nodes(having(_fresh(token, _FAR)))):
                self._free.add(kind)
            return
        whole = written(document.root, {}, self.check_time)
        ways = ([_renamed(piece, token, in_text) for piece in whole] for in_text in (False, True))
        if not (shared and any(valid(way) for way in islice(ways, not name, None))):
            return
        # Tied to another value. A key allows a twin with a new value, and a pointer a copy.
        tied = [p.kind for p in whole if isinstance(p, Value) and token in p.text.split()]
        first = next(each for each in tied if each[1] or not name)
        is_key = unique and (
            node is document.root
            or valid(with_nodes(node, changed))
            or (not valid(with_nodes(node, node)) and first == kind)
        )
        if is_key:
            self._keys.add(kind)
        else:
            self._pointers[kind] = set()

    def simplified(self, pieces: Pieces) -> Pieces:
        """The same, with all that can never change joined up."""
        joined: Pieces = []
        text: list[str] = []
        changing = (self._keys, self._pointers, self._free, self.varied)
        for piece in pieces:
            if isinstance(piece, str):
                text.append(piece)
            elif any(piece.kind in kinds for kinds in changing):
                joined += ["".join(text), piece]
                text = []
            else:
                text.append(str(piece))
        return [*joined, "".join(text)]

    def document(
        self, doctype: str, pieces: Pieces, trial: dict[Kind, Variation] | None = None
    ) -> bytes:
        """Rename repeated keys, and point dangling references at a key that is there."""
        self.check_time()
        values = [(i, piece) for i, piece in enumerate(pieces) if isinstance(piece, Value)]
        mended, taken = list(pieces), dict[str, Kind]()
        for kinds in (self._keys, self._free):
            for index, (kind, text) in values:
                if kind in kinds:
                    name, number = text, index
                    while name in taken:
                        name = _fresh(text, number := number + 1)
                    taken[name], mended[index] = kind, Value(kind, name)
        if varied := self.varied | (trial or {}):
            _vary(mended, varied)
        keys = {name: kind for name, kind in taken.items() if kind in self._keys}
        for index, (kind, text) in values:
            if kind in self._pointers and keys and not keys.keys() >= set(text.split()):
                usual = (name for name in keys if keys[name] in self._pointers[kind])
                mended[index] = Value(kind, next(usual, next(iter(keys))))
        return _joined(doctype, mended)


def _vary(pieces: Pieces, varied: dict[Kind, Variation]) -> None:
    """Give each repeated value of these kinds a new one, while there are any."""
    numbers: dict[Value, Iterator[int]] = defaultdict(lambda: count(1))
    taken: set[str | None] = set()
    for index, piece in enumerate(pieces):
        if isinstance(piece, Value) and piece.kind in varied:
            text: str | None = piece.text
            while text is not None and text in taken:
                text = varied[piece.kind](piece.text, next(numbers[piece]))
            taken.add(text)
            pieces[index] = Value(piece.kind, text or piece.text)


def _fresh(text: str, number: int) -> str:
    """With digits, so that a number stays one. A last zero would not change a fraction."""
    return f"{text}0{number}{'1' * ('.' in text)}"


def _renamed(piece: str | Value, token: str, in_text: bool) -> str | Value:
    if isinstance(piece, str) or not (piece.kind[1] or in_text):
        return piece
    tokens = [_fresh(each, 1) if each == token else each for each in piece.text.split(" ")]
    return Value(piece.kind, " ".join(tokens))


def _with(
    document: Document, old: Node, new: Sequence[Node], check_time: Callable[[], None]
) -> Pieces:
    """The document with one element replaced."""
    if old is document.root:
        return written(new[0], {}, check_time)
    parent = next(node for _, node in document.walk(check_time) if old in node.parts)
    before, place = parent.parts, parent.parts.index(old)
    parent.parts = [*before[:place], *new, *before[place + 1 :]]
    try:
        return written(document.root, {}, check_time)
    finally:
        parent.parts = before


def _joined(doctype: str, pieces: Pieces) -> bytes:
    return (doctype + "".join(map(str, pieces))).encode()
