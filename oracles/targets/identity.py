"""What tells one black box from another in a cache file."""

from __future__ import annotations

import hashlib
import inspect
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import chain, combinations, islice, product
from typing import Any, NamedTuple, TypeAlias

_Part: TypeAlias = tuple[str, str]

_MAX_STRICTER = 1024
_STATUSES = re.compile(r" \((?:True|False), (\[[\d, ]*\]), ")  # as `Command.fingerprint` has them


class Identity(NamedTuple):
    name: str
    code: str
    """A digest of the source, as far as it can be found."""
    reading: str
    """How words are passed and answers read."""
    stricter: frozenset[_Part] = frozenset()
    """Names and codes of this box with fewer statuses or exceptions that mean reject.

    Such a box gave the same answer or failed, and failures are not stored: its answers still hold.
    """


def identify(box: Any, answers: str, text_words: bool) -> Identity:
    choices = islice(product(*_parts(box, depth=4)), _MAX_STRICTER)
    (name, code), *stricter = (_joined(filter(None, parts)) for parts in choices)
    reading = f"{answers} for {'text' if text_words else 'tuples'}"
    return Identity(name, code, reading, frozenset(stricter))


def _joined(parts: Iterable[_Part]) -> _Part:
    names, sources = zip(*parts, strict=True)
    digest = hashlib.sha256("\0".join(sources).encode(errors="replace")).hexdigest()
    return " ".join(filter(None, names)).encode(errors="replace").decode(), digest


def _parts(box: Any, depth: int, ours: bool = False) -> Iterator[list[_Part | None]]:
    """Names and sources of a callable and what it wraps. Changing state is left out.

    After each part comes what it would be, if the box took fewer failures for rejections.
    """
    wrapped: list[Any] = []
    if hasattr(box, "fingerprint") and not isinstance(box, type):
        name, source = box.fingerprint()
        yield [(name, stricter) for stricter in _with_fewer_statuses(source)]
    elif isinstance(box, re.Pattern):
        yield [(f"regex {box.pattern!r}", str(box.flags))]
    elif isinstance(box, partial):
        wrapped, ours = [box.func, *box.args, *box.keywords.values()], False
    elif isinstance(box, tuple):
        wrapped = list(box)
    elif isinstance(box, dict):
        yield [("", repr(box))]
    elif is_dataclass(box) and type(box).__module__.startswith(("oracles.", "lstar.")):
        wrapped, ours = [getattr(box, field.name) for field in fields(box)], True
    elif isinstance(box, str | int | float):
        yield [(repr(box), "")]
    else:
        named = box if hasattr(box, "__qualname__") else type(box)
        module = getattr(named, "__module__", None) or ""
        part = f"{module}:{named.__qualname__}".lstrip(":"), _source(named, module)
        means_reject = ours and isinstance(box, type) and issubclass(box, BaseException)
        yield [part, None] if means_reject else [part]
        owner = getattr(box, "__self__", None)
        wrapped, ours = [] if owner is None or inspect.ismodule(owner) else [owner], False
        with suppress(TypeError, ValueError):
            captured = inspect.getclosurevars(box).nonlocals.values()
            wrapped += [v for v in captured if callable(v) or isinstance(v, str | re.Pattern)]
    for inner in wrapped:
        if depth:
            yield from _parts(inner, depth - 1, ours)
        else:
            yield [("", "")]


def _with_fewer_statuses(source: str) -> Iterator[str]:
    """A fingerprint itself, and then with each smaller set of a command's rejecting statuses."""
    yield source
    if found := _STATUSES.search(source):
        statuses = json.loads(found[1])
        fewer = (combinations(statuses, size) for size in reversed(range(len(statuses))))
        for kept in islice(chain.from_iterable(fewer), _MAX_STRICTER):
            yield f"{source[: found.start(1)]}{list(kept)}{source[found.end(1) :]}"


def _source(named: Any, module: str) -> str:
    # A module covers the function's helpers too. But a script also holds the call to `learn`,
    # and editing that changes no answer.
    try:
        own = inspect.getsource(named)
        return own if module == "__main__" else own + inspect.getsource(sys.modules[module])
    except (OSError, TypeError, KeyError):
        return ""
