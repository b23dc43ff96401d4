"""How often the defaults are exactly right, and at what cost, beside AALpy."""

import argparse
import statistics
import sys
import time
from pathlib import Path

import peers
from boxes import own_boxes, public_boxes

import lstar
import oracles

ASCII = "".join(map(chr, range(32, 127)))


def ours(box, seed, learner=None):
    teacher = oracles.BlackBoxTeacher(
        box.function, box.alphabet, box.examples, seed=seed, hints=False
    )
    result = lstar.learn(teacher, learner)
    return result.automaton, result.cost.calls


def score(method, box, seeds):
    """Exact runs, and the median of the calls."""
    runs = [method(box, seed) for seed in range(seeds)]
    exact = sum(box.truth.equivalent(model) for model, _ in runs)
    for model, _ in runs:
        word = box.truth.separating_word(model)
        if word is not None and model.accepts(word) == bool(box.function(word)):
            print(
                f"{box.name}: counted as wrong, but the reference errs on {word!r}", file=sys.stderr
            )
    return exact, statistics.median(calls for _, calls in runs)


def compare(title, boxes, methods, seeds):
    print(f"\n| {title} | States | " + " | ".join(f"{m}: exact | calls" for m in methods) + " |")
    print("|---" * (2 + 2 * len(methods)) + "|")
    rows = []
    for box in boxes:
        rows.append([score(method, box, seeds) for method in methods.values()])
        cells = " | ".join(f"{exact} | {calls:,.0f}" for exact, calls in rows[-1])
        print(f"| {box.name} | {box.truth.size} | {cells} |", flush=True)
    totals = (
        f"{sum(exact for exact, _ in column)} of {seeds * len(boxes)} | "
        f"{statistics.geometric_mean(calls for _, calls in column):,.0f}"
        for column in zip(*rows, strict=True)
    )
    print(f"| All; geometric mean | | {' | '.join(totals)} |")


def alphabets(box, seeds):
    print()
    thousand = ASCII + "".join(map(chr, range(0x4E00, 0x4E00 + 1000 - len(ASCII))))
    for alphabet in (box.alphabet, ASCII, thousand):
        teachers = (
            oracles.BlackBoxTeacher(box.function, alphabet, box.examples, seed=seed, hints=False)
            for seed in range(seeds)
        )
        results = list(map(lstar.learn, teachers))
        calls = statistics.median(result.cost.calls for result in results)
        sizes = sorted({result.automaton.size for result in results})
        print(f"{box.name} over {len(alphabet):,} symbols: {calls:,.0f} calls, states {sizes}")


def workers(box):
    def slow(word):
        time.sleep(0.005)
        return box.function(word)

    one, eight = (
        lstar.learn(oracles.BlackBoxTeacher(slow, box.alphabet, box.examples, workers=count))
        for count in (1, 8)
    )
    assert (one.automaton, one.cost.calls) == (eight.automaton, eight.cost.calls)
    alone, together = one.cost.seconds, eight.cost.seconds
    print(
        f"{box.name}, 5 ms a call: 1 worker {alone:.1f} s, 8 workers {together:.1f} s, "
        f"{alone / together:.1f} times"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with boxes.json")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--learners", action="store_true", help="compare our learners instead")
    arguments = parser.parse_args()
    public = public_boxes(arguments.shared)
    if arguments.learners:
        methods = {
            name or "default": lambda box, seed, name=name: ours(box, seed, name)
            for name in (None, "lstar", "ttt", "lsharp")
        }
        compare("Public box", public, methods, arguments.seeds)
        return
    methods = {"lstar": ours, "AALpy": peers.black_box_learning}
    compare("Public box", public, methods, arguments.seeds)
    compare("Own box", own_boxes(), methods, arguments.seeds)
    named = {box.name: box for box in public}
    alphabets(named["float"], arguments.seeds)
    for name in ("int", "float"):
        workers(named[name])


if __name__ == "__main__":
    main()
