"""Wall time of loading, classifying, reporting and starting the command."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from exact_teacher import random_dfa

import lstar
import oracles
from lstar.pac.sources import seeded
from oracles.samplers import RandomWords

ALPHABET = "0123456789+_ x-"


def seconds(job, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def command(*arguments, text=""):
    argv = [sys.executable, "-m", "lstar", *map(str, arguments)]
    return lambda: subprocess.run(argv, input=text, text=True, capture_output=True, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with models/")
    largest = max(parser.parse_args().shared.glob("models/*/*.dot"), key=lambda p: p.stat().st_size)
    print(f"load {largest.name}: {seconds(lambda: lstar.load(largest)):.2f} s")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"lstar --help: {seconds(command('--help')):.2f} s")
        outputs = ["-o", folder / "int.svg", "-o", folder / "int.json"]
        first = command("learn", "--parser", "builtins:int", "--alphabet", ALPHABET, *outputs)
        print(f"the README's first command: {seconds(first):.2f} s")

        model = lstar.load(folder / "int.json")
        words = RandomWords(ALPHABET, lengths=range(17)).draw(seeded(0), 1_000_000)
        print(f"classify a million words: {seconds(lambda: model.classify(words)):.2f} s")
        piped = command("run", folder / "int.json", text="\n".join(words))
        print(f"lstar run on a million lines: {seconds(piped):.2f} s")

        report = lstar.Report.record(lstar.rounds(oracles.ExactTeacher(random_dfa(200, 10)), "ttt"))
        taken = seconds(lambda: report.save(folder / "run.html"), 1)
        size = (folder / "run.html").stat().st_size / 1e6
        print(f"a page of {len(report.rounds)} rounds: {taken:.1f} s, {size:.1f} MB")


if __name__ == "__main__":
    main()
