"""Learning from the Abbadingo and StaMinA samples, beside AALpy."""

import argparse
import resource
import signal
import statistics
from pathlib import Path

import peers
from exact_teacher import timed

from lstar import passive


def balanced_accuracy(accepts, held):
    rates = [statistics.mean(accepts(w) == x for w, x in held if x == side) for side in (0, 1)]
    return 100 * statistics.mean(rates)


def ours(sample, method):
    seconds, found = timed(lambda: passive.fit(sample, method=method))
    return found.automaton.accepts, found.automaton.size, seconds


def theirs(sample, method, patience):
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(patience)
    try:
        seconds, (accepts, states) = timed(lambda: peers.passive_learning(sample, method))
    except TimeoutError:
        return None
    finally:
        signal.alarm(0)
    return accepts, states, seconds


def cell(outcome, held):
    if outcome is None:
        return "unfinished"
    accepts, states, seconds = outcome
    accuracy = f", {100 * statistics.mean(accepts(w) == x for w, x in held):.1f}%" if held else ""
    return f"{states} states, {seconds:.2f} s{accuracy}"


def abbadingo(folder, patience):
    for name, share in (("A", 0), ("2", 0.1)):
        sample, held = passive.read_sample(folder / f"abbadingo/train.{name}"), None
        if share:
            sample, held = sample.split(share)
        for method in (None, "edsm", "rpni"):
            peer = cell(theirs(sample, method, patience), held) if method else ""
            print(
                f"| {name} | {method} | {cell(ours(sample, method), held)} | {peer} |", flush=True
            )


def largest(folder, _):
    sample, held = passive.read_sample(folder / "abbadingo/train.S").split(0.1)
    outcome = cell(ours(sample, "edsm"), held)
    print(
        f"| S | edsm | {outcome}, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB |"
    )


def stamina(folder, patience):
    print("| Set | Symbols | Words | lstar | s | AALpy RPNI | AALpy EDSM |")
    for path in sorted(folder.glob("stamina/*"), key=lambda path: int(path.name.split("_")[0])):
        sample, held = passive.read_sample(path).split(0.2)
        runs = [ours(sample, None), *(theirs(sample, m, patience) for m in ("rpni", "edsm"))]
        scores = [f"{balanced_accuracy(run[0], held):.1f}" if run else "" for run in runs]
        row = [path.name.split("_")[0], len(sample.alphabet), len(sample), scores[0]]
        print("|", " | ".join(map(str, [*row, f"{runs[0][2]:.1f}", *scores[1:]])), "|", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (abbadingo, largest, stamina)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--patience", type=int, default=70, help="seconds for each run of AALpy")
    arguments = parser.parse_args()
    parts[arguments.part](arguments.data / "samples", arguments.patience)
