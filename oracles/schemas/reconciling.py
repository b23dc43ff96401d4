"""Square what the validator taught with the documents, which the schema must always accept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from lstar.automata import Dfa
from lstar.errors import TooLargeError
from lstar.schema.content import EMPTY, Content, any_of, choice, element, occurring
from lstar.schema.datatypes import STRING
from lstar.schema.deterministic import express
from lstar.schema.grouping import MOST_NAMES
from lstar.schema.inference import by_pairs, element_type
from lstar.schema.model import Attribute, ElementType, Schema
from lstar.schema.names import BLANKS, XSI, expanded, spelled
from lstar.schema.reading import Reader
from lstar.schema.usage import Usage
from oracles.schemas.trees import Document, Node

_NIL = f"{{{XSI}}}nil"


def seen_types(reader: Reader) -> dict[str, ElementType]:
    """One type for each name, which accepts all that the name holds anywhere."""
    usages: dict[str, Usage] = defaultdict(Usage)
    for path, context in reader.contexts.items():
        usages[expanded(path[-1])].absorb(reader.expanded_usage(context))
    types = {
        name: element_type(name, usage, by_pairs, len(usage.children.holders) > MOST_NAMES)
        for name, usage in usages.items()
    }
    for kind in types.values():
        kind.children = {name: types[name] for name in kind.content.names}
    return types


def cover(
    roots: dict[str, ElementType], trees: list[Document], seen: dict[str, ElementType]
) -> dict[str, ElementType]:
    """Widen the types until they accept the documents, and fill the places that were not reached.

    A validator may enforce more than a schema can say, such as children that an attribute decides.
    """
    roots = {n: roots.get(n, seen[n]) for n in sorted({tree.root.name for tree in trees})}
    refused: dict[ElementType, set[tuple[str, ...]]] = defaultdict(set)
    waiting = [(roots[tree.root.name], tree.root) for tree in trees]
    while waiting:
        kind, node = waiting.pop()
        if kind is seen[kind.name]:
            continue
        _cover_own(kind, node, seen[kind.name])
        is_nil = any(expanded(k) == _NIL and v in ("true", "1") for k, v in node.attributes.items())
        if not (kind.wildcard or is_nil):
            if not kind.content.accepts(node.word):
                refused[kind].add(node.word)
            waiting += [(kind.children.setdefault(c.name, seen[c.name]), c) for c in node.children]
    for kind in refused:
        other = seen[kind.name]
        names = {name for word in refused[kind] for name in word}
        kind.content = _either([kind.content, any_of(names) if other.wildcard else other.content])[
            0
        ]
        kind.widened = "some documents have children that the validator refused in a test"
        kind.guarantee = kind.ordered = None
    found = list(roots.values())
    known = set(found)
    for kind in found:
        kind.children = {name: kind.children.get(name, seen[name]) for name in kind.content.names}
        if kind.content != EMPTY and kind.text:
            kind.text = STRING
        found += [child for child in kind.children.values() if child not in known]
        known.update(kind.children.values())
    return roots


def _cover_own(kind: ElementType, node: Node, seen: ElementType) -> None:
    kind.xsi_types, kind.misuses_xsi = seen.xsi_types, seen.misuses_xsi
    present = set(map(expanded, node.attributes))
    for name in present - kind.attributes.keys():
        kind.attributes[name] = Attribute(seen.attributes[name].datatype, False)
    for name in kind.attributes.keys() - present:
        kind.attributes[name] = kind.attributes[name]._replace(required=False)
    has_filler = bool(node.text) and kind.content == EMPTY and not kind.wildcard
    if not kind.text and (has_filler or node.text.strip(BLANKS)):
        kind.text = STRING


def _either(contents: Iterable[Content], anew: bool = False) -> tuple[Content, str | None]:
    """A content that accepts all that these do, and why it accepts more if it does."""
    if len(distinct := list(dict.fromkeys(contents))) == 1 and not anew:
        return distinct[0], None
    names = sorted({name for content in distinct for name in content.names})
    with suppress(TooLargeError):
        return express(reduce(Dfa.union, (content.automaton(names) for content in distinct)))
    return any_of(names), "an exact expression would be too long"


def by_name(schema: Schema, passive: Schema, reader: Reader) -> dict[str, ElementType]:
    """The learned types as a DTD sees them. Names below a wildcard keep what the documents show."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for context in reader.contexts.values():
        for parsed in (context.path[-1], *context.usage.attributes):
            spellings[expanded(parsed)].add(spelled(parsed))
    free = {
        name for kind in schema.types.values() if kind.wildcard for name in spellings[kind.name]
    }
    waiting = list(free)
    for name in waiting:
        waiting += set(passive.by_name[name].content.names) - free
        free.update(waiting)
    learned: dict[str, list[ElementType]] = defaultdict(list)
    for kind in schema.types.values():
        for name in spellings[kind.name] - free:
            learned[name].append(kind)

    def respelled(content: Content) -> Content:
        if content.name:
            names = choice(*map(element, spellings[content.name] & passive.by_name.keys()))
            return occurring(names, content.optional, content.repeated)
        return replace(content, parts=tuple(map(respelled, content.parts)))

    flat = {}
    for name, seen in passive.by_name.items():
        if not (kinds := learned[name]):
            flat[name] = seen
            continue
        contents = [occurring(kind.content, kind.nillable) for kind in kinds]
        names = {name for content in contents for name in content.names}
        forms = [form for name in names for form in spellings[name]]
        # Where names and spellings are not one to one, the expression must be found anew.
        if is_tangled := not len(names) == len(forms) == len(set(forms)):
            contents = [occurring(kind.in_order, kind.nillable) for kind in kinds]
        content, widened = _either(map(respelled, contents), anew=is_tangled)
        required = set.intersection(
            *(
                {a for n, each in k.attributes.items() if each.required for a in spellings[n]}
                for k in kinds
            )
        )
        flat[name] = ElementType(
            name,
            content,
            attributes={
                key: Attribute(STRING, each.required and key in required)
                for key, each in seen.attributes.items()
            },
            text=STRING
            if any(kind.text for kind in kinds) or (seen.text and content == EMPTY)
            else None,
            widened=widened or next(filter(None, (kind.widened for kind in kinds)), None),
        )
    return flat
