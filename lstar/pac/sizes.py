"""How many examples suffice for error at most ε with probability 1 − δ.

Class sizes are astronomic, so they are handled as logarithms, and the sums as exact fractions.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from numbers import Integral, Real

from lstar.core.alphabet import brief
from lstar.errors import InputError, TooLargeError
from lstar.pac.schedules import check_accuracy, schedule_named

# Limits on arguments, which keep the arithmetic quick and in range.
_MAX_WIDTH, _MAX_VARIABLES, _MAX_STATES, _MAX_EXAMPLES = 1000, 10_000, 1_000_000, 10**100
_TOLERANCE = 1e-9  # relative; where the bisection stops

_LN2, _LN3 = Fraction(math.log(2)), Fraction(math.log(3))


def whole(name: str, value: int, least: int = 1, most: float = math.inf) -> int:
    if not (isinstance(value, Integral) and value >= least):
        raise InputError(f"{name} must be a whole number from {least}, not {brief(value)}")
    if value > most:
        raise TooLargeError(f"{name} may be at most {most:,}")
    return int(value)


def occam_samples(size: float, epsilon: float, delta: float, *, log: bool = False) -> int:
    """For any consistent hypothesis from a class of this size. With `log`, `size` is ln |H|."""
    if not (isinstance(size, Real) and (0 if log else 1) <= size < math.inf):
        raise InputError(
            f"the size must be finite and at least {0 if log else 1}, not {brief(size)}"
        )
    logarithm = size if log else math.log(size)
    exact = Fraction(logarithm if isinstance(logarithm, int) else float(logarithm))
    return _occam(exact, epsilon, delta)


def _occam(log_size: Fraction, epsilon: float, delta: float) -> int:
    check_accuracy(epsilon, delta)
    return math.ceil((log_size - Fraction(math.log(delta))) / Fraction(float(epsilon)))


def conjunction_samples(variables: int, epsilon: float, delta: float) -> int:
    return dnf_samples(variables, 1, epsilon, delta)


def dnf_samples(variables: int, terms: int, epsilon: float, delta: float) -> int:
    """For a consistent k-term DNF. Learning it as a k-CNF takes `cnf_samples` instead."""
    return _occam(whole("variables", variables) * whole("terms", terms) * _LN3, epsilon, delta)


def clause_count(variables: int, width: int) -> int:
    """The clauses of at most `width` literals on distinct variables, the empty one included."""
    most = min(whole("variables", variables), whole("k", width, most=_MAX_WIDTH))
    return sum(math.comb(variables, size) << size for size in range(most + 1))


def cnf_samples(variables: int, width: int, epsilon: float, delta: float) -> int:
    return _occam(clause_count(variables, width) * _LN2, epsilon, delta)


def boolean_function_samples(variables: int, epsilon: float, delta: float) -> int:
    return _occam(2 ** whole("variables", variables, most=_MAX_VARIABLES) * _LN2, epsilon, delta)


def dfa_samples(states: int, symbols: int, epsilon: float, delta: float) -> int:
    """For any consistent DFA of at most n states over k symbols, of which there are n^(nk)·2^n."""
    tables = whole("states", states) * whole("symbols", symbols) * Fraction(math.log(states))
    return _occam(tables + states * _LN2, epsilon, delta)


def natarajan_samples(length: int, dimension: int, epsilon: float, delta: float) -> int:
    """For a class of this dimension over binary words up to `length`."""
    exponent = (whole("length", length, 0) + 1) * whole("dimension", dimension, 0)
    return _occam(exponent * _LN2, epsilon, delta)


def threshold_samples(epsilon: float, delta: float) -> int:
    """For a threshold on the real line, with error on either side."""
    return _occam(_LN2, epsilon, delta)


def lexicographic_samples(epsilon: float, delta: float, *, polynomial: bool = False) -> int:
    """For the lexicographic threshold: exact, or loosened to 1/(δε)."""
    check_accuracy(epsilon, delta)
    if polynomial:  # in decimal, so that 1/(0.01 · 0.01) is not rounded up to 10,001
        return math.ceil(1 / (Fraction(repr(float(epsilon))) * Fraction(repr(float(delta)))))
    return math.ceil(Fraction(math.log(delta)) / Fraction(math.log1p(-epsilon)))


def vc_samples(dimension: int, epsilon: float, delta: float) -> int:
    """For any consistent hypothesis from a class of this VC dimension (Blumer and others 1989)."""
    check_accuracy(epsilon, delta)
    if dimension == math.inf:
        raise InputError("no number of examples suffices for a class of infinite VC dimension")
    confidence = 4 * Fraction(1 - math.log2(delta))
    capacity = 8 * whole("dimension", dimension, 0) * Fraction(math.log2(13) - math.log2(epsilon))
    return math.ceil((confidence + capacity) / Fraction(float(epsilon)))


def lstar_samples(states: int, epsilon: float, delta: float, schedule: str = "angluin") -> int:
    """The most calls to EX that L* makes for a target of n states: n tests, each in full."""
    draws = schedule_named(schedule)
    return sum(draws(i, epsilon, delta) for i in range(whole("states", states, most=_MAX_STATES)))


def epsilon_for(examples: int, bound: Callable[[float, float], int], delta: float) -> float:
    """The least ε for which `bound(ε, δ)` is at most `examples`; 1 if they buy nothing."""
    low, high = 0.0, 1.0
    whole("examples", examples, 0, _MAX_EXAMPLES)
    while high - low > _TOLERANCE * high:
        middle = (low + high) / 2
        low, high = (low, middle) if bound(middle, delta) <= examples else (middle, high)
    return high
