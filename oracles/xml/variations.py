"""Ways to make new values that are like a given one, for copies that must differ."""

from __future__ import annotations

import string
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from typing import TypeAlias

Variation: TypeAlias = Callable[[str, int], str | None]
"""From a value and a number from 1, the new value of that number, if there is one."""

_WHEELS = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
_OPPOSITES = {"true": "false", "false": "true"}


def variations(seen: Sequence[str]) -> list[Variation]:
    """Those that are likelier to give many valid values come first."""
    return [_with_digits, _days_later, _counted, _turned, _with_letters, partial(_other, seen)]


def _with_digits(text: str, number: int) -> str:
    return f"{text}{number}1"  # a last zero would not change a fraction


def _days_later(text: str, number: int) -> str | None:
    try:
        return f"{date.fromisoformat(text[:10]) + timedelta(number)}{text[10:]}"
    except (ValueError, OverflowError):
        return None


def _counted(text: str, number: int) -> str | None:
    return str(number) if text.isdecimal() else None


def _turned(text: str, number: int) -> str | None:
    """As an odometer turns, so that the shape stays."""
    characters = []
    for character in reversed(text):
        wheel = next((wheel for wheel in _WHEELS if character in wheel), character)
        number, steps = divmod(number, len(wheel))
        characters.append(wheel[(wheel.index(character) + steps) % len(wheel)])
    return None if number else "".join(reversed(characters))


def _with_letters(text: str, number: int) -> str | None:
    letters = "".join(string.ascii_lowercase[int(digit)] for digit in str(number))
    return text + (letters.upper() if text.isupper() else letters)


def _other(seen: Sequence[str], text: str, number: int) -> str | None:
    others = [_OPPOSITES[text]] if text in _OPPOSITES else [each for each in seen if each != text]
    return others[number - 1] if number <= len(others) else None
