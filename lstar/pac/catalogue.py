"""The concept classes by name, each with a target to experiment on."""

import math
from collections.abc import Callable
from typing import NamedTuple

from numpy.random import Generator

from lstar.errors import InputError
from lstar.pac.concepts.base import Concept, ConceptLearner, Table
from lstar.pac.concepts.boolean import (
    Above,
    Cnf,
    Conjunction,
    KCnf,
    KTermDnf,
    LexicographicThreshold,
)
from lstar.pac.concepts.geometric import Box, ConvexPolygon, Disc, HalfSpace, Interval, Step
from lstar.pac.concepts.shapes import Ball, Cuboid, Outside, Polygon, Side


class Entry(NamedTuple):
    make: Callable[[], ConceptLearner]
    features: int
    target: Concept

    def draw(self, rng: Generator, count: int, skewed: bool = False) -> Table:
        """Fair bits or the unit cube; skewed, bits that are mostly 1, or a crowded corner."""
        uniform = rng.random((count, self.features))
        if isinstance(self.target, Above | Cnf):
            return uniform < (0.75 if skewed else 0.5)
        return uniform**3 if skewed else uniform


CLASSES = {
    "lexicographic": Entry(LexicographicThreshold, 10, Above((True, False, True, True, False) * 2)),
    "conjunction": Entry(Conjunction, 10, Cnf(((0,), (5,)))),
    "cnf": Entry(KCnf, 6, Cnf(((0, 3), (4, 7)))),
    "dnf": Entry(KTermDnf, 6, Cnf(((0, 4), (0, 7), (2, 4), (2, 7)))),  # x1·x2 or x3·¬x4
    "step": Entry(Step, 1, Cuboid((0.4,), (math.inf,))),
    "step-down": Entry(lambda: Step("down"), 1, Cuboid((-math.inf,), (0.6,))),
    "step-either": Entry(lambda: Step("either"), 1, Cuboid((-math.inf,), (0.6,))),
    "interval": Entry(Interval, 1, Cuboid((0.2,), (0.7,))),
    "interval-or-complement": Entry(lambda: Interval(True), 1, Outside(Cuboid((0.2,), (0.7,)))),
    "box": Entry(Box, 2, Cuboid((0.05, 0.02), (0.8, 0.7))),
    "disc": Entry(Disc, 2, Ball((0.4, 0.4), 0.45)),
    "half-space": Entry(HalfSpace, 2, Side((1, 2), 1)),
    "polygon": Entry(ConvexPolygon, 2, Polygon(((0.05, 0), (0.9, 0.2), (0.7, 0.9), (0, 0.6)))),
}


def entry_named(name: str) -> Entry:
    if name not in CLASSES:
        raise InputError(f"unknown class {name!r}; choose from {', '.join(CLASSES)}")
    return CLASSES[name]


def learner_named(name: str, k: int | None = None) -> ConceptLearner:
    learner = entry_named(name).make()
    return learner if k is None else learner.set_params(k=k)
