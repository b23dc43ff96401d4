"""L* with the PAC teacher, as an experiment."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lstar.learning import learn
from lstar.models.finite import Dfa
from lstar.pac.experiments import TEST_POINTS, Experiment, Trial
from lstar.pac.schedules import check_accuracy
from lstar.pac.sizes import whole
from lstar.pac.sources import Labelled, seeded
from oracles.samplers import SamplerFunction, as_sampler
from oracles.teachers.pac import PacTeacher


def lstar_experiment(
    target: Dfa,
    sampler: SamplerFunction,
    epsilon: float = 0.1,
    delta: float = 0.05,
    runs: int = 100,
    seed: int | None = 0,
) -> Experiment:
    """L* draws as many examples as it needs, so the size is varied through ε."""
    check_accuracy(epsilon, delta)
    rng, words, runs = seeded(seed), as_sampler(sampler), whole("runs", runs)
    test = words.draw(rng, TEST_POINTS)
    truth = target.classify(test)

    def source() -> Iterator[Labelled]:
        while True:
            yield from ((word, target.accepts(word)) for word in words.draw(rng, 64))

    trials = []
    for allowed in np.geomspace(max(0.9, epsilon), epsilon, 6).tolist():
        errors, draws = [], 0
        for _ in range(runs):
            teacher = PacTeacher(target.accepts, target.alphabet, allowed, delta, source=source())
            model = learn(teacher).automaton
            assert isinstance(model, Dfa)
            errors.append(float(np.mean(model.classify(test) != truth)))
            draws += teacher.draws_used
        trials.append(Trial(draws / runs, allowed, tuple(errors)))
    return Experiment("L* with the PAC teacher", epsilon, delta, trials)
