"""The cache file: answers in SQLite, each committed as it arrives."""

from __future__ import annotations

import hashlib
import inspect
import json
import re
import sqlite3
import sys
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lstar.alphabet import Alphabet, Word
from lstar.errors import CacheError, FormatError, InputError
from lstar.values import from_plain, to_plain

APPLICATION_ID = int.from_bytes(b"LSTR")
VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS box (name TEXT NOT NULL, code TEXT NOT NULL, reading TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS answers (
    word TEXT PRIMARY KEY, answer TEXT NOT NULL, votes INTEGER NOT NULL
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Identity(NamedTuple):
    name: str
    code: str
    """A digest of the source, as far as it can be found."""
    reading: str
    """How words are passed and answers read."""


class Store:
    def __init__(self, path: Path, alphabet: Alphabet) -> None:
        self.path = path
        self._alphabet = alphabet
        self._spellings = [json.dumps(to_plain(symbol)) for symbol in alphabet]
        with self._errors():
            self._db = sqlite3.connect(path.absolute(), isolation_level=None)
            try:
                self._check_or_create()
            except BaseException:
                self._db.close()
                raise

    def _check_or_create(self) -> None:
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != APPLICATION_ID:
            raise CacheError(f"{self.path} is a database, but not an lstar cache")
        if tables and version != VERSION:
            raise CacheError(f"{self.path} has version {version}, and this lstar reads {VERSION}")
        # A commit then costs a write but no wait for the disk, and still survives kill -9.
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.executescript(_SCHEMA)

    def require(self, identity: Identity) -> None:
        """Refuse answers that came from another box."""
        with self._errors():
            row = self._db.execute("SELECT * FROM box WHERE EXISTS (SELECT * FROM answers)")
            stored = Identity(*(row.fetchone() or identity))
        if stored == identity:
            return
        if stored.name != identity.name:
            difference = f"holds the answers of another black box, {stored.name}"
        elif stored.code != identity.code:
            difference = f"was made before the code of {stored.name} changed"
        else:
            difference = f"holds {stored.reading}, not {identity.reading}"
        raise CacheError(
            f"{self.path} {difference}. Use a new cache file or, if the answers are still the "
            "same, trust_cache=True (--trust-cache)"
        )

    def label(self, identity: Identity) -> None:
        with self._errors():
            self._db.execute(
                "REPLACE INTO box (rowid, name, code, reading) VALUES (1, ?, ?, ?)", identity
            )

    def answers(self, votes: int) -> dict[Word, Hashable]:
        """The answers that had at least this many votes, for words within the alphabet."""
        answers = {}
        with self._errors():
            rows = self._db.execute("SELECT word, answer FROM answers WHERE votes >= ?", [votes])
            for word, answer in rows:
                symbols: Any = from_plain(json.loads(word))
                with suppress(InputError):
                    answers[self._alphabet.encode(symbols)] = from_plain(json.loads(answer))
        return answers

    def put(self, word: Word, answer: Hashable, votes: int) -> None:
        spelling = f"[{','.join([self._spellings[symbol] for symbol in word])}]"
        row = spelling, json.dumps(to_plain(answer)), votes
        with self._errors():
            self._db.execute("REPLACE INTO answers VALUES (?, ?, ?)", row)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, json.JSONDecodeError, FormatError) as error:
            raise CacheError(f"cannot use {self.path} as a cache: {error}") from None


def identify(box: Any, answers: str, text_words: bool) -> Identity:
    names, sources = zip(*_parts(box, depth=4), strict=True)
    digest = hashlib.sha256("\0".join(sources).encode(errors="replace")).hexdigest()
    name = " ".join(filter(None, names)).encode(errors="replace").decode()
    return Identity(name, digest, f"{answers} for {'text' if text_words else 'tuples'}")


def _parts(box: Any, depth: int) -> Iterator[tuple[str, str]]:
    """Names and sources of a callable and what it wraps. Changing state is left out."""
    wrapped: list[Any] = []
    if hasattr(box, "fingerprint") and not isinstance(box, type):
        yield box.fingerprint()
    elif isinstance(box, re.Pattern):
        yield f"regex {box.pattern!r}", str(box.flags)
    elif isinstance(box, partial):
        wrapped = [box.func, *box.args, *box.keywords.values()]
    elif isinstance(box, tuple):
        wrapped = list(box)
    elif isinstance(box, dict):
        yield "", repr(box)
    elif is_dataclass(box) and type(box).__module__.startswith(("oracles.", "lstar.")):
        wrapped = [getattr(box, field.name) for field in fields(box)]
    elif isinstance(box, str | int | float):
        yield repr(box), ""
    else:
        named = box if hasattr(box, "__qualname__") else type(box)
        module = getattr(named, "__module__", None) or ""
        yield f"{module}:{named.__qualname__}".lstrip(":"), _source(named, module)
        owner = getattr(box, "__self__", None)
        wrapped = [] if owner is None or inspect.ismodule(owner) else [owner]
        with suppress(TypeError, ValueError):
            captured = inspect.getclosurevars(box).nonlocals.values()
            wrapped += [v for v in captured if callable(v) or isinstance(v, str | re.Pattern)]
    for part in wrapped:
        yield from _parts(part, depth - 1) if depth else [("", "")]


def _source(named: Any, module: str) -> str:
    # A module covers the function's helpers too. But a script also holds the call to `learn`,
    # and editing that changes no answer.
    try:
        own = inspect.getsource(named)
        return own if module == "__main__" else own + inspect.getsource(sys.modules[module])
    except (OSError, TypeError, KeyError):
        return ""
