"""Time each feature through the library and the command, at a small, a usual and a tenfold size.

Every measurement has a process of its own. Growth is the power of the size that the library's time
follows between the last two sizes. An argument picks the workloads whose names contain it.
"""

import json
import math
import re
import sys
import tempfile
import time
from pathlib import Path

from measuring import measured
from workloads import WORKLOADS

import lstar
import oracles

PATIENCE = 60


def measure_library(name, size):
    """In the child."""
    job, command = WORKLOADS[name][1](size)
    lstar.passive, lstar.schema, lstar.pac, lstar.Report  # noqa: B018  imports are not the job
    started = time.perf_counter()
    job()
    seconds = time.perf_counter() - started
    print(json.dumps([seconds, command.split() if isinstance(command, str) else command]))


def child(arguments, folder):
    """The wall time, the peak memory in MB and the output; None if it takes too long."""
    source, sink = Path(folder, "stdin"), Path(folder, "stdout")
    source.touch()
    argv = ["timeout", str(PATIENCE), sys.executable, *map(str, arguments)]
    with source.open() as stdin, sink.open("w") as stdout:
        status, seconds, peak = measured(argv, cwd=folder, stdin=stdin, stdout=stdout)
    if status == 124:
        return None
    assert status in (0, 1), arguments  # 1 says that two models differ
    return seconds, peak, sink.read_text()


def row(name, sizes):
    library, commands, peak = [], [], 0
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            if not (run := child([Path(__file__).resolve(), "--child", name, size], folder)):
                return f"| {name} | over {PATIENCE} s at {size:,} |"
            seconds, command = json.loads(run[2])
            wall, peak, _ = child(["-m", "lstar", *command], folder)
        library.append(seconds)
        commands.append(wall)
    growth = math.log(library[2] / library[1]) / math.log(sizes[2] / sizes[1])
    cells = [
        " / ".join(f"{size:,}" for size in sizes),
        " / ".join(f"{seconds:.2f}" for seconds in library),
        " / ".join(f"{seconds:.2f}" for seconds in commands),
    ]
    return f"| {name} | {' | '.join(cells)} | {peak} | {growth:.1f} |"


OVERHEAD_BOXES = {
    "float": (r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", "0123456789.e+-", "-1.5e+10"),
    "time of day": (r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?", "0123456789:", "23:59:01"),
    "last six": ("[abc]*a[abc]{5}", "abc", "abcabc"),
    "last nine": ("[ab]*a[ab]{8}", "ab", "abababbaa"),
}


def overhead():
    """The time of a whole run, less what the predicate itself takes, for each call."""
    print("\n| Overhead a call, µs | L* and the PAC teacher | Defaults |\n|---|---|---|")
    for name, (pattern, alphabet, example) in OVERHEAD_BOXES.items():
        matches, asked = re.compile(pattern).fullmatch, []

        def predicate(word, matches=matches, asked=asked):
            asked.append(word)
            return matches(word) is not None

        sampler = oracles.samplers.Mutations([example], alphabet) if name == "time of day" else None
        cells = []
        for teacher, options in (
            (oracles.PacTeacher, {"sampler": sampler}),
            (oracles.BlackBoxTeacher, {"examples": [example]}),
        ):
            shares = []
            for _ in range(5):
                asked.clear()
                cost = lstar.learn(teacher(predicate, alphabet, **options)).cost
                started = time.perf_counter()
                list(map(predicate, asked[:]))
                shares.append((cost.seconds - (time.perf_counter() - started)) / cost.calls)
            cells.append(f"{1e6 * min(shares):.1f} ({cost.calls:,} calls)")
        print(f"| {name} | {' | '.join(cells)} |")


def first_commands():
    first = ["learn", "--parser", "builtins:float", "-o", "float.svg"]
    for name, arguments in (("--help", ["--help"]), ("the README's first command", first)):
        with tempfile.TemporaryDirectory() as folder:
            best = min(child(["-m", "lstar", *arguments], folder)[0] for _ in range(3))
        print(f"{name}: {best:.2f} s")


if __name__ == "__main__":
    wanted = sys.argv[1] if sys.argv[1:] else ""
    if wanted == "--child":
        measure_library(sys.argv[2], int(sys.argv[3]))
        sys.exit()
    print("| Job, size | Sizes | Library, s | Command, s | MB | Growth |\n" + "|---" * 6 + "|")
    for name, (sizes, _) in WORKLOADS.items():
        if wanted in name:
            print(row(name, sizes), flush=True)
    for part in (overhead, first_commands):
        if wanted in part.__name__:
            part()
