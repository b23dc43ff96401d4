"""Symbols and outputs as JSON values. Reading one back never imports or runs anything."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np

from lstar.core.alphabet import brief
from lstar.errors import FormatError

_BASES: tuple[Any, ...] = (int, float, str, bytes, tuple, frozenset, Decimal, Fraction)
_MAX_DECIMAL_BITS = 14_000  # Python refuses to spell much longer integers in decimal
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=[>;,])")


@dataclass(frozen=True, repr=False)
class StandIn:
    """Takes the place of a value that a file cannot rebuild, such as a member of an Enum."""

    text: str

    def __repr__(self) -> str:
        return self.text


class StandIns:
    """Gives equal values one stand-in, and different values different ones, whatever their text.

    With a `mark` at the end of each text, they also differ from those made elsewhere.
    """

    def __init__(self, mark: str = "") -> None:
        self.given: dict[Hashable, StandIn] = {}
        self._taken: set[str] = set()
        self._numbers = count(2)
        self._mark = mark

    def storable(self, value: Hashable) -> Hashable:
        """The value, with a stand-in for each part that needs one."""
        if _base(value) is tuple:
            assert isinstance(value, tuple)
            return tuple(map(self.storable, value))
        if is_storable(value) and not isinstance(value, StandIn):
            return value
        if value not in self.given:
            text = own = _text(value) + self._mark
            while text in self._taken:
                text = f"{own} #{next(self._numbers)}"
            self._taken.add(text)
            self.given[value] = StandIn(text)
        return self.given[value]


def is_storable(value: Any) -> bool:
    """Whether it comes back from a file as an equal value."""
    if (base := _base(value)) in (tuple, frozenset):
        return all(map(is_storable, value))
    return base is not None


def _base(value: Any) -> Any:
    """The type that it is stored as. A subclass, such as an IntEnum, must compare as its base."""
    if isinstance(value, np.generic):
        value = value.item()
    own = type(value)
    if value is None or own in (str, int, bool, tuple, StandIn):
        return own
    return next((b for b in _BASES if isinstance(value, b) and own.__eq__ is b.__eq__), None)


def _text(value: Any) -> str:
    """As far as possible the same in every run."""
    own: Any = type(value)
    if isinstance(value, Enum):
        return f"{own.__name__}.{value.name or value.value}"
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(_text, value))) + "}"
    with suppress(Exception):  # a faulty `repr` must not cost the model
        if own.__repr__ is not object.__repr__:
            return _ADDRESS.sub("", repr(value))
        if own.__str__ is not object.__str__:
            return str(value)
        return _ADDRESS.sub("", f"{own.__name__}({vars(value)})")
    return f"<{own.__name__}>"


def to_plain(value: Any) -> Any:
    """Values that may need stand-ins, and share a file, go through one `StandIns` first."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (str, bool):
        return value
    base = _base(value)
    if base is int:
        number = int.__int__(value)
        return number if number.bit_length() <= _MAX_DECIMAL_BITS else {"int": hex(number)}
    if base is str:
        return str.__str__(value)
    if base is float:
        if math.isnan(value):
            raise FormatError("nan cannot be stored, since it does not equal itself")
        return float(value) if math.isfinite(value) else {"float": repr(float(value))}
    if base is tuple:
        return [to_plain(item) for item in value]
    if base is frozenset and is_storable(value):
        return {"frozenset": sorted(map(to_plain, value), key=repr)}
    if base is bytes:
        return {"bytes": value.hex()}
    if base is Decimal:
        return {"decimal": Decimal.__str__(value)}
    if base is Fraction:
        return {"fraction": to_plain(value.as_integer_ratio())}
    return {"object": _text(value)}


def plain_symbols(symbols: tuple[Hashable, ...]) -> list[Any]:
    """A later run finds its symbols by their spelling, so each needs one that is its own."""
    stand_ins = StandIns()
    spelled = [to_plain(stand_ins.storable(symbol)) for symbol in symbols]
    for value, stand_in in stand_ins.given.items():
        if type(value) is object or stand_in.text != _text(value):
            raise FormatError(
                f"the symbol {brief(value)} cannot be stored: it needs a repr that tells it from "
                "the others"
            )
    return spelled


def from_plain(plain: Any) -> Hashable:
    match plain:
        case None | str() | int() | float():
            return plain
        case list():
            return tuple(map(from_plain, plain))
        case {"float": "inf" | "-inf" as text}:
            return float(text)
        case {"frozenset": list(items)}:
            return frozenset(map(from_plain, items))
        case {"bytes": str(digits)} if not len(digits) % 2 and set(digits) <= _HEXADECIMAL:
            return bytes.fromhex(digits)
        case {"object": str(text)}:
            return StandIn(text)
    with suppress(ArithmeticError, TypeError, ValueError):
        match plain:
            case {"int": str(digits)}:
                return int(digits, 16)
            case {"decimal": str(text)} if not Decimal(text).is_nan():
                return Decimal(text)
            case {"fraction": [_, _] as pair} if None not in pair:
                ratio: Any = from_plain(pair)
                return Fraction(*ratio)
    raise FormatError(f"{brief(plain)} is not a symbol or an output")


_HEXADECIMAL = set("0123456789abcdefABCDEF")
