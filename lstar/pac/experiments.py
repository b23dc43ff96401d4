"""Repeat a learner, and set its errors beside its guarantee."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from lstar.errors import InputError, TooLargeError
from lstar.pac.concepts.base import ConceptLearner, Flags, Table
from lstar.pac.schedules import check_accuracy
from lstar.pac.sizes import epsilon_for, whole
from lstar.pac.sources import seeded

TEST_POINTS = 20_000
_STEPS = 9
_WITHOUT_BOUND = 2000
_MAX_EXAMPLES = 5_000_000


@dataclass(frozen=True)
class Trial:
    """Repeated runs with one number of examples."""

    examples: float
    bound: float | None
    """The error that so many examples guarantee, with probability 1 − δ."""
    errors: tuple[float, ...]


@dataclass(frozen=True)
class Experiment:
    title: str
    epsilon: float
    delta: float
    trials: list[Trial]
    """If there is a bound, the last has the sample size for ε and δ."""

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "examples": trial.examples,
                "bound": trial.bound,
                "median_error": float(np.median(trial.errors)),
                "high_error": float(np.quantile(trial.errors, 1 - self.delta, method="higher")),
                "failure_rate": float(np.mean(np.array(trial.errors) > self.epsilon)),
            }
            for trial in self.trials
        ]


def experiment(
    learner: ConceptLearner,
    target: Callable[[Table], Flags],
    draw: Callable[[Generator, int], Table],
    epsilon: float = 0.1,
    delta: float = 0.05,
    runs: int = 100,
    seed: int | None = 0,
) -> Experiment:
    """`draw(rng, count)` gives examples, and `target` labels them. Errors are on fresh examples."""
    check_accuracy(epsilon, delta)
    rng, runs = seeded(seed), whole("runs", runs)
    test = draw(rng, TEST_POINTS)
    truth = target(test)
    samples = partial(learner.samples, np.size(test[0]))
    largest = None
    with suppress(InputError):  # the class has no bound
        largest = samples(epsilon, delta)
    if largest and largest > _MAX_EXAMPLES:
        raise TooLargeError(f"each run would need {largest:,} examples; choose a larger epsilon")

    def errors(count: int) -> Iterable[float]:
        for _ in range(runs):
            points = draw(rng, count)
            yield float(np.mean(copy(learner).fit(points, target(points)).predict(test) != truth))

    counts = np.unique(np.geomspace(1, largest or _WITHOUT_BOUND, _STEPS).round().astype(int))
    trials = [
        Trial(count, epsilon_for(count, samples, delta) if largest else None, tuple(errors(count)))
        for count in counts.tolist()
    ]
    return Experiment(repr(learner), epsilon, delta, trials)
