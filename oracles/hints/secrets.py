"""What must not become a query, since queries go to the box, the cache and the report."""

from __future__ import annotations

import os
import re
from itertools import pairwise

_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_PART = re.compile(
    r".*(passw(or)?d|passphrase|passcode|secret|credential|apikey|authtoken)s?"
    r"|pwd?|pass|pin|otp|auth|authorization|bearer|salt|private|priv|dsn|hmac|jwt|nonce"
)
_CREDENTIAL = re.compile(
    r"://[\w.%+-]*:[^/\s\[(]*@|-----BEGIN|\b(?i:bearer|basic) \S{8}"
    r"|\b(AKIA|ASIA|AIza|eyJ|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[spr]k[-_]|hf_)[\w-]{8}"
)
_SETTING = re.compile(r"(?<![\w-])([\w-]+)['\"]?\s*[:=]\s*\S")
_RUN = re.compile(r"[A-Za-z0-9+/]{12,}")
_MIN_SHARED = 6  # shorter text occurs in the environment by chance
_KEY_LENGTH, _KEY_STRIDE = 32, 4  # a run this long, or changing kind this often, may be a key


def is_secret_name(name: str, assigned: bool = True) -> bool:
    """A lexer compares its `token` with keywords, so that name counts only where it is assigned."""
    parts = [part.lower() for part in _NAME_PARTS.findall(name)]
    doubtful = assigned or len(parts) > 1 or name.isupper()
    return any(_SECRET_PART.fullmatch(p) or (doubtful and p in ("token", "key")) for p in parts)


def mentions_secret(line: str) -> bool:
    """Whether a line of a script or a message may hold one."""
    names = re.findall(r"[A-Za-z_][\w-]*", line)
    return any(is_secret_name(name, assigned=False) for name in names) or looks_secret(line)


def looks_secret(text: str) -> bool:
    if _CREDENTIAL.search(text) or any(map(is_secret_name, _SETTING.findall(text))):
        return True
    long_parts = (part for part in re.split(r"[\W_]+", text) if part != text)
    if any(_SECRET_PART.fullmatch(p.lower()) for p in long_parts) and text.isprintable():
        return " " not in text
    return any(map(_looks_random, _RUN.findall(text)))


def _looks_random(run: str) -> bool:
    """Words and numbers seldom change between digits, small letters and capitals."""
    kinds = [(c.isdigit(), c.isupper()) for c in run]
    changes = sum(a != b for a, b in pairwise(kinds))
    return len(run) >= _KEY_LENGTH or _KEY_STRIDE * changes >= len(run)


class Environment:
    """The environment's values, only to recognise them: `text in environment`."""

    def __init__(self) -> None:
        self._values = [value.lower() for value in os.environ.values() if value]
        self._items = {item for value in self._values for item in re.split(r"[\s,:;|=/@]+", value)}
        self._telling = [
            value.lower()
            for name, value in os.environ.items()
            if len(value) >= (_MIN_SHARED // 2 if is_secret_name(name) else _MIN_SHARED)
        ]

    def __contains__(self, text: str) -> bool:
        text = text.lower()
        plain = text.replace("\\", "")  # as it was before `re.escape`
        return (
            text in self._items
            or text in self._values
            or any(value in plain for value in self._telling)
            or (len(text) >= _MIN_SHARED and any(text in value for value in self._values))
        )
