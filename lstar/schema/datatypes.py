"""Cautious datatypes: only where every value is plainly one, and never a narrow one."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime

from lstar.schema.lexical import MAX_DIGITS

STRING = "string"
_FEWEST_NUMBERS = 2  # a single 1 or 2.0 may as well be a name or a version

_WHOLE = "(?:0|-?[1-9][0-9]{0,16})"  # a leading zero or a plus marks a code, not a quantity
_SHORT = f"(?!-?[0-9.]{{{MAX_DIGITS + 2}}})"  # the digits and a point
_DAY = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,9})?"
_ZONE = "(?:Z|[+-](?:0[0-9]|1[0-3]):[0-5][0-9])?"


def _every(pattern: str, padded: bool = False) -> Callable[[str], object]:
    """Matches values that each end in NUL, so that thousands take one call."""
    blanks = "[ \t\r\n]*+" if padded else ""
    return re.compile(f"(?:{blanks}(?:{pattern}){blanks}\0)*+").fullmatch


_TYPES = {
    "boolean": _every("true|false", padded=True),
    "integer": _every(_WHOLE, padded=True),
    "decimal": _every(rf"{_SHORT}(?:-?0|{_WHOLE})(?:\.[0-9]+)?", padded=True),
    "date": _every(_DAY),
    "dateTime": _every(f"{_DAY}T{_TIME}{_ZONE}"),
}


@dataclass
class Values:
    """What is known of the values in one place."""

    count: int = 0
    fitting: set[str] = field(default_factory=lambda: set(_TYPES))
    examples: set[str] = field(default_factory=set)
    """Only enough to tell whether they vary."""

    def add(self, values: Collection[str]) -> None:
        """Narrow the datatypes. The caller counts, since it may skip this for strings."""
        if not (self.fitting and values):
            return
        joined = "\0".join(values) + "\0"
        if "integer" in self.fitting and _TYPES["integer"](joined):
            self.fitting &= {"integer", "decimal"}
        else:
            self.fitting = {name for name in self.fitting if _TYPES[name](joined)}
        if self.fitting & {"date", "dateTime"} and not all(map(_is_day, set(values))):
            self.fitting = set()
        if self.fitting and len(self.examples) < _FEWEST_NUMBERS:
            self.examples.update(list(set(values))[:_FEWEST_NUMBERS])

    def absorb(self, other: Values) -> None:
        self.count += other.count
        self.fitting &= other.fitting
        self.examples |= other.examples

    @property
    def datatype(self) -> str:
        name = next((name for name in _TYPES if name in self.fitting), STRING)
        enough = _FEWEST_NUMBERS if name in ("integer", "decimal") else 1
        return name if len(self.examples) >= enough else STRING


def _is_day(value: str) -> bool:
    try:
        datetime.fromisoformat(value[:10])
    except ValueError:
        return False
    return True
