"""A schema from documents alone."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from lstar import passive
from lstar.core.alphabet import brief
from lstar.core.result import counted
from lstar.errors import InputError
from lstar.passive.inference import POSITIVE_ONLY
from lstar.schema.content import EMPTY, any_of, any_order, element, occurring
from lstar.schema.datatypes import STRING
from lstar.schema.grouping import MAX_NAMES, Group, grouped
from lstar.schema.model import Attribute, ElementType, Schema
from lstar.schema.names import XSI, spelled
from lstar.schema.reading import Reader, read
from lstar.schema.single_occurrence import EDGE, followers, single_occurrence
from lstar.schema.sources import Sources, documents
from lstar.schema.usage import Usage

METHODS = ("sore", *POSITIVE_ONLY)
_TRUSTED = 30  # instances; in fewer, a pattern may be an accident
_LOOSE_NAMES, _LOOSE_SHARE = 5, 0.8  # "several" and "most" in `_is_loose`; rules of thumb

Method: TypeAlias = Callable[[ElementType, Usage], None]


def infer(sources: Sources, *, method: str = "sore", k: int | None = None) -> Schema:
    """A schema that accepts these documents: files, folders of .xml files, or bytes.

    `method` and `k` pick a learner from accepted words in place of single-occurrence expressions.
    """
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {brief(method)}")
    if method == "sore" and k is not None:
        raise InputError("k goes with the methods testable and reversible")
    reader = read(documents(sources), keeps_words=method != "sore")
    return from_reader(reader, by_pairs if method == "sore" else partial(_by_words, method, k))


def from_reader(reader: Reader, method: Method) -> Schema:
    roots = grouped(reader)
    types: dict[Group, ElementType] = {}
    waiting = list(roots.values())
    for group in waiting:
        if group not in types:
            types[group] = element_type(group.name, group.usage, method, group.free_form)
            waiting += () if group.free_form else group.children.values()
    for group, kind in types.items():
        kind.children = {name: types[group.children[name]] for name in kind.content.names}
    notes = []
    if unread := sorted(reader.unread):
        notes.append(
            f"{counted(len(unread), 'entity', 'entities')} from outside the documents, such as "
            f"{brief(unread[0])}, counted as text and not loaded."
        )
    return Schema(
        {name: types[group] for name, group in roots.items()},
        notes=tuple(notes),
        flatten=lambda _: _by_name(reader, method),
        documents=reader.documents,
        as_roots=reader.root_usages(),
    )


def _by_name(reader: Reader, method: Method) -> dict[str, ElementType]:
    usages: dict[str, Usage] = defaultdict(Usage)
    for path in sorted(reader.contexts, key=lambda path: (len(path), path)):
        usages[spelled(path[-1])].absorb(reader.spelled_usage(reader.contexts[path]))
    return {
        name: element_type(name, usage, method, len(usage.children.holders) > MAX_NAMES)
        for name, usage in usages.items()
    }


def element_type(name: str, usage: Usage, method: Method, free_form: bool) -> ElementType:
    kind = ElementType(name, wildcard=free_form)
    kind.attributes = {
        key: Attribute(values.datatype, values.count == usage.count and key not in usage.defaulted)
        for key, values in sorted(usage.attributes.items())
    }
    kind.nillable = f"{{{XSI}}}nil" in usage.attributes
    kind.xsi_types, kind.misuses_xsi = frozenset(usage.xsi_types), usage.misuses_xsi
    kind.has_unread, kind.has_standalone_blanks = usage.has_unread, usage.has_standalone_blanks
    if not (names := usage.children.holders):
        if usage.has_filler or usage.nils == usage.count:
            kind.text = usage.text.datatype
    elif usage.has_text:
        kind.text, kind.content = STRING, EMPTY if free_form else any_of(names)
    elif not free_form:
        method(kind, usage)
    return kind


def by_pairs(kind: ElementType, usage: Usage) -> None:
    children = usage.children
    holders, pairs = children.holders, children.pairs
    kind.content = single_occurrence(
        pairs, lambda some: min(map(holders.__getitem__, some)) >= _TRUSTED
    )
    single = holders.keys() - children.repeated
    if children.repeated:
        unordered = any(a in single and b in single and (b, a) in pairs for a, b in pairs)
    else:  # nothing repeats, so a cycle can only come of different orders
        unordered = any(name in later for name, later in followers(pairs).items())
    if not unordered and _is_loose(usage):
        kind.content = any_of(holders, (EDGE, EDGE) in pairs)
    if unordered:
        filled = usage.count - usage.nils
        parts = (
            occurring(element(name), holders[name] < filled, name not in single)
            for name in sorted(holders)
        )
        kind.ordered, kind.content = kind.content, any_order(parts, (EDGE, EDGE) in pairs)


def _is_loose(usage: Usage) -> bool:
    """Several names, most of which stand alone but some together: the order is an accident."""
    names, pairs = usage.children.holders, usage.children.pairs
    alone = sum((EDGE, name) in pairs and (name, EDGE) in pairs for name in names)
    mostly_alone = len(names) >= _LOOSE_NAMES and alone >= _LOOSE_SHARE * len(names)
    return mostly_alone and any(a and b and a != b for a, b in pairs)


def _by_words(method: str, k: int | None, kind: ElementType, usage: Usage) -> None:
    from lstar.schema.deterministic import express

    dfa = passive.infer(usage.children.words, method=method, k=k)
    kind.content, kind.widened = express(dfa)
