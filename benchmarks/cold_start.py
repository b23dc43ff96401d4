"""How often the defaults are exactly right with no example, and on real patterns with some."""

import argparse
import json
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path

from boxes import own_boxes, public_boxes
from validators import ASCII, real_validators

import lstar
import oracles


@cache
def boxes(shared):
    public = [box for box in public_boxes(shared) if isinstance(box.alphabet, str)]
    return public + own_boxes() + real_validators()


def cold_run(shared, index, hints, seed):
    """Learned over the default alphabet, and judged on the box's own."""
    box = boxes(shared)[index]
    result = lstar.learn(oracles.BlackBoxTeacher(box.function, hints=hints, seed=seed))
    model = result.automaton.over(result.automaton.alphabet.encode(box.alphabet))
    return model.equivalent(box.truth), result.cost.calls


def pattern_run(line):
    entry = json.loads(line)
    truth = lstar.from_regex(entry["regex"], ASCII)
    teacher = oracles.BlackBoxTeacher(truth.accepts, ASCII, entry["examples"], hints=False)
    result = lstar.learn(teacher)
    return result.automaton.equivalent(truth), result.cost.calls, truth.size


def summary(runs):
    calls = statistics.geometric_mean(run[1] for run in runs)
    return f"{sum(run[0] for run in runs)} of {len(runs)} | {calls:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with boxes.json and patterns.jsonl")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    shared, seeds = arguments.shared, range(arguments.seeds)
    print("| Box | States | Exact | Calls | Without hints: exact | Calls |\n" + "|---" * 6 + "|")
    totals = {True: [], False: []}
    with ProcessPoolExecutor() as pool:
        jobs = product([shared], range(len(boxes(shared))), totals, seeds)
        outcomes = pool.map(cold_run, *zip(*jobs, strict=True))
        for box in boxes(shared):
            row = {hints: [next(outcomes) for _ in seeds] for hints in totals}
            print(f"| {box.name} | {box.truth.size} | {' | '.join(map(summary, row.values()))} |")
            for hints, runs in row.items():
                totals[hints] += runs
        print(f"| All | | {' | '.join(map(summary, totals.values()))} |")
        runs = list(pool.map(pattern_run, (shared / "patterns.jsonl").read_text().splitlines()))
    print(f"\n| Patterns | Exact | Calls |\n|---|---|---|\n| All | {summary(runs)} |")
    print(f"| Over 40 states | {summary([run for run in runs if run[2] > 40])} |")


if __name__ == "__main__":
    main()
