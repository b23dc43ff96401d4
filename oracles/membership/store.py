"""The cache file: answers in SQLite, each committed as it arrives."""

from __future__ import annotations

import json
import secrets
import sqlite3
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from lstar.core.alphabet import Alphabet, Word
from lstar.core.values import StandIn, StandIns, from_plain, plain_symbols, to_plain
from lstar.errors import CacheError, FormatError, InputError
from oracles.targets.identity import Identity

APPLICATION_ID = int.from_bytes(b"LSTR")
VERSION = 1
_SHARE_FOR_SYNCING = 0.03  # of the run's time

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS box (name TEXT NOT NULL, code TEXT NOT NULL, reading TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS answers (
    word TEXT PRIMARY KEY, answer TEXT NOT NULL, votes INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS confirmed (model TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS clues (word TEXT PRIMARY KEY, clue TEXT NOT NULL) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Store:
    def __init__(self, path: Path, alphabet: Alphabet) -> None:
        self.path = path
        # Only a call can show what an earlier run's stand-in means, so no two runs make the same.
        self._stand_ins = StandIns(f" #{secrets.token_hex(6)}")
        self._meanings: dict[StandIn, Hashable] = {}
        self._next_sync = monotonic()
        self._syncing = False
        with self._errors():
            symbols = plain_symbols(alphabet)
            self._spellings = [json.dumps(symbol) for symbol in symbols]
            self._alphabet = Alphabet(map(from_plain, symbols))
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
        self._db.execute("PRAGMA journal_mode = WAL")
        # Each commit goes on into the file itself, so that a copy needs no log beside it.
        self._db.execute("PRAGMA wal_autocheckpoint = 1")
        self._db.executescript(_SCHEMA)
        self._db.execute("PRAGMA synchronous = OFF")

    def require(self, identity: Identity) -> None:
        """Refuse answers that came from another box."""
        with self._errors():
            row = self._db.execute("SELECT * FROM box WHERE EXISTS (SELECT * FROM answers)")
            stored = Identity(*(row.fetchone() or identity))
        if stored[:2] in {identity[:2], *identity.stricter}:
            if stored.reading == identity.reading:
                return
            difference = f"holds {stored.reading}, not {identity.reading}"
        elif stored.name != identity.name:
            difference = f"holds the answers of another black box, {stored.name}"
        else:
            difference = f"was made before the code of {stored.name} changed, or its settings"
        raise CacheError(
            f"{self.path} {difference}. Use a new cache file or, if the answers are still the "
            "same, trust_cache=True"
        )

    def label(self, identity: Identity) -> None:
        with self._errors():
            self._db.execute(
                "REPLACE INTO box (rowid, name, code, reading) VALUES (1, ?, ?, ?)", identity[:3]
            )

    def answers(self, votes: int) -> dict[Word, Hashable]:
        """The answers that had at least this many votes, for words within the alphabet."""
        return self._by_word("SELECT word, answer FROM answers WHERE votes >= ?", votes)

    def clues(self) -> dict[Word, Any]:
        """What error messages gave away, so that a resumed run makes the same choices."""
        return self._by_word("SELECT word, clue FROM clues")

    def put_clue(self, word: Word, clue: tuple[Any, ...]) -> None:
        with self._errors():
            row = self._spelling(word), json.dumps(clue)
            self._db.execute("REPLACE INTO clues VALUES (?, ?)", row)

    def _spelling(self, word: Word) -> str:
        return f"[{','.join([self._spellings[symbol] for symbol in word])}]"

    def _by_word(self, query: str, *parameters: object) -> dict[Word, Hashable]:
        answers = {}
        with self._errors():
            for word, answer in self._db.execute(query, parameters):
                symbols: Any = from_plain(json.loads(word))
                with suppress(InputError):
                    answers[self._alphabet.encode(symbols)] = from_plain(json.loads(answer))
        return answers

    def revived(self, stored: Any) -> Hashable:
        """A stored answer with values for its stand-ins. Raises KeyError if one is not known."""
        if type(stored) is tuple:
            return tuple(map(self.revived, stored))
        return self._meanings[stored] if isinstance(stored, StandIn) else stored

    def recognise(self, stored: Any, answer: Any) -> None:
        """Learn what the stand-ins in a stored answer mean, from a new answer for its word."""
        if isinstance(stored, StandIn):
            self._meanings.setdefault(stored, answer)
            self._stand_ins.given.setdefault(answer, stored)
        elif type(stored) is tuple and isinstance(answer, tuple):
            for part, value in zip(stored, answer, strict=False):
                self.recognise(part, value)

    def put(self, word: Word, answer: Hashable, votes: int) -> None:
        row = self._spelling(word), json.dumps(to_plain(self._stand_ins.storable(answer))), votes
        # Waiting for the disk guards against a power cut. A slow box can afford it every time.
        syncing = (started := monotonic()) >= self._next_sync
        with self._errors():
            if syncing != self._syncing:
                self._db.execute(f"PRAGMA synchronous = {'NORMAL' if syncing else 'OFF'}")
                self._syncing = syncing
            self._db.execute("REPLACE INTO answers VALUES (?, ?, ?)", row)
        if syncing:
            self._next_sync += (monotonic() - started) / _SHARE_FOR_SYNCING

    def is_confirmed(self, model: str) -> bool:
        """Whether a run has confirmed the answers that the model with this digest rests on."""
        with self._errors():
            rows = self._db.execute("SELECT * FROM confirmed WHERE model = ?", [model])
            return bool(rows.fetchall())

    def note_confirmed(self, model: str) -> None:
        with suppress(sqlite3.Error):  # it only saves calls, and the run is finished
            self._db.execute("REPLACE INTO confirmed VALUES (?)", [model])

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, json.JSONDecodeError, FormatError) as error:
            raise CacheError(f"cannot use {self.path} as a cache: {error}") from None
