"""Geometric hypotheses. All include their boundaries."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lstar.pac.concepts.base import Concept, Flags, Table


def _point(coordinates: Iterable[float]) -> str:
    return f"({', '.join(f'{value:g}' for value in coordinates)})"


@dataclass(frozen=True)
class Cuboid:
    """An axis-parallel box, maybe open on some sides. With low above high, it is empty."""

    low: tuple[float, ...]
    high: tuple[float, ...]

    def contains(self, points: Table) -> Flags:
        return np.asarray(((points >= self.low) & (points <= self.high)).all(axis=1))

    def describe(self, names: Sequence[str]) -> str:
        sides = []
        for low, name, high in zip(self.low, names, self.high, strict=True):
            if low > high:
                return "false"
            if low > -math.inf:
                sides.append(
                    f"{low:g} ≤ {name} ≤ {high:g}" if high < math.inf else f"{name} ≥ {low:g}"
                )
            elif high < math.inf:
                sides.append(f"{name} ≤ {high:g}")
        return " and ".join(sides) or "true"


def around(points: Table) -> Cuboid:
    """The tightest box."""
    low, high = points.min(axis=0, initial=math.inf), points.max(axis=0, initial=-math.inf)
    return Cuboid(tuple(low.tolist()), tuple(high.tolist()))


@dataclass(frozen=True)
class Outside:
    inner: Concept

    def contains(self, points: Table) -> Flags:
        return ~self.inner.contains(points)

    def describe(self, names: Sequence[str]) -> str:
        return f"not ({self.inner.describe(names)})"


@dataclass(frozen=True)
class Ball:
    centre: tuple[float, ...]
    radius: float

    def contains(self, points: Table) -> Flags:
        flags: Flags = np.linalg.norm(points - self.centre, axis=1) <= self.radius
        return flags

    def describe(self, names: Sequence[str]) -> str:
        return f"({', '.join(names)}) within {self.radius:g} of {_point(self.centre)}"


@dataclass(frozen=True)
class Side:
    """Where weights · x ≥ threshold."""

    weights: tuple[float, ...]
    threshold: float

    def contains(self, points: Table) -> Flags:
        flags: Flags = points @ np.array(self.weights) >= self.threshold
        return flags

    def describe(self, names: Sequence[str]) -> str:
        terms = [f"{w:g}·{name}" for w, name in zip(self.weights, names, strict=True) if w]
        return f"{' + '.join(terms).replace('+ -', '- ') or 0} ≥ {self.threshold + 0.0:g}"


@dataclass(frozen=True)
class Polygon:
    """Convex, with its corners counterclockwise. It may be a segment, a point or empty."""

    corners: tuple[tuple[float, float], ...]

    def contains(self, points: Table) -> Flags:
        corners = np.array(self.corners).reshape(-1, 2)
        inside = around(corners).contains(points)
        for corner, edge in zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True):
            left, right = ((points - corner)[:, ::-1] * edge).T
            inside &= left - right >= -1e-12 * (abs(left) + abs(right))  # rounding, on an edge
        return inside

    def describe(self, names: Sequence[str]) -> str:
        corners = ", ".join(map(_point, self.corners))
        return f"({', '.join(names)}) in the polygon {corners}" if corners else "false"
