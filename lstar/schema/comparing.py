"""Compare two schemas element by element, as languages of children."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from lstar.alphabet import Symbols
from lstar.schema.content import Content
from lstar.schema.dtd import dtd_contents, read_dtd
from lstar.schema.model import Schema


class Comparison(NamedTuple):
    """The first schema's content for one element, against the second's."""

    verdict: str
    """equal, narrower, wider or incomparable; or else only in first, or only in second."""
    extra: Symbols | None = None
    """Shortest children that only the first accepts."""
    missing: Symbols | None = None
    """Shortest children that only the second accepts."""


def compare(
    first: Schema | str | os.PathLike[str],
    second: Schema | str | os.PathLike[str],
    *,
    shared_names: bool = False,
) -> dict[str, Comparison]:
    """Each is a DTD file, or a schema taken as its DTD. Text and attributes play no part.

    With `shared_names`, only names that both declare count, as elements and as children.
    """
    ours, theirs = (
        dtd_contents(each)[0] if isinstance(each, Schema) else read_dtd(Path(each))
        for each in (first, second)
    )
    shared = ours.keys() & theirs.keys()
    found = {}
    for name in sorted(shared if shared_names else ours.keys() | theirs.keys()):
        if name in shared:
            found[name] = _compared(ours[name], theirs[name], shared if shared_names else None)
        else:
            found[name] = Comparison(f"only in {'first' if name in ours else 'second'}")
    return found


def _compared(one: Content, other: Content, allowed: set[str] | None) -> Comparison:
    names = sorted(n for n in {*one.names, *other.names} if allowed is None or n in allowed)
    ours, theirs = (content.automaton(names or ["#none"]) for content in (one, other))
    extra, missing = next((ours - theirs).words(), None), next((theirs - ours).words(), None)
    verdicts = ("equal", "narrower", "wider", "incomparable")
    return Comparison(verdicts[2 * (extra is not None) + (missing is not None)], extra, missing)
