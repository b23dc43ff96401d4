"""Square what the validator taught with the documents, which the schema must always accept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from lstar.schema.content import EMPTY, any_of
from lstar.schema.datatypes import STRING
from lstar.schema.deterministic import either
from lstar.schema.grouping import MAX_NAMES
from lstar.schema.inference import by_pairs, element_type
from lstar.schema.lexical import fit
from lstar.schema.model import Attribute, ElementType
from lstar.schema.names import BLANKS, expanded
from lstar.schema.parsing import SOME_MARKUP
from lstar.schema.reading import Reader
from lstar.schema.usage import Usage
from lstar.schema.xsi import NIL
from oracles.xml.trees import Document, Node


def seen_types(reader: Reader) -> dict[str, ElementType]:
    """One type for each name, which accepts all that the name holds anywhere."""
    usages: dict[str, Usage] = defaultdict(Usage)
    for path, context in reader.contexts.items():
        usages[expanded(path[-1])].absorb(reader.expanded_usage(context))
    types = {
        name: element_type(name, usage, by_pairs, len(usage.children.holders) > MAX_NAMES)
        for name, usage in usages.items()
    }
    for kind in types.values():
        kind.children = {name: types[name] for name in kind.content.names}
    return types


def cover(
    roots: dict[str, ElementType],
    trees: list[Document],
    seen: dict[str, ElementType],
    check_time: Callable[[], None],
) -> dict[str, ElementType]:
    """Widen the types until they accept the documents, and fill the places that were not reached.

    A validator may enforce more than a schema can say, such as children that an attribute decides.
    """
    roots = {n: roots.get(n, seen[n]) for n in sorted({tree.root.name for tree in trees})}
    refused: dict[ElementType, set[tuple[str, ...]]] = defaultdict(set)
    waiting = [(roots[tree.root.name], tree.root) for tree in trees]
    values: dict[tuple[ElementType, str], set[str]] = defaultdict(set)
    while waiting:
        check_time()
        kind, node = waiting.pop()
        if kind is seen[kind.name]:
            continue
        _cover_own(kind, node, seen[kind.name])
        given = {expanded(name): text for name, text in node.attributes.items()}
        is_nil = given.get(NIL, "").strip(BLANKS) in ("true", "1") and not node.parts
        for name, text in (given if is_nil else given | {"": node.text}).items():
            values[kind, name].add(text)
        if not (kind.wildcard or is_nil):
            if not kind.content.accepts(node.word):
                refused[kind].add(node.word)
            waiting += [(kind.children.setdefault(c.name, seen[c.name]), c) for c in node.children]
    for (kind, name), texts in values.items():
        if name and not fit(kind.attributes[name].datatype, texts):
            kind.attributes[name] = kind.attributes[name]._replace(datatype=STRING)
        elif not name and kind.text and not fit(kind.text, texts):
            kind.text = STRING
    for kind in refused:
        other = seen[kind.name]
        names = {name for word in refused[kind] for name in word}
        usual = any_of(names) if other.wildcard else other.content
        kind.content = either([kind.content, usual]).content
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
    kind.has_unread |= SOME_MARKUP in node.text
    present = set(map(expanded, node.attributes))
    for name in present - kind.attributes.keys():
        kind.attributes[name] = Attribute(seen.attributes[name].datatype, False)
    for name in kind.attributes.keys() - present:
        kind.attributes[name] = kind.attributes[name]._replace(required=False)
    has_filler = bool(node.text) and kind.content == EMPTY and not kind.wildcard
    if not kind.text and (has_filler or node.text.strip(BLANKS)):
        kind.text = STRING
