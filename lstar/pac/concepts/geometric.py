"""Learners of geometric classes."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lstar.core.alphabet import brief
from lstar.errors import InputError
from lstar.pac import sizes
from lstar.pac.concepts.base import Concept, ConceptLearner, Table
from lstar.pac.concepts.separation import separators
from lstar.pac.concepts.shapes import Ball, Cuboid, Outside, Polygon, Side, around


@dataclass
class GeometricLearner(ConceptLearner):
    @abstractmethod
    def dimension(self, features: int) -> int:
        """The VC dimension."""

    def samples(self, features: int, epsilon: float, delta: float) -> int:
        return sizes.vc_samples(self.dimension(features), epsilon, delta)

    def _require(self, points: Table, features: int) -> None:
        if points.shape[1] != features:
            raise InputError(f"{self!r} needs {features}-dimensional points, not {points.shape[1]}")


@dataclass
class Step(GeometricLearner):
    """x ≥ t for "up", x ≤ t for "down", or whichever fits."""

    direction: Literal["up", "down", "either"] = "up"

    def dimension(self, features: int) -> int:
        return 2 if self.direction == "either" else 1

    def samples(self, features: int, epsilon: float, delta: float) -> int:
        if self.direction == "either":
            return super().samples(features, epsilon, delta)
        return sizes.threshold_samples(epsilon, delta)

    def _propose(self, positive: Table, negative: Table) -> Concept:
        self._require(positive, 1)
        if self.direction not in ("up", "down", "either"):
            raise InputError(f"direction must be up, down or either, not {brief(self.direction)}")
        span = around(positive)
        if not len(positive):
            return span
        up, down = Cuboid(span.low, (math.inf,)), Cuboid((-math.inf,), span.high)
        goes_down = self.direction == "either" and up.contains(negative).any()
        return down if goes_down or self.direction == "down" else up


@dataclass
class Interval(GeometricLearner):
    """The tightest interval or, with `complement` and if that fails, the outside of one."""

    complement: bool = False

    def dimension(self, features: int) -> int:
        return 3 if self.complement else 2

    def _propose(self, positive: Table, negative: Table) -> Concept:
        self._require(positive, 1)
        inside = around(positive)
        turn = self.complement and inside.contains(negative).any()
        return Outside(around(negative)) if turn else inside


@dataclass
class Box(GeometricLearner):
    """The tightest axis-parallel box."""

    def dimension(self, features: int) -> int:
        return 2 * features

    def _propose(self, positive: Table, negative: Table) -> Concept:
        return around(positive)


@dataclass
class HalfSpace(GeometricLearner):
    """The widest margin, by linear programming."""

    def dimension(self, features: int) -> int:
        return features + 1

    def _propose(self, positive: Table, negative: Table) -> Concept | None:
        if not (len(positive) and len(negative)):
            return Side((0.0,) * positive.shape[1], 0 if len(positive) else 1)
        points = np.concatenate([positive, negative])
        # The median, since one far point would draw the mean away and blur all the others.
        middle, scale = np.median(points, axis=0), np.ptp(points, axis=0)
        scale[scale == 0] = 1
        for found in separators((points - middle) / scale, len(positive)):
            weights = found[:-1] / abs(found[:-1]).max(initial=1e-300) / scale
            inner, outer = (positive @ weights).min(), (negative @ weights).max()
            if inner > outer:
                return Side(tuple(weights.tolist()), _between(inner, outer))
        return None


@dataclass
class Disc(GeometricLearner):
    """A disc, or a ball in more dimensions: a half-space once −|x|² is a coordinate."""

    def dimension(self, features: int) -> int:
        return features + 1

    def _propose(self, positive: Table, negative: Table) -> Concept | None:
        if not len(positive):
            return around(positive)
        points = np.concatenate([positive, negative])
        middle, scale = np.median(positive, axis=0), float(np.ptp(points, axis=0).max()) or 1
        shifted = (points - middle) / scale
        lifted = np.column_stack([shifted, -(shifted**2).sum(axis=1)])
        # A positive weight on −|x|² puts the positives inside, not outside.
        centres = (
            middle + scale * found[:-2] / (2 * found[-2])
            for found in separators(lifted, len(positive), last_is_positive=True)
            if found[-2] > 0
        )
        for centre in centres if len(negative) else [positive.mean(axis=0)]:
            inner = np.linalg.norm(positive - centre, axis=1).max()
            outer = np.linalg.norm(negative - centre, axis=1).min(initial=2 * inner + scale)
            if inner < outer:
                return Ball(tuple(centre.tolist()), _between(inner, outer))
        return None


def _between(inner: float, outer: float) -> float:
    """Halfway, but never rounded to `outer`."""
    half = inner + (outer - inner) / 2
    return float(inner if half == outer else half)


@dataclass
class ConvexPolygon(GeometricLearner):
    """The convex hull of the positive examples."""

    def dimension(self, features: int) -> int:
        raise InputError(
            "convex polygons have no sample size that holds for every distribution: they shatter "
            "any number of points on a circle, so their VC dimension is infinite"
        )

    def _propose(self, positive: Table, negative: Table) -> Concept:
        self._require(positive, 2)
        points: list[tuple[float, float]] = sorted({(x, y) for x, y in positive.tolist()})
        # Andrew's monotone chain, since Qhull refuses points that lie on one line.
        return Polygon(tuple(_half_hull(points) + _half_hull(points[::-1]) or points))


def _half_hull(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    hull: list[tuple[float, float]] = []
    for x, y in points:
        while len(hull) > 1:
            (ax, ay), (bx, by) = hull[-2:]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            hull.pop()
        hull.append((x, y))
    return hull[:-1]
