"""XML schema inference beside Trang: accuracy by the data's own scorer, time and memory."""

import argparse
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from lxml import etree
from measuring import measured

import lstar
import oracles

LSTAR = [sys.executable, "-m", "lstar", "schema"]
CORPORA = ("fontconfig", "wayland", "musicxml", "maven")


@cache
def true_schema(path):
    return etree.DTD(path) if path.endswith(".dtd") else etree.XMLSchema(file=path)


def is_valid(document):
    """The black box of the runs with a validator."""
    return true_schema(os.environ["TRUE_SCHEMA"]).validate(etree.fromstring(document))


def scores(corpus, command, train=0.5):
    scorer = [sys.executable, corpus.parent / "score.py", corpus, "--json", "--format", "xsd"]
    done = subprocess.run([*scorer, "--infer", command, "--train", str(train)], capture_output=True)
    n = Counter(json.loads(done.stdout))
    refused = n["train"] - n["train_ok"]
    shares = [("held_ok", "held"), ("held_known", "held"), ("clean_rejected", "clean")]
    text = "(a) {:.1f}, (a0) {:.1f}, (b') {:.1f}".format(*(100 * n[a] / n[b] for a, b in shares))
    return text + f", refuses {refused} of its own documents" * bool(refused)


def alone(data):
    for corpus in (data / "xml" / name for name in CORPORA):
        ours = scores(corpus, shlex.join(LSTAR) + " {docs} -o {out}")
        print(f"| {corpus.name} | {ours} | {scores(corpus, 'trang {docs} {out}')} |", flush=True)


def validator(data):
    command = shlex.join([*LSTAR, "--predicate", f"{__file__}:is_valid"]) + " {docs} -o {out}"
    for corpus in (data / "xml" / name for name in CORPORA):
        os.environ["TRUE_SCHEMA"] = str(truth := next(corpus.glob("schema.*")))
        for train in (0.5, 0.1):
            documents = sorted(corpus.glob("docs/*.xml"))
            random.Random(0).shuffle(documents)
            schema = oracles.learn_schema(documents[: int(len(documents) * train)], is_valid)
            row = [corpus.name, train, scores(corpus, command, train), schema.cost]
            if truth.suffix == ".dtd":
                compared = lstar.schema.compare(schema, truth, shared_names=True)
                inner = [
                    each.verdict
                    for name, each in compared.items()
                    if schema.by_name[name].content.names or each.verdict != "equal"
                ]
                row.append(f"{inner.count('equal')} of {len(inner)} equal")
            print("|", " | ".join(map(str, row)), "|", flush=True)


def order(rng, number):
    lines = "".join(
        f'  <line sku="S{rng.randrange(10**6)}"><title>Article {rng.random()}</title>'
        f"<count>{rng.randint(1, 99)}</count><price>{rng.randint(100, 9999) / 100}</price></line>\n"
        for _ in range(rng.randint(1, 5))
    )
    note = "  <note>Leave it at the door.</note>\n" * (rng.random() < 0.3)
    day = f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    return f'<order id="{number}">\n  <day>{day}</day>\n{lines}{note}</order>\n'


def best_of_three(argv):
    runs = [measured(argv, stdout=subprocess.DEVNULL, check=True) for _ in range(3)]
    return "{1:.2f} s, {2} MB".format(*min(runs))


def speed(_):
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        small = [Path(scratch, f"{number}.xml") for number in range(5000)]
        for number, path in enumerate(small):
            path.write_text(order(rng, number))
        with (large := Path(scratch, "large.xml")).open("w") as file:
            file.write("<orders>\n")
            while file.tell() < 100e6:
                file.writelines(order(rng, rng.randrange(10**9)) for _ in range(1000))
            file.write("</orders>\n")
        out = Path(scratch, "out.xsd")
        for name, files in (("5,000 small files", small), ("one file of 100 MB", [large])):
            ours = best_of_three([*LSTAR, *files, "-o", out])
            theirs = best_of_three(["trang", *files, out])
            print(f"| {name} | {ours} | {theirs} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (alone, validator, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    arguments = parser.parse_args()
    parts[arguments.part](arguments.data.resolve())
