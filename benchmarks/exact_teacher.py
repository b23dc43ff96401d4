"""CPU time with an exact teacher beside AALpy, and the basic operations on a long chain.

With the argument ttt or lsharp, it compares that learner instead of L*.
"""

import resource
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import lstar
import oracles


def random_dfa(states, symbols, seed=1):
    rng = np.random.default_rng(seed)
    transitions = rng.integers(states, size=(states, symbols))
    return lstar.Dfa(range(symbols), transitions, rng.random(states) < 0.5).minimize()


def random_mealy(states, symbols, outputs=5, seed=1):
    rng, shape = np.random.default_rng(seed), (states, symbols)
    transitions = rng.integers(states, size=shape)
    return lstar.Mealy(range(symbols), transitions, rng.integers(outputs, size=shape)).minimize()


def timed(job, repeats=1):
    """The median CPU time, and the last outcome."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        outcome = job()
        times.append(time.process_time() - started)
    return statistics.median(times), outcome


def our_time(target, learner, repeats):
    seconds, result = timed(lambda: lstar.learn(oracles.ExactTeacher(target), learner), repeats)
    assert result.automaton == target
    return seconds


def largest():
    seconds = our_time(random_dfa(100_000, 10), "lstar", 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    print(f"L*, 100,000 × 10: {seconds:.1f} s, peak memory {peak:.0f} MB\n")


def chain(states=100_000):
    def make(size):
        steps = [[min(state + 1, size - 1), state] for state in range(size)]
        return lstar.Dfa("ab", steps, np.arange(size) == size - 1)

    long, longer = make(states), make(states + 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.json")
        for name, job in {
            "minimise": long.minimize,
            "compare": lambda: long.separating_word(longer),
            "save": lambda: lstar.save(long, path),
            "load": lambda: lstar.load(path),
        }.items():
            print(f"{name} a chain of {states:,}: {timed(job)[0]:.2f} s")


def beside_aalpy():
    import peers

    print("\n| L*, states × symbols | lstar, s | AALpy, s | Ratio |\n|---|---|---|---|")
    for states, symbols in [(1000, 10), (1000, 25), (10_000, 10)]:
        target = random_dfa(states, symbols)
        ours = our_time(target, "lstar", 5)
        theirs, size = timed(peers.exact_learning(target, "lstar"), 3 if states < 5000 else 1)
        assert size == target.size
        print(f"| {states:,} × {symbols} | {ours:.3f} | {theirs:.2f} | {theirs / ours:.0f} |")


def other_learners(learner):
    import peers

    theirs = {"ttt": "kv", "lsharp": "lsharp"}[learner]
    print("| Learner, target × 10 symbols | lstar, s | AALpy, s | Ratio |\n|---|---|---|---|")
    for states in (100, 1000):
        for target in (random_dfa(states, 10), random_mealy(states, 10)):
            repeats = 5 if (learner, states) == ("ttt", 100) else 1
            ours = our_time(target, learner, repeats)
            patience = max(60, 12 * ours)
            seconds = timed_up_to(patience, peers.exact_learning(target, theirs), repeats)
            over = "over " if seconds is None else ""
            seconds = seconds or patience
            name = f"{learner} against {theirs}, {target.name} of {states:,}"
            print(
                f"| {name} | {ours:.3f} | {over}{seconds:.2f} | {over}{seconds / ours:.1f} |",
                flush=True,
            )


def timed_up_to(seconds, job, repeats):
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return timed(job, repeats)[0]
    except TimeoutError:
        return None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    if sys.argv[1:]:
        other_learners(sys.argv[1])
    else:
        largest()  # first, so that the peak is its own
        chain()
        beside_aalpy()
