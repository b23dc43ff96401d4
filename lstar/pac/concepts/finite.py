"""Any finite class, given as functions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstar.pac import sizes
from lstar.pac.concepts.base import ConceptLearner, Flags, Table


@dataclass(frozen=True)
class Survivors:
    """The hypotheses that agree with every example. The first one predicts."""

    hypotheses: dict[str, Callable[[Any], Any]]

    def contains(self, points: Table) -> Flags:
        first = next(iter(self.hypotheses.values()))
        return np.array([bool(first(point)) for point in points[:, 0]], bool)

    def describe(self, names: Sequence[str]) -> str:
        first, *others = self.hypotheses
        more = ", …" * (len(others) > 5)
        return first + (f" (or {len(others):,} more: {', '.join(others[:5])}{more})" * bool(others))


@dataclass(repr=False)
class VersionSpace(ConceptLearner):
    """`hypotheses` are predicates on examples of any type, in a list or by name."""

    hypotheses: Mapping[str, Callable[[Any], Any]] | Sequence[Callable[[Any], Any]]

    def samples(self, features: int, epsilon: float, delta: float) -> int:
        return sizes.occam_samples(len(self.hypotheses), epsilon, delta)

    def _points(self, examples: ArrayLike) -> Table:
        anything: Any = examples
        return np.fromiter(anything, object)[:, None]

    def _propose(self, positive: Table, negative: Table) -> Survivors | None:
        given = self.hypotheses
        named = given if isinstance(given, Mapping) else {f"h{i}": h for i, h in enumerate(given)}
        left = {
            str(name): hypothesis
            for name, hypothesis in named.items()
            if all(map(hypothesis, positive[:, 0])) and not any(map(hypothesis, negative[:, 0]))
        }
        return Survivors(left) if left else None

    def __repr__(self) -> str:
        return f"VersionSpace({len(self.hypotheses):,} hypotheses)"
