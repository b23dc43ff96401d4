"""Stream documents into one `Usage` for each context: a name with its parent and grandparent."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from lstar.errors import TooLargeError
from lstar.schema import parsing
from lstar.schema.contexts import Context
from lstar.schema.datatypes import Values
from lstar.schema.declarations import Declarations, doctype_of
from lstar.schema.harvest import Harvest, Traits
from lstar.schema.names import expanded, spelled
from lstar.schema.parsing import Element, Parse
from lstar.schema.prefixes import parsed_name
from lstar.schema.sources import title
from lstar.schema.usage import Children, Usage
from lstar.schema.walking import Walk

_BATCH_BYTES = 1 << 20
_SMALL_BYTES = 1 << 16
_SHALLOW = len("<a></a>") * parsing.MAX_DEPTH
_BYTES_PER_CONTEXT = 50  # summing up visits every context, so batches grow with their number


class Reader:
    def __init__(self, keeps_words: bool = False) -> None:
        self.top = Context({}, (), keeps_words)
        """Its children are the roots."""
        self.contexts = self.top.contexts
        self.defaults: set[tuple[str, str]] = set()
        """Elements and attributes, as spelled, for which a DOCTYPE gives a default."""
        self.unread: set[str] = set()
        self.documents = 0
        self._pending_bytes = 0
        self._harvest = Harvest(self.top, Traits())
        self._small: list[Element] = []
        """The roots of short documents, which are taken several at a time."""
        self._small_bytes = 0

    def read(self, document: Path | bytes, check_time: Callable[[], None]) -> None:
        parse, walk = Parse(document, check_time), None
        for root in parse:
            if walk is None:
                self._read_prolog(root, parse)
            tree = parse.settled(root)
            # The parser tells of the namespaces within an entity only at its first use.
            if parse.declares or parse.has_markup_entities:
                self._harvest.find_namespaces(tree)
            # So short a document cannot be too deep, and no error will need its name.
            is_short = parse.is_done and parse.size < _SHALLOW and not parse.has_markup_entities
            try:
                if walk is None and is_short:
                    self._small.append(tree)
                    self._small_bytes += parse.size
                else:
                    walk = walk or Walk(self.top[parsed_name(tree)], self._harvest)
                    walk.advance(tree, parse.is_done)
                    parsing.prune(root)
                if self._small_bytes > _SMALL_BYTES:
                    self._take_small()
            except TooLargeError as error:
                raise TooLargeError(f"{title(document)}: {error}") from None
            self._pending_bytes += parse.size
            if self._pending_bytes > _BATCH_BYTES + _BYTES_PER_CONTEXT * len(self.contexts):
                self.sum_up()
                if walk:
                    walk.shorten()
        self.unread |= parse.unread
        self.documents += 1

    def _read_prolog(self, root: Element, parse: Parse) -> None:
        entities: Collection[str] = ()
        if doctype := doctype_of(root):
            declared = Declarations(doctype)
            entities = declared.entities.values()
            for owner, rules in declared.attributes.items():
                self.defaults.update((owner, k) for k in rules if rules[k].default is not None)
        traits = Traits(
            is_standalone=bool(root.getroottree().docinfo.standalone),
            has_empty_entity='""' in entities,
            has_unread=bool(parse.unread or entities),
        )
        if traits != self._harvest.traits or not parse.is_done:
            self._take_small()
            self._harvest = Harvest(self.top, traits)

    def _take_small(self) -> None:
        self._harvest.take_roots(self._small)
        self._small, self._small_bytes = [], 0

    def sum_up(self) -> None:
        self._take_small()
        self._pending_bytes = 0
        for context in self.contexts.values():
            if context.words or context.leaves or context.between:
                context.sum_up()

    def root_usages(self) -> dict[str, Usage]:
        """Of each name where it is the root, and nowhere else."""
        usages: dict[str, Usage] = defaultdict(Usage)
        for name, context in self.top.items():
            usages[expanded(name)].absorb(self.expanded_usage(context))
        return dict(usages)

    def expanded_usage(self, context: Context) -> Usage:
        usage = self._renamed(context, expanded)
        usage.children = context.usage.children
        return usage

    def spelled_usage(self, context: Context) -> Usage:
        """To a DTD, a namespace declaration is an attribute, and a nil element just empty."""
        usage = self._renamed(context, spelled)
        usage.children = Children()
        usage.children.absorb(context.spelled)
        if usage.nils:
            usage.children.add((), usage.nils)
            usage.children.words.add(())
            usage.nils = 0
        usage.has_filler |= usage.may_hide_entity
        usage.attributes.update((name, Values()) for name in context.usage.defaulted)
        usage.defaulted |= context.usage.defaulted
        return usage

    def _renamed(self, context: Context, naming: Callable[[str], str]) -> Usage:
        usage = replace(context.usage, attributes=defaultdict(Values), defaulted=set())
        for name, values in context.usage.attributes.items():
            usage.attributes[naming(name)].absorb(values)
            if (spelled(context.path[-1]), spelled(name)) in self.defaults:
                usage.defaulted.add(naming(name))
        return usage


def read(
    documents: Iterable[Path | bytes],
    keeps_words: bool = False,
    check_time: Callable[[], None] = lambda: None,
) -> Reader:
    reader = Reader(keeps_words)
    for document in documents:
        reader.read(document, check_time)
    reader.sum_up()
    return reader
