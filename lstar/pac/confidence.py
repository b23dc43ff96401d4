"""How wrong an automaton may be, given its errors on a sample that played no part in making it."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from itertools import islice

import numpy as np

from lstar.core.alphabet import brief
from lstar.core.result import percent
from lstar.errors import InputError
from lstar.models.finite import Automaton, Dfa
from lstar.pac.schedules import check_share
from lstar.pac.sizes import whole
from lstar.pac.sources import Source, draws_from, seeded

_MAX_ERRORS = 10**7  # the binomial sum has a term for each
_TOLERANCE = 1e-12  # relative; where the bisection stops


def clopper_pearson(errors: int, draws: int, delta: float) -> float:
    """The largest error rate that gives this few errors with probability at least δ."""
    check_share("delta", delta)
    if whole("errors", errors, 0, _MAX_ERRORS) > whole("draws", draws):
        raise InputError(f"{errors:,} errors cannot come from {draws:,} draws")
    counts = np.arange(errors + 1.0)
    log_ways = np.append(0, np.cumsum(np.log((draws - counts[:-1]) / counts[1:])))
    low, high = 0.0, 1.0
    while high - low > _TOLERANCE * high:
        rate = (low + high) / 2
        terms = log_ways + counts * math.log(rate) + (draws - counts) * math.log1p(-rate)
        low, high = (rate, high) if np.logaddexp.reduce(terms) >= math.log(delta) else (low, rate)
    return high


@dataclass(frozen=True)
class ErrorBound:
    errors: int
    draws: int
    delta: float
    bound: float

    def __str__(self) -> str:
        return (
            f"wrong on {self.errors:,} of {self.draws:,} draws. With {percent(1 - self.delta)} "
            "confidence, its error on their distribution is at most "
            f"{percent(rounded_up(self.bound))}."
        )


def rounded_up(share: float) -> float:
    """To three digits, for printing: a bound that is rounded down would claim too much."""
    return float(Context(prec=3, rounding=ROUND_CEILING).create_decimal(repr(share)))


def error_bound(
    automaton: Automaton,
    source: Source,
    delta: float = 0.01,
    draws: int | None = None,
    seed: int | None = 0,
) -> ErrorBound:
    """Bound the error on `draws` labelled words, or on all of a finite source.

    For a Mealy machine a label has one output for each symbol.
    """
    check_share("delta", delta)
    if draws is None and callable(source):
        raise InputError("a source that draws for ever needs a number of draws")
    errors = total = 0
    for word, label in islice(draws_from(source, seeded(seed)), draws):
        if isinstance(automaton, Dfa) and isinstance(label, str):
            raise InputError(f"the label {brief(label)} is text; a DFA needs true or false")
        [trace] = automaton.traces([automaton.alphabet.encode(word, "the sample")])
        truth = bool(label) if isinstance(automaton, Dfa) else label
        errors += trace != (tuple(label) if automaton.lag else (truth,))
        total += 1
    return ErrorBound(errors, total, delta, clopper_pearson(errors, total, delta))
