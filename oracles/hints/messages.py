"""Error messages as hints: a new message or a later position marks a word worth extending."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from lstar.core.alphabet import Word
from oracles.hints.secrets import Environment, looks_secret, mentions_secret

MAX_MESSAGE = 1000
MAX_LEADS = 2000
MAX_QUOTED = 100
_MAX_LEAD_LENGTH = 64
_QUOTED = re.compile(r"""(?<!\w)(?:'([^'\n]*)'|"([^"\n]*)"|[‘`“]([^\n]*?)[’`'”])(?!\w)""")
_POSITION = re.compile(
    r"\b(?:char(?:acter)?|pos(?:ition)?|offset|index|col(?:umn)?)\W{1,2}(\d{1,6})\b"
)
_LISTED = re.compile(r"(?:one of|expected|expecting|choose from|must be)\b:? ([^\n;()]+)", re.I)
_PROSE = re.compile(r"[^\W\d_]{2,}")
_LINKS = {"or", "and", "a", "an", "the", "of", "one", "at", "in", "but", "got", "not", "position"}


class Rejection(NamedTuple):
    """The answer False, with what the box said. It does not leave the teacher."""

    message: str


def rejection(error: BaseException) -> Rejection:
    try:
        message = f"{type(error).__name__} {error}"[:MAX_MESSAGE]
        place = getattr(error, "pos", None) or getattr(error, "offset", None)
    except Exception:  # a broken `__str__` is no reason to lose the verdict
        return Rejection("")
    return Rejection(f"{message} position {place}" if type(place) is int else message)


class Clue(NamedTuple):
    """What is kept of a message. Its text is not, since it may hold anything."""

    template: int
    position: int | None
    quoted: tuple[str, ...]


class Lead(NamedTuple):
    word: Word
    position: int | None
    quoted: tuple[str, ...]
    is_new_message: bool


def read_message(message: str, word: str) -> Clue:
    message = message[:MAX_MESSAGE].replace(repr(word), "''")
    for echo in (f"'{word}'", f'"{word}"', f"‘{word}’"):
        message = message.replace(echo, "''")
    prose, position, quoted = _parts(message)
    template = " ".join(part for part in prose if part not in word)
    news = tuple(text for text in quoted if len(text) == 1 or text.lower() not in word.lower())
    return Clue(zlib.crc32(template.encode(errors="replace")), position, news)


@lru_cache(maxsize=1024)
def _parts(message: str) -> tuple[list[str], int | None, list[str]]:
    positions, bare = _POSITION.findall(message.lower()), _QUOTED.sub("", message)
    quoted = ["".join(groups) for groups in _QUOTED.findall(message)]
    for listed in _LISTED.findall(bare):
        quoted += [text for text in re.split(r"[\s,|]+", listed) if text not in _LINKS]
    quoted = [text for text in quoted if text and not text.startswith("\\")]
    if quoted and mentions_secret(message):
        quoted = []
    return _PROSE.findall(bare), int(positions[-1]) if positions else None, quoted


class Messages:
    def __init__(self) -> None:
        self.quoted: dict[str, None] = {}
        """What the messages name, such as the keywords that were expected."""
        self.followed: set[Lead] = set()
        self._leads: dict[tuple[int, int | None, frozenset[str]], Lead] = {}
        self._templates: set[int] = set()
        self._environment = Environment()

    def hear(self, word: Word, text: str, clue: Clue) -> Clue | None:
        """Record a rejected word's clue. Returns it without secrets, or None if nothing is kept."""
        if len(word) > _MAX_LEAD_LENGTH or len(self._leads) >= MAX_LEADS:
            return None
        position = None if clue.position is None else min(clue.position, len(word))
        key = clue.template, position, frozenset(map(_sort, text[: position or 0]))
        news = (t for t in clue.quoted if len(t) > 1 and t not in self.quoted)
        if key in self._leads and not (
            len(self.quoted) < MAX_QUOTED and any(map(self._safe, news))
        ):
            return None
        quoted = tuple(filter(self._safe, clue.quoted))[:MAX_QUOTED]
        self.quoted |= dict.fromkeys(t for t in quoted if len(t) > 1)
        # The first message is what every wrong word gets.
        is_new = bool(self._templates) and clue.template not in self._templates
        self._leads.setdefault(key, Lead(word, position, quoted, is_new))
        self._templates.add(clue.template)
        return clue._replace(quoted=quoted)

    def _safe(self, text: str) -> bool:
        return not (looks_secret(text) or text in self._environment)

    def next_lead(self, is_live: Callable[[Word], bool]) -> Lead | None:
        """A new message first; then the error after the most varied and longest unknown prefix."""
        waiting = [
            (lead.is_new_message, len(sorts), lead.position or 0, -index, lead)
            for index, ((_, _, sorts), lead) in enumerate(self._leads.items())
            if lead not in self.followed
            and (
                lead.is_new_message
                or (lead.position and not is_live(lead.word[: lead.position - 1]))
            )
        ]
        return max(waiting)[-1] if waiting else None


def _sort(character: str) -> str:
    return "0" if character.isdigit() else "a" if character.isalpha() else character
