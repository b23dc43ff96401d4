"""From the roots down: find a valid place for each element, and learn what it may hold there."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, Unpack

from lstar.core.budget import Budget, Halt
from lstar.core.result import counted
from lstar.errors import InputError
from lstar.pac.schedules import check_accuracy
from lstar.schema.content import EMPTY
from lstar.schema.deterministic import either
from lstar.schema.inference import by_pairs, from_reader
from lstar.schema.model import ElementType, Schema
from lstar.schema.reading import read
from lstar.schema.single_occurrence import EDGE, single_occurrence
from lstar.schema.sources import Sources, documents
from oracles.membership.options import BoxOptions
from oracles.search.effort import check_effort
from oracles.xml.contents import Children, ContentLearner, Learned, examples_at
from oracles.xml.flattening import by_name
from oracles.xml.places import Place, Stock
from oracles.xml.probing import probed
from oracles.xml.reconciling import cover, seen_types
from oracles.xml.references import References
from oracles.xml.trees import Document, load
from oracles.xml.uniqueness import Uniqueness
from oracles.xml.validator import Validator

_MAX_TYPES_PER_NAME = 25  # so that types that depend on depth or position do not multiply for ever
_DEPTH = 3  # levels to which a place is compared with a known type; each costs more queries
_GRACE = 1.0
"""Seconds past the limit for the work without which there would be no schema."""


def learn_schema(
    sources: Sources,
    validator: Callable[[bytes], Any] | Validator,
    *,
    effort: float = 1,
    epsilon: float = 0.01,
    delta: float = 0.01,
    seed: int = 0,
    max_queries: float | None = None,
    max_seconds: float | None = None,
    **options: Unpack[BoxOptions],
) -> Schema:
    """The schema that `validator` enforces, for the names in these valid documents.

    The validator gets a document's bytes, and returns whether it is valid. At a limit, the types
    that are left come from the documents alone. If `max_seconds` is too short even to read them,
    that is an error.
    """
    check_accuracy(epsilon, delta)
    settings = {"effort": check_effort(effort), "epsilon": epsilon, "delta": delta, "seed": seed}
    budget = Budget(max_queries, max_seconds)
    box = validator if isinstance(validator, Validator) else Validator(validator, **options)
    given = documents(sources)
    check_grace = partial(_check_grace, budget)
    try:
        reader = read(given, check_time=check_grace)
    except Halt as halt:
        raise Halt(halt.stop, f"{halt} before the documents had been read") from None
    passive = from_reader(reader, by_pairs)
    survey = _Survey(seen_types(reader), box, settings)
    trees, halted = [], None
    try:
        trees = [load(each, budget.check_time) for each in given]
        trees.sort(key=lambda tree: (tree.root.size, tree.data))
        box.begin(budget)
        survey.run(trees)
    except Halt as halt:
        halted = halt
    finally:
        box.end()
    schema = passive
    try:
        if survey.roots:
            roots = cover(survey.roots, trees, survey.seen, check_grace)
            schema = replace(passive, automaton=roots, flatten=partial(by_name, passive, reader))
    except Halt as halt:
        halted = halt
    if halted:
        which = "The other types" if schema is not passive else "All types"
        note = f"Stopped early: {halted}. {which} come from the documents alone."
        schema = replace(schema, stop=halted.stop, reason=str(halted), notes=(*schema.notes, note))
    return replace(schema, cost=budget.cost(len(survey.learned)), accuracy=(epsilon, delta))


def _check_grace(budget: Budget) -> None:
    if time.monotonic() > budget.deadline + _GRACE:
        budget.check_time()


class _Survey:
    def __init__(
        self, seen: dict[str, ElementType], validator: Validator, settings: dict[str, Any]
    ) -> None:
        self.seen, self._validator, self._settings = seen, validator, settings
        self._uniqueness = Uniqueness(validator)
        self.roots: dict[str, ElementType] = {}
        self.learned: dict[ElementType, Learned] = {}
        self._by_name: dict[str, list[tuple[ElementType, ElementType]]] = defaultdict(list)
        """Each type, with what probing alone showed of it."""

    def run(self, trees: list[Document]) -> None:
        verdicts = self._validator.accepts(tree.data for tree in trees)
        rejected = [t.title for t, valid in zip(trees, verdicts, strict=True) if not valid]
        if rejected:
            raise InputError(
                f"the validator rejects {counted(len(rejected), 'document')} of "
                f"{len(verdicts):,}, such as {rejected[0]}; give only valid ones"
            )
        stock = Stock(trees, self._validator.budget.check_time)
        references = References(trees, self._validator)
        smallest = {tree.root.name: tree for tree in reversed(trees)}
        # Depth first, so that a type is whole before another place is compared with it.
        waiting = [
            (self.roots, Place(stock, references, tree.doctype, (name,), tree.root))
            for name, tree in sorted(smallest.items())
        ]
        while waiting:
            owner, place = waiting.pop()
            if not self._validator.accepts_one(place.with_node(place.node)):
                continue
            kind, is_new = self._type_at(place)
            place = replace(place)  # anew, in case copies now get other values
            owner[kind.name] = kind
            if is_new and (learned := self.learned.get(kind)):
                children = (place.of_child(learned.having(n), n) for n in kind.content.names)
                waiting += ((kind.children, child) for child in children)

    def _type_at(self, place: Place) -> tuple[ElementType, bool]:
        """A known type that behaves the same here, or else a new one."""
        name = place.node.name
        outline = probed(place, self.seen[name], self._validator)
        for kind, earlier in self._by_name[name]:
            if vars(earlier) == vars(outline) and self._behaves_as(place, kind, {kind}):
                return kind, False
        if len(self._by_name[name]) == _MAX_TYPES_PER_NAME:
            return self.seen[name], False
        kind = replace(outline, children={}, attributes=dict(outline.attributes))
        kind.basis = "probes of the validator"
        if not kind.wildcard:
            learned = self._content_at(place)
            if isinstance(learned, str):
                kind.content, kind.ordered = self.seen[name].content, self.seen[name].ordered
                kind.basis = f"the documents alone, since {learned}"
            else:
                self.learned[kind] = learned
                kind.content, kind.widened = learned.content, learned.widened
                kind.guarantee = learned.guarantee
        self._by_name[name].append((kind, outline))
        return kind, True

    def _content_at(self, place: Place) -> Learned | str:
        settings = dict(self._settings)
        while True:
            learned = ContentLearner(place, self._validator, settings).learn()
            known = None if isinstance(learned, str) else learned
            clashes = self._uniqueness.clashes(place, known, examples_at(place))
            if not clashes.is_mended:
                return _widened(known, clashes.words) if known and clashes.words else learned
            place = replace(place)

    def _behaves_as(
        self, place: Place, kind: ElementType, assumed: set[ElementType], depth: int = _DEPTH
    ) -> bool:
        """Lists of one name may differ only in their items, so look some levels down too."""
        if (learned := self.learned.get(kind)) is None:
            return True
        # A value is valid by its text, which these documents leave out.
        words = [w for w in (place.node.word, *learned.hallmarks) if w or kind.content != EMPTY]
        words += [(n,) for n in place.stock.children(kind.name) if n not in kind.content.names]
        verdicts = self._validator.accepts(map(place.with_children, words))
        if verdicts != [*map(learned.accepts, words)]:
            return False
        for name, child in kind.children.items() if depth else ():
            if child not in assumed and child.content != EMPTY:
                assumed.add(child)
                below = place.of_child(learned.having(name), name)
                if not self._behaves_as(below, child, assumed, depth - 1):
                    return False
        return True


def _widened(learned: Learned, words: list[Children]) -> Learned:
    pairs = {pair for word in words for pair in pairwise((EDGE, *word, EDGE))}
    content = either([learned.content, single_occurrence(pairs)]).content
    why = "its children need different values, and too few could be made to test their number"
    return Learned(content, None, why, content.automaton())
