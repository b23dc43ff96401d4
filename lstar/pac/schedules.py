"""How many draws each test of a hypothesis needs.

Test i lets a hypothesis with error above ε pass with probability at most δ_i. A schedule is a way
of splitting δ so that the δ_i sum to δ.
"""

import math
from collections.abc import Callable
from numbers import Real
from typing import TypeAlias

from lstar.errors import InputError

Schedule: TypeAlias = Callable[[int, float, float], int]


def check_accuracy(epsilon: float, delta: float) -> None:
    check_share("epsilon", epsilon)
    check_share("delta", delta)


def check_share(name: str, value: float) -> None:
    if not (isinstance(value, Real) and 0 < value < 1):
        raise InputError(f"{name} must be strictly between 0 and 1, not {value!r}")


def angluin_samples(i: int, epsilon: float, delta: float) -> int:
    """Angluin's r_i, the draws of the test that follows i others: δ_i = δ / 2^(i+1)."""
    _check(i, epsilon, delta)
    return _rounded_up(((i + 1) * math.log(2) - math.log(delta)) / epsilon)


def tight_samples(i: int, epsilon: float, delta: float) -> int:
    """The draws for δ_i = δ / ((i+1)(i+2)), which grow with ln i instead of i."""
    _check(i, epsilon, delta)
    return _rounded_up((math.log(delta) - math.log((i + 1) * (i + 2))) / math.log1p(-epsilon))


SCHEDULES: dict[str, Schedule] = {"angluin": angluin_samples, "tight": tight_samples}


def schedule_named(name: str) -> Schedule:
    if name not in SCHEDULES:
        raise InputError(f"unknown schedule {name!r}; choose from {', '.join(SCHEDULES)}")
    return SCHEDULES[name]


def _check(i: int, epsilon: float, delta: float) -> None:
    check_accuracy(epsilon, delta)
    if i < 0:
        raise InputError(f"the number of earlier tests cannot be negative, and is {i}")


def _rounded_up(draws: float) -> int:
    if math.isinf(draws):
        raise InputError("epsilon is so small that the number of draws overflows")
    return math.ceil(draws)
