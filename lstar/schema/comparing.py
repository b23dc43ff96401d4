"""Compare two schemas element by element."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lstar.core.alphabet import Symbols
from lstar.schema.content import Content
from lstar.schema.declarations import AttributeRule, Declarations, read_dtd
from lstar.schema.dtd import dtd_contents
from lstar.schema.lexical import fit
from lstar.schema.model import Schema

_VERDICTS = ("equal", "narrower", "wider", "incomparable")
_WIDER_TYPES = {
    "ID": ("NMTOKEN", "NMTOKENS"),
    "IDREF": ("IDREFS", "NMTOKEN", "NMTOKENS"),
    "IDREFS": ("NMTOKENS",),
    "ENTITY": ("ENTITIES", "NMTOKEN", "NMTOKENS"),
    "ENTITIES": ("NMTOKENS",),
    "NMTOKEN": ("NMTOKENS",),
}


class Comparison(NamedTuple):
    """The first schema's declaration of one element, against the second's."""

    verdict: str
    """equal, narrower, wider or incomparable; different, if only in what it supplies, such as a
    default; or else only in first, or only in second."""
    extra: Symbols | None = None
    """Shortest children that only the first accepts."""
    missing: Symbols | None = None
    """Shortest children that only the second accepts."""
    others: tuple[str, ...] = ()
    """How their text and attributes differ."""


class _Difference(NamedTuple):
    text: str
    is_wider: bool
    is_narrower: bool


def compare(
    first: Schema | str | os.PathLike[str],
    second: Schema | str | os.PathLike[str],
    *,
    shared_names: bool = False,
) -> dict[str, Comparison]:
    """Each is a DTD file, or a schema, of which only the children in its DTD count.

    Between two files, text and attributes count too, and entities and notations that differ are
    listed as `&name;` and `NOTATION name`. With `shared_names`, only elements that both declare
    count, also as children.
    """
    (ours, our_rules), (theirs, their_rules) = (
        (dtd_contents(each)[0], None) if isinstance(each, Schema) else read_dtd(Path(each))
        for each in (first, second)
    )
    shared = ours.keys() & theirs.keys()
    found = {}
    for name in sorted(shared if shared_names else ours.keys() | theirs.keys()):
        if name not in shared:
            found[name] = _one_sided(name in ours)
            continue
        others = [*_differences(name, our_rules, their_rules)] if our_rules and their_rules else []
        found[name] = _compared(ours[name], theirs[name], shared if shared_names else None, others)
    if our_rules and their_rules:
        one, other = _definitions(our_rules), _definitions(their_rules)
        for name in sorted({name for name, _ in one.items() ^ other.items()}):
            if name in one and name in other:
                found[name] = Comparison("different")
            elif not shared_names:
                found[name] = _one_sided(name in one)
    return found


def _one_sided(in_first: bool) -> Comparison:
    return Comparison(f"only in {'first' if in_first else 'second'}")


def _compared(
    one: Content, other: Content, allowed: set[str] | None, others: list[_Difference]
) -> Comparison:
    names = sorted(n for n in {*one.names, *other.names} if allowed is None or n in allowed)
    ours, theirs = (content.automaton(names or ["#none"]) for content in (one, other))
    extra, missing = next((ours - theirs).words(), None), next((theirs - ours).words(), None)
    is_wider = extra is not None or any(each.is_wider for each in others)
    is_narrower = missing is not None or any(each.is_narrower for each in others)
    verdict = _VERDICTS[2 * is_wider + is_narrower]
    verdict = "different" if others and verdict == "equal" else verdict
    return Comparison(verdict, extra, missing, tuple(each.text for each in others))


def _differences(name: str, ours: Declarations, theirs: Declarations) -> Iterator[_Difference]:
    texts = [
        each.elements[name] == "ANY" or "#PCDATA" in each.elements[name] for each in (ours, theirs)
    ]
    if texts[0] != texts[1]:
        yield _Difference("also accepts text" if texts[0] else "lacks text", *texts)
    for key in sorted(ours.attributes[name].keys() | theirs.attributes[name].keys()):
        one, other = ours.attributes[name].get(key), theirs.attributes[name].get(key)
        if one != other:
            text = f"attribute {key} is {one or 'undeclared'}, against {other or 'undeclared'}"
            yield _Difference(text, not _within(one, other), not _within(other, one))


def _within(one: AttributeRule | None, other: AttributeRule | None) -> bool:
    """Whether the other allows every value that the one does, and leaving it out."""
    if other and other.use == "#REQUIRED" and not (one and one.use == "#REQUIRED"):
        return False
    if not (one and other):
        return one is None
    ours, theirs = _values(one), _values(other)
    if theirs is not None:
        return ours is not None and ours <= theirs
    if ours is not None and other.type in ("NMTOKEN", "NMTOKENS"):
        return fit(other.type, ours)
    return other.type in (one.type, "CDATA", *_WIDER_TYPES.get(one.type, ()))


def _values(rule: AttributeRule) -> set[str] | None:
    """All that it allows, if they are listed."""
    if rule.use == "#FIXED":
        return {rule.default or ""}
    listed = rule.type.partition("(")[2].removesuffix(")")
    return set(listed.split(" | ")) if listed else None


def _definitions(declared: Declarations) -> dict[str, str]:
    entities = {f"&{name};": text for name, text in declared.entities.items() if name[0] != "%"}
    return entities | {f"NOTATION {name}": text for name, text in declared.notations.items()}
