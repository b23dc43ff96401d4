"""Which contexts of one name share a type: all, unless their uses show a real difference."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from lstar.schema.contexts import Context
from lstar.schema.names import expanded
from lstar.schema.reading import Reader
from lstar.schema.usage import Usage

MAX_NAMES = 300
"""More different children than this are free-form content."""
_OFTEN = 10  # instances; in fewer, a child may be absent by chance
_RARE = 50  # a name is rare if about one instance in this many has it, or fewer
_MIN_FREE_FORM = 4  # instances, and rare names with text; fewer may be chance
_NAMES_PER_RARE = 3  # in free-form content, at least one name in this many is rare


@dataclass(eq=False)
class Group:
    name: str
    usage: Usage = field(default_factory=Usage)
    contexts: list[Context] = field(default_factory=list)
    children: dict[str, Group] = field(default_factory=dict)
    free_form: bool = False


def grouped(reader: Reader) -> dict[str, Group]:
    """The groups of the roots. Nothing below free-form content has a say in other groups."""
    usages = {path: reader.expanded_usage(c) for path, c in reader.contexts.items()}
    hidden: set[tuple[str, ...]] = set()
    while True:
        roots, groups = _partition(reader, usages, hidden)
        newly_free = {c.path for g in groups if g.free_form for c in g.contexts} - hidden
        if not newly_free:
            return roots
        hidden |= newly_free


def _partition(
    reader: Reader, usages: dict[tuple[str, ...], Usage], hidden: set[tuple[str, ...]]
) -> tuple[dict[str, Group], list[Group]]:
    visible, seen = [reader.top], set()
    for context in visible:
        for child in () if context.path in hidden else context.values():
            if child.path not in seen:
                seen.add(child.path)
                visible.append(child)
    # First by the parent's name, so that a rare grandparent does not pass for a difference.
    places: dict[tuple[str, ...], list[Context]] = defaultdict(list)
    for context in sorted(visible[1:], key=lambda context: context.path):
        places[tuple(map(expanded, context.path[-2:]))].append(context)
    by_name: dict[str, list[Group]] = defaultdict(list)
    totals = {key: Usage.of_all(usages[c.path] for c in some) for key, some in places.items()}
    home: dict[tuple[str, ...], Group] = {}
    for key in sorted(places, key=lambda key: (-totals[key].count, key)):
        alike = (group for group in by_name[key[-1]] if not _differ(group.usage, totals[key]))
        if (group := next(alike, None)) is None:
            by_name[key[-1]].append(group := Group(key[-1]))
        group.usage.absorb(totals[key])
        group.contexts += places[key]
        home[key] = group
    groups = [group for some in by_name.values() for group in some]
    for group in groups:
        names = group.usage.children.holders
        group.children = {n: home[group.name, n] for n in names if (group.name, n) in home}
        group.free_form = any(c.path in hidden for c in group.contexts) or _is_free_form(group)
    return {key[0]: home[key] for key in sorted(home) if len(key) == 1}, groups


def _differ(one: Usage, other: Usage) -> bool:
    names, other_names = one.children.holders.keys(), other.children.holders.keys()
    if bool(names) != bool(other_names):
        leaf, parent = (other, one) if names else (one, other)
        return not parent.has_text if leaf.has_text else bool(_lacked_by(leaf, parent))
    ours, theirs = _lacked_by(other, one), _lacked_by(one, other)
    if ours and theirs:
        return True
    well_known = min(one.count, other.count) >= _OFTEN
    return well_known and bool(ours or theirs or (names and names.isdisjoint(other_names)))


def _lacked_by(lacking: Usage, having: Usage) -> list[str]:
    """The children and attributes that one always has, and the other never."""
    holders, filled = having.children.holders, having.count - having.nils
    return [
        *(n for n in holders if holders[n] == filled and n not in lacking.children.holders),
        *(
            name
            for name, values in having.attributes.items()
            if values.count == having.count and name not in lacking.attributes
        ),
    ] * (lacking.count > lacking.nils)


def _is_free_form(group: Group) -> bool:
    """Whether child names are data: many are rare and hold text, and none is usual."""
    holders = group.usage.children.holders
    if len(holders) > MAX_NAMES:
        return True
    rare = [name for name in group.children if holders[name] <= 1 + group.usage.count // _RARE]
    values = sum(group.children[name].usage.has_text for name in rare)
    usual = 2 * max(holders.values(), default=0) > group.usage.count
    many = _NAMES_PER_RARE * len(rare) >= len(holders)
    return many and not usual and min(values, group.usage.count) >= _MIN_FREE_FORM
