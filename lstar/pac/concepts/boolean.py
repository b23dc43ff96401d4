"""Concepts on vectors of bits (Valiant 1984, Pitt and Valiant 1988)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from lstar.errors import InputError, TooLargeError
from lstar.pac import sizes
from lstar.pac.concepts.base import ConceptLearner, Flags, Table, as_table

MAX_CLAUSES = 10_000_000
_PRINTED_CLAUSES = 40


def as_bits(examples: ArrayLike) -> Flags:
    table = as_table(examples, None)
    if table.dtype == bool:
        return table
    if table.dtype.kind not in "iuf" or not ((bits := table == 1) | (table == 0)).all():
        raise InputError("every feature must be 0 or 1")
    flags: Flags = bits
    return flags


@dataclass
class _OnBits(ConceptLearner):
    def _points(self, examples: ArrayLike) -> Table:
        return as_bits(examples)


@dataclass(frozen=True)
class Above:
    """The vectors that come after `threshold` in lexicographic order."""

    threshold: tuple[bool, ...]

    def contains(self, points: Table) -> Flags:
        differs = points != np.array(self.threshold)
        flags: Flags = differs.any(axis=1) & points[np.arange(len(points)), differs.argmax(axis=1)]
        return flags

    def describe(self, names: Sequence[str]) -> str:
        return f"({', '.join(names)}) > {''.join(str(int(bit)) for bit in self.threshold)}"


@dataclass
class LexicographicThreshold(_OnBits):
    """The threshold is the largest negative example, or all zeros."""

    def samples(self, features: int, epsilon: float, delta: float) -> int:
        return sizes.lexicographic_samples(epsilon, delta)

    def _propose(self, positive: Table, negative: Table) -> Above:
        width = negative.shape[1]
        return Above(tuple(map(bool, max(map(np.ndarray.tobytes, negative), default=bytes(width)))))


@dataclass(frozen=True)
class Cnf:
    """An AND of ORs. Literal 2v is variable v, and 2v + 1 its negation."""

    clauses: tuple[tuple[int, ...], ...]

    def contains(self, points: Table) -> Flags:
        false_for = _falsified(points)
        broken = np.zeros(false_for.shape[1], np.uint64)
        for clause in self.clauses:
            broken |= np.bitwise_and.reduce(false_for[list(clause)])
        flags: Flags = np.unpackbits(broken.view(np.uint8), count=len(points)) == 0
        return flags

    def describe(self, names: Sequence[str]) -> str:
        texts = []
        for clause in self.clauses[:_PRINTED_CLAUSES]:
            text = " or ".join("not " * (literal % 2) + names[literal // 2] for literal in clause)
            texts.append(f"({text})" if len(clause) > 1 else text or "false")
        if (more := len(self.clauses) - len(texts)) > 0:
            texts.append(f"{more:,} more clauses")
        return " and ".join(texts) or "true"


def _falsified(points: Flags) -> Table:
    """For each literal, the examples that make it false, 64 to a machine word."""
    groups = -(-len(points) // 64) * 8
    ones = np.zeros((groups, points.shape[1]), np.uint8)
    for offset in range(8):  # `packbits` down the rows of a tall table is several times slower
        rows = points[offset::8].view(np.uint8)
        ones[: len(rows)] |= rows * np.uint8(128 >> offset)
    present = np.packbits(np.arange(8 * groups) < len(points))
    table = np.empty((2 * points.shape[1], groups), np.uint8)
    table[0::2], table[1::2] = ~ones.T & present, ones.T
    return table.view(np.uint64)


@dataclass
class KCnf(_OnBits):
    """Every clause of at most k literals that no positive example makes false."""

    k: int = 2

    def samples(self, features: int, epsilon: float, delta: float) -> int:
        return sizes.cnf_samples(features, self.k, epsilon, delta)

    def _propose(self, positive: Table, negative: Table) -> Cnf:
        return _tightest_cnf(positive, self.k)


@dataclass
class KTermDnf(KCnf):
    """Finding a consistent k-term DNF is NP-hard, so this learns the k-CNF that contains it."""


@dataclass
class Conjunction(_OnBits):
    """Every literal that no positive example makes false."""

    def samples(self, features: int, epsilon: float, delta: float) -> int:
        return sizes.conjunction_samples(features, epsilon, delta)

    def _propose(self, positive: Table, negative: Table) -> Cnf:
        return _tightest_cnf(positive, 1)


def _tightest_cnf(positive: Flags, width: int) -> Cnf:
    """Only the shortest of the clauses are kept, since a longer one follows from them."""
    if (count := sizes.clause_count(positive.shape[1], width)) > MAX_CLAUSES:
        raise TooLargeError(
            f"{positive.shape[1]:,} variables have {count:,} clauses of up to {width} literals, "
            f"and at most {MAX_CLAUSES:,} fit in memory"
        )
    if not len(positive):
        return Cnf(((),))
    false_for = _falsified(positive)

    def holding(start: tuple[int, ...], examples: Table) -> Iterator[tuple[int, ...]]:
        """The clauses that begin with `start`, which `examples` make false."""
        first = (start[-1] | 1) + 1 if start else 0
        left = false_for[first:] & examples
        is_broken = left.any(axis=1)
        yield from ((*start, first + index) for index in np.flatnonzero(~is_broken).tolist())
        if len(start) + 1 < width:
            for index in np.flatnonzero(is_broken).tolist():
                yield from holding((*start, first + index), left[index])

    found = set(holding((), false_for[0] | false_for[1]))
    shortest = (
        clause
        for clause in found
        if not any(part in found for n in range(1, len(clause)) for part in combinations(clause, n))
    )
    return Cnf(tuple(sorted(shortest, key=lambda clause: (len(clause), clause))))
