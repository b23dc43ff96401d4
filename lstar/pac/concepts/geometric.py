"""Learners of geometric classes."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lstar.alphabet import brief
from lstar.errors import InputError
from lstar.extras import optional
from lstar.pac import sizes
from lstar.pac.concepts.base import Concept, ConceptLearner, Table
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
        middle, scale = points.mean(axis=0), np.ptp(points, axis=0)
        scale[scale == 0] = 1
        found = _separate((points - middle) / scale, len(positive))
        if found is None:
            return None
        weights = found[:-1] / scale
        return Side(tuple(weights.tolist()), float(weights @ middle - found[-1]))


@dataclass
class Disc(GeometricLearner):
    """A disc, or a ball in more dimensions: a half-space once −|x|² is a coordinate."""

    def dimension(self, features: int) -> int:
        return features + 1

    def _propose(self, positive: Table, negative: Table) -> Concept | None:
        if not len(positive):
            return around(positive)
        points = np.concatenate([positive, negative])
        middle, scale = positive.mean(axis=0), float(np.ptp(points, axis=0).max()) or 1
        shifted = (points - middle) / scale
        centre = middle
        if len(negative):
            lifted = np.column_stack([shifted, -(shifted**2).sum(axis=1)])
            # A positive weight on −|x|² puts the positives inside, not outside.
            if (found := _separate(lifted, len(positive), least_last_weight=1e-7)) is None:
                return None
            centre = middle + scale * found[:-2] / (2 * found[-2])
        inner = np.linalg.norm(positive - centre, axis=1).max()
        outer = np.linalg.norm(negative - centre, axis=1).min(initial=2 * inner + scale)
        return Ball(tuple(centre.tolist()), float(inner + (outer - inner) / 2))


def _separate(points: Table, positives: int, least_last_weight: float = -1) -> Table | None:
    """Weights in [−1, 1] and an offset that put the first rows strictly on the positive side.

    Few rows decide the answer, so the solver gets only those that earlier answers violated.
    """
    solve = optional("scipy.optimize", "pac").linprog
    rows = np.column_stack([points, np.ones(len(points))])
    rows[positives:] *= -1
    bounds = [*[(-1, 1)] * (points.shape[1] - 1), (least_last_weight, 1), (None, None), (None, 1)]
    margin_only = [0] * rows.shape[1] + [-1]
    active = np.unique(np.r_[0, positives, np.linspace(0, len(rows) - 1, 200).astype(int)])
    while True:
        limits = np.column_stack([-rows[active], np.ones(len(active))])
        answer = solve(margin_only, limits, np.zeros(len(active)), bounds=bounds)
        if not answer.success or answer.x[-1] <= 1e-13:
            return None
        found: Table = answer.x[:-1]
        margins = rows @ found
        worst = np.argsort(margins)[: 50 + 2 * rows.shape[1]]
        violated = np.setdiff1d(worst[margins[worst] < answer.x[-1] / 2], active)
        if not violated.size:
            return found
        active = np.concatenate([active, violated])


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
