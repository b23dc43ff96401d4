"""The cost of learning published systems, in resets + inputs, against the peer's recorded cost."""

import argparse
import math
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from models import Simulation, published_models

import lstar
import oracles


def until_right(machine, seed, learner=None, initial=None):
    """The cost and CPU time up to the first hypothesis that is right, as judged from outside."""
    system, started = Simulation(machine), time.process_time()
    teacher = oracles.SystemTeacher(system, machine.alphabet, math.inf, seed, initial=initial)
    for current in lstar.rounds(teacher, learner, max_seconds=600):
        if current.hypothesis.size >= machine.size and current.hypothesis.equivalent(machine):
            return system.cost, time.process_time() - started
    return math.inf, time.process_time() - started


def by_default(machine, seed):
    """A run that has to stop by itself: whether it is right, its whole cost, and its CPU time."""
    system, started = Simulation(machine), time.process_time()
    result = lstar.learn(oracles.SystemTeacher(system, machine.alphabet, seed=seed))
    return result.automaton.equivalent(machine), system.cost, time.process_time() - started


def next_version(machine, seed):
    """The cost with an earlier model that differs in three transitions."""
    rng = np.random.default_rng(seed)
    transitions = machine.transitions.copy()
    transitions.flat[rng.integers(transitions.size, size=3)] = rng.integers(machine.size, size=3)
    return until_right(
        machine, seed, initial=lstar.Mealy(machine.alphabet, transitions, machine.outputs)
    )


def each_run(pool, job, models, seeds, *extra):
    futures = [
        pool.submit(job, m.machine, seed, *extra) for m, seed in product(models, range(seeds))
    ]
    outcomes = [future.result() for future in futures]
    return [outcomes[start : start + seeds] for start in range(0, len(outcomes), seeds)]


def ratios(models, runs):
    return [median(c for c, _ in own) / m.peer_cost for m, own in zip(models, runs, strict=True)]


def report_suite(pool, models, seeds):
    shares = ratios(models, first := each_run(pool, until_right, models, seeds))
    whole = each_run(pool, by_default, models, seeds)
    print("| Model | Held out | Cost / peer | Right by default | Whole cost | CPU, s |")
    print("|---|---|---|---|---|---|")
    for model, share, runs in zip(models, shares, whole, strict=True):
        right, costs, seconds = zip(*runs, strict=True)
        print(
            f"| {model.name} | {'yes' if model.held_out else ''} | {share:.2f} | "
            f"{sum(right)} of {seeds} | {median(costs):,.0f} | {max(seconds):.1f} |"
        )
    for title, wanted in {"All": (False, True), "Tuned on": (False,), "Held out": (True,)}.items():
        part = [index for index, model in enumerate(models) if model.held_out in wanted]
        runs = [run for index in part for run in whole[index]]
        print(
            f"{title} ({len(part)}): geometric mean {geometric_mean(shares[i] for i in part):.2f}, "
            f"worst {max(shares[i] for i in part):.2f}, "
            f"most CPU {max(s for i in part for _, s in first[i]):.1f} s. By default: "
            f"{sum(right for right, _, _ in runs)} of {len(runs)} right, "
            f"whole cost {geometric_mean(cost for _, cost, _ in runs):,.0f}, "
            f"most CPU {max(seconds for _, _, seconds in runs):.1f} s"
        )


def report_choices(pool, models, seeds):
    for learner in ("lsharp", "ttt", "lstar"):
        runs = each_run(pool, until_right, models, seeds, learner)
        print(f"{learner}: {geometric_mean(ratios(models, runs)):.2f}")
    runs = each_run(pool, next_version, models, seeds)
    print(f"lsharp, with an earlier model: {geometric_mean(ratios(models, runs)):.2f}")


def report_exact(models):
    for learner in ("lstar", "ttt"):
        seconds = {}
        for model in models:
            target, started = model.machine, time.process_time()
            result = lstar.learn(oracles.ExactTeacher(target), learner)
            seconds[model.name] = time.process_time() - started
            assert result.automaton == target.minimize()
        slowest = max(seconds, key=seconds.get)
        print(
            f"{learner}: all {len(models)} in {sum(seconds.values()):.1f} s; "
            f"{slowest} took {seconds[slowest]:.1f} s",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with models/index.tsv")
    parser.add_argument("what", choices=["main", "hard", "choices", "exact"])
    parser.add_argument("--seeds", type=int, default=11)
    arguments = parser.parse_args()
    models = published_models(arguments.shared)
    if arguments.what == "exact":
        report_exact([model for model in models if model.complete])
        return
    suite = [m for m in models if m.suite == ("hard" if arguments.what == "hard" else "main")]
    with ProcessPoolExecutor() as pool:
        report = report_choices if arguments.what == "choices" else report_suite
        report(pool, suite, arguments.seeds)


if __name__ == "__main__":
    main()
