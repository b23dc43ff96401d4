"""CPU time and peak memory of the concept learners and of the VC dimension."""

import tracemalloc

import numpy as np
from exact_teacher import timed

from lstar import pac


def report(name, job):
    seconds, outcome = timed(job)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"{name}: {seconds:.2f} s, {peak:.0f} MB beyond the input; {str(outcome)[:60]}")


def main():
    rng = np.random.default_rng(0)
    bits = rng.integers(2, size=(100_000, 40))
    for name, labels in {
        "half positive": (bits[:, 0] | bits[:, 1] | bits[:, 2]) & bits[:, 3],
        "8 positive": np.arange(len(bits)) < 8,
    }.items():
        report(f"3-CNF, 40 × 100,000, {name}", lambda y=labels: pac.KCnf(3).fit(bits, y))
    wide = rng.integers(2, size=(100_000, 1000))
    labels = wide[:, 5] > wide[:, 700]
    report("conjunction, 1,000 × 100,000", lambda: pac.Conjunction().fit(wide, labels))

    points = rng.normal(size=(30, 3))
    classes = {
        "half-spaces in 3 dimensions": rng.normal(size=(5000, 3)) @ points.T
        > rng.normal(size=(5000, 1)),
        "sets of up to 4 points": (rng.integers(30, size=(5000, 4, 1)) == np.arange(30)).any(
            axis=1
        ),
        "random, 1 point in 10": rng.random((5000, 30)) < 0.1,
    }
    for name, matrix in classes.items():
        report(f"VC dimension, 5,000 × 30, {name}", lambda m=matrix: pac.vc_dimension(m))


if __name__ == "__main__":
    main()
