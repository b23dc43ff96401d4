"""Shattering, VC dimension and the growth function."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstar.core.alphabet import Symbols
from lstar.errors import InputError, NoFitError, TooLargeError
from lstar.models.finite import Dfa
from lstar.pac.concepts.base import ConceptLearner, Flags
from lstar.pac.concepts.boolean import as_bits
from lstar.pac.sizes import whole

MAX_POINTS = 16  # each of their 2**n labellings is tried
_MAX_GROWTH_WORK = 200_000_000
_MAX_SYMBOLS_READ = 200_000_000
_SUBSET_OVERHEAD = 200  # the fixed cost of NumPy's calls, counted in hypotheses
_MAX_GROWTH_POINTS = 62  # a labelling is packed into a 64-bit integer
_MAX_LENGTH = 1000  # keeps counting the words quick

Labelling = tuple[bool, ...]


@dataclass(frozen=True)
class Shattering:
    """True if every labelling has a hypothesis."""

    hypotheses: dict[Labelling, ConceptLearner]
    failing: Labelling | None

    def __bool__(self) -> bool:
        return self.failing is None


def shatters(learner: ConceptLearner, points: Any, *, exhaustive: bool = False) -> Shattering:
    """Fit each labelling in turn, up to the first that fails unless `exhaustive`."""
    hypotheses, failing = {}, None
    count = whole("the number of points", len(points), 1, MAX_POINTS)
    for labelling in product((False, True), repeat=count):
        try:
            hypotheses[labelling] = copy(learner).fit(points, labelling)
        except NoFitError:
            failing = failing or labelling
            if not exhaustive:
                break
    return Shattering(hypotheses, failing)


@dataclass(frozen=True)
class Dimension:
    """The VC dimension is from `lower` to `upper`; `points` is a shattered set."""

    points: tuple[Any, ...]
    upper: int

    @property
    def lower(self) -> int:
        return len(self.points)

    @property
    def exact(self) -> bool:
        return self.lower == self.upper


def vc_dimension(matrix: ArrayLike, max_seconds: float = 600) -> int:
    """The exact dimension of a class given as a Boolean matrix, hypotheses × points."""
    found = largest_shattered(matrix, max_seconds)
    if not found.exact:
        raise TooLargeError(
            f"after {max_seconds:g} s the dimension is only known to be from {found.lower} to "
            f"{found.upper}; largest_shattered returns such bounds"
        )
    return found.lower


def largest_shattered(matrix: ArrayLike, max_seconds: float = 10) -> Dimension:
    """Search depth first. Subsets of a shattered set are shattered, so candidates only shrink."""
    table = _distinct_rows(matrix)
    columns = [
        int.from_bytes(np.packbits(column, bitorder="little"), "little") for column in table.T
    ]
    everyone = (1 << len(table)) - 1
    # A point and its mirror image split the hypotheses alike, so one of them is enough.
    distinct = {min(c, everyone ^ c): point for point, c in reversed(list(enumerate(columns)))}
    distinct.pop(0, None)
    upper = min(len(distinct), len(table).bit_length() - 1)
    deadline = time.monotonic() + max_seconds
    best: tuple[int, ...] = ()

    def extend(chosen: tuple[int, ...], groups: list[int], candidates: list[int]) -> None:
        """`groups` are the hypotheses for each labelling of `chosen`, smallest first."""
        nonlocal best
        best = max(best, chosen, key=len)
        if time.monotonic() > deadline:
            raise TimeoutError
        # To beat the best, each half of each group must be able to split this often again.
        least = 1 << len(best) - len(chosen)
        for group in groups:
            most = group.bit_count() - least
            candidates = [
                p for p in candidates if least <= (group & columns[p]).bit_count() <= most
            ]
            if len(chosen) + len(candidates) <= len(best):
                return
        for index, point in enumerate(candidates):
            if len(best) == upper or len(chosen) + len(candidates) - index <= len(best):
                return
            ones = [group & columns[point] for group in groups]
            halves = sorted([*ones, *map(int.__xor__, groups, ones)], key=int.bit_count)
            extend((*chosen, point), halves, candidates[index + 1 :])

    with suppress(TimeoutError):
        extend((), [everyone], sorted(distinct.values()))
        upper = len(best)
    return Dimension(best, upper)


def _distinct_rows(matrix: ArrayLike) -> Flags:
    table = as_bits(matrix)
    if np.ndim(matrix) != 2 or not len(table):
        raise InputError("a class is a matrix, hypotheses × points, with at least one hypothesis")
    _, firsts = np.unique(np.packbits(table, axis=1), axis=0, return_index=True)
    return table[firsts]


def growth(matrix: ArrayLike, count: int) -> int:
    """The most labellings that the class gives any `count` of its points."""
    table = _distinct_rows(matrix)
    if whole("count", count, 0, _MAX_GROWTH_POINTS) > table.shape[1]:
        raise InputError(f"the class has only {table.shape[1]} points")
    weights, best, work = 1 << np.arange(count), 1, 0
    for points in combinations(range(table.shape[1]), count):
        best = max(best, len(np.unique(table[:, list(points)] @ weights)))
        if best == min(1 << count, len(table)):
            break
        if (work := work + (len(table) + _SUBSET_OVERHEAD) * count) > _MAX_GROWTH_WORK:
            raise TooLargeError(f"too many sets of {count} points; the growth is at least {best:,}")
    return best


def sauer_bound(dimension: int, count: int) -> int:
    """The most labellings that any class of this dimension gives `count` points."""
    most = min(whole("dimension", dimension, 0), whole("count", count, 0))
    return sum(math.comb(count, size) for size in range(most + 1))


def automata_matrix(automata: Sequence[Dfa], length: int) -> tuple[Flags, list[Symbols]]:
    """Which automaton accepts which of the words up to `length`, and those words."""
    if not automata or not all(isinstance(dfa, Dfa) for dfa in automata):
        raise InputError("a class of languages is a list of DFAs")
    alphabet = automata[0].alphabet
    if any(set(dfa.alphabet) != set(alphabet) for dfa in automata):
        raise InputError("the automata must have one alphabet")
    lengths = range(whole("length", length, 0, _MAX_LENGTH) + 1)
    if sum(n * len(alphabet) ** n for n in lengths) * len(automata) > _MAX_SYMBOLS_READ:
        raise TooLargeError(f"there are too many words up to length {length}")
    words = [alphabet.decode(w) for n in lengths for w in product(range(len(alphabet)), repeat=n)]
    return np.array([dfa.classify(words) for dfa in automata]), words


def automata_dimension(automata: Sequence[Dfa], length: int, max_seconds: float = 10) -> Dimension:
    """The dimension over the words up to `length`, with a shattered set of words."""
    matrix, words = automata_matrix(automata, length)
    found = largest_shattered(matrix, max_seconds)
    return Dimension(tuple(words[point] for point in found.points), found.upper)
