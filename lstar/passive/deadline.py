"""A limit on time that every long loop of this package looks at."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import TypeVar

from lstar.core.alphabet import brief
from lstar.errors import InputError, TooLargeError

Item = TypeVar("Item")

_limit: ContextVar[tuple[float, float]] = ContextVar("limit", default=(math.inf, math.inf))
"""When time is up, and after how many seconds."""


class OutOfTimeError(TooLargeError):
    """`max_seconds` passed before there was a model."""


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Within another limit, the earlier one counts."""
    if seconds is None:
        seconds = math.inf
    if not (isinstance(seconds, Real) and seconds >= 0):
        raise InputError(f"max_seconds must be a number of at least 0, not {brief(seconds)}")
    token = _limit.set(min(_limit.get(), (time.monotonic() + seconds, seconds)))
    try:
        yield
    finally:
        _limit.reset(token)


def seconds_allowed() -> float:
    return _limit.get()[1]


def check_time() -> None:
    deadline, seconds = _limit.get()
    if time.monotonic() >= deadline:
        raise OutOfTimeError(f"the limit of {seconds:g} s was reached before a model was found")


def paced(items: Iterable[Item]) -> Iterable[Item]:
    """The items, with `check_time` called before each."""
    return items if _limit.get()[0] == math.inf else _checked(items)


def _checked(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        check_time()
        yield item
