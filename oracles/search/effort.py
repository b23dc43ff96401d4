"""How long a search goes on, and where it waits for answers."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import count
from numbers import Real

from lstar.core.alphabet import Word, brief
from lstar.errors import InputError

_MAX_DOUBLINGS = 10
PAUSE: Word = (-1,)
"""In a stream of words: what follows depends on the answers so far, so ask for them now."""


def check_effort(effort: float) -> float:
    if not (isinstance(effort, Real) and effort >= 0):
        raise InputError(f"effort must be a number from 0, not {brief(effort)}")
    return effort


def passes(effort: float) -> Iterable[float]:
    """The effort of each pass of a search. Infinite effort doubles until something stops it."""
    if effort == math.inf:
        return (2.0 ** min(doublings, _MAX_DOUBLINGS) for doublings in count())
    return [effort] if effort else []
