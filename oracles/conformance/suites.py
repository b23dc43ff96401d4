"""The complete W (Vasilevskii 1973, Chow 1978) and Wp (Fujiwara and others 1991) suites.

A target that passes one is equivalent to the minimal hypothesis, or has more than `extra` states
beyond the hypothesis's.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from lstar.core.alphabet import Word
from lstar.errors import TooLargeError
from lstar.models.finite import Automaton
from lstar.models.finite.analysis import access_words, separator

MAX_TESTS = 100_000_000
_MAX_EXTRA = 10_000  # with one symbol the tests are few, but long


def complete_suite(hypothesis: Automaton, extra: int, partial: bool) -> Iterator[Word]:
    """Access word · middle · suffix, with the short middles first.

    W uses every separating suffix throughout. With `partial`, for Wp, the longest middles get only
    the suffixes that identify the state that they reach.
    """
    width = len(hypothesis.alphabet)
    if hypothesis.size * width ** min(extra + 1, 64) > MAX_TESTS or extra > _MAX_EXTRA:
        raise TooLargeError(
            f"a complete suite for {extra} extra states would have over {MAX_TESTS:,} tests"
        )
    identifiers = state_identifiers(hypothesis)
    if not hypothesis.lag:  # a query shows only its last output, so a state's own needs a test
        identifiers = [list(dict.fromkeys([(), *own])) for own in identifiers]
    every_suffix = list(dict.fromkeys(suffix for own in identifiers for suffix in own))
    access = access_words(hypothesis)
    for length in range(extra + 2):
        for middle in product(range(width), repeat=length):
            for state, prefix in access.items():
                only_own = partial and length > extra
                reached = hypothesis.walk(middle, state)
                for suffix in identifiers[reached] if only_own else every_suffix:
                    yield prefix + middle + suffix


def state_identifiers(hypothesis: Automaton) -> list[list[Word]]:
    """For each state, suffixes that tell it from every other, from one splitting tree."""
    symbols = range(len(hypothesis.alphabet))
    identifiers: list[list[Word]] = [[] for _ in range(hypothesis.size)]
    blocks = [list(range(hypothesis.size))]
    for block in blocks:
        if len(block) > 1:
            suffix = separator(hypothesis, block[0], block[1], symbols)
            parts: dict[object, list[int]] = {}
            for state in block:
                identifiers[state].append(suffix)
                parts.setdefault(hypothesis.trace(suffix, state), []).append(state)
            blocks += parts.values()
    return [own or [()] for own in identifiers]
