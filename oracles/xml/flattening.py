"""Types that were learned from a validator, as a DTD sees them: one for each spelled name."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from lstar.schema.content import EMPTY, Content, choice, element, occurring
from lstar.schema.datatypes import STRING
from lstar.schema.deterministic import either
from lstar.schema.model import Attribute, ElementType, Schema
from lstar.schema.names import expanded, spelled
from lstar.schema.reading import Reader

Spellings = dict[str, set[str]]


def by_name(passive: Schema, reader: Reader, schema: Schema) -> dict[str, ElementType]:
    """Names at or below a wildcard keep what the documents show."""
    elements: Spellings = defaultdict(set)
    attributes: Spellings = defaultdict(set)
    for context in reader.contexts.values():
        elements[expanded(context.path[-1])].add(spelled(context.path[-1]))
        for parsed in context.usage.attributes:
            attributes[expanded(parsed)].add(spelled(parsed))
    waiting = [n for kind in schema.types.values() if kind.wildcard for n in elements[kind.name]]
    free = set(waiting)
    for name in waiting:
        below = set(passive.by_name[name].content.names) - free
        free |= below
        waiting += below
    learned: dict[str, list[ElementType]] = defaultdict(list)
    for kind in schema.types.values():
        for name in elements[kind.name] - free:
            learned[name].append(kind)
    return {
        name: _joined(seen, learned[name], elements, attributes) if learned[name] else seen
        for name, seen in passive.by_name.items()
    }


def _joined(
    seen: ElementType, kinds: list[ElementType], elements: Spellings, attributes: Spellings
) -> ElementType:
    content, widened = either(_respelled(kind, elements) for kind in kinds)
    joined = ElementType(seen.name, content, has_unread=seen.has_unread)
    joined.has_standalone_blanks = seen.has_standalone_blanks
    joined.widened = widened or next(filter(None, (kind.widened for kind in kinds)), None)
    if any(kind.text for kind in kinds) or (seen.text and content == EMPTY):
        joined.text = STRING
    demands = [
        {form for n, each in kind.attributes.items() if each.required for form in attributes[n]}
        for kind in kinds
    ]
    for name, each in seen.attributes.items():
        required = each.required and all(name in demanded for demanded in demands)
        joined.attributes[name] = Attribute(STRING, required)
    return joined


def _respelled(kind: ElementType, elements: Spellings) -> Content:
    def respell(content: Content) -> Content:
        if content.name:
            forms = choice(*map(element, elements[content.name]))
            return occurring(forms, content.optional, content.repeated)
        return replace(content, parts=tuple(map(respell, content.parts)))

    # An unordered group holds only distinct single names.
    forms = [form for name in kind.content.names for form in elements[name]]
    is_plain = len(kind.content.names) == len(forms) == len(set(forms))
    return occurring(respell(kind.content if is_plain else kind.in_order), kind.nillable)
