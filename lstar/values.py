"""Symbols and outputs as JSON values that come back with the same type."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from lstar.alphabet import brief
from lstar.errors import FormatError


def to_plain(value: Hashable) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (str, int, bool):
        return value
    if type(value) is float:
        return value if math.isfinite(value) else {"float": repr(value)}
    if isinstance(value, tuple):
        return [to_plain(item) for item in value]
    if type(value) is frozenset:
        return {"frozenset": sorted(map(to_plain, value), key=repr)}
    if type(value) is bytes:
        return {"bytes": value.hex()}
    raise FormatError(
        f"{brief(value)} cannot be stored: symbols and outputs in files are str, int, float, "
        "bool, None, bytes, or tuples and frozensets of them"
    )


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
    raise FormatError(f"{brief(plain)} is not a symbol or an output")


_HEXADECIMAL = set("0123456789abcdefABCDEF")
