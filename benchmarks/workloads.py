"""One workload for each feature. Each takes a size, and gives a library job and a command line.

They run in an empty folder, where they put what the command reads.
"""

import random
import re
from pathlib import Path

import numpy as np
from exact_teacher import random_dfa, random_mealy

import lstar
import oracles

WORKLOADS = {}


def workload(name, *sizes):
    return lambda make: WORKLOADS.setdefault(name, (sizes, make))[1]


def chain(states):
    steps = [[min(state + 1, states - 1), state] for state in range(states)]
    return lstar.Dfa("ab", steps, np.arange(states) == states - 1)


def counter(states):
    """Its one counterexample is as long as it has states."""
    return lstar.Dfa(
        "ab", [[(s + 1) % states, 0] for s in range(states)], np.arange(states) == states - 1
    )


def exactly(name, learner, target, *sizes):
    @workload(f"{learner}: {name}", *sizes)
    def make(size):
        lstar.save(machine := target(size), "target.json")
        job = lambda: lstar.learn(oracles.ExactTeacher(machine), learner)  # noqa: E731
        return job, f"learn --model target.json --learner {learner}"


exactly("random DFA, states", "lstar", lambda n: random_dfa(n, 10), 100, 3000, 30_000)
exactly("1,000 symbols, states", "lstar", lambda n: random_dfa(n, 1000), 10, 100, 1000)
exactly("500 outputs, states", "lstar", lambda n: random_mealy(n, 10, 500), 100, 3000, 30_000)
exactly("chain, states", "lstar", chain, 10, 100, 1000)
exactly("counter, states", "angluin", counter, 10, 30, 300)
exactly("random DFA, states", "ttt", lambda n: random_dfa(n, 10), 30, 200, 2000)
exactly("counter, states", "ttt", counter, 10, 50, 500)
exactly("random Mealy, states", "lsharp", lambda n: random_mealy(n, 10), 10, 100, 1000)
exactly("chain, states", "lsharp", chain, 5, 10, 100)


def black_box(pattern, alphabet, example):
    def job():
        box = re.compile(pattern).fullmatch
        return lstar.learn(oracles.BlackBoxTeacher(box, alphabet, [example]))

    return job, ["learn", "--regex", pattern, "--alphabet", alphabet, "--example", example]


@workload("black box: sparse language, length", 4, 20, 200)
def one_word(size):
    word = "".join(random.Random(0).choices("abcdef", k=size))
    return black_box(word, "abcdef", word)


@workload("black box: counter, modulus", 3, 20, 200)
def multiples(size):
    return black_box(f"(a{{{size}}})*b?", "ab", "a" * size)


@workload("black box: symbols", 30, 1000, 10_000)
def wide_alphabet(size):
    alphabet = "ab01_" + "".join(map(chr, range(0x4E00, 0x4E00 + size - 5)))
    return black_box("[ab][ab01]*(_[01]+)?", alphabet, "ab0_1")


SYSTEM = """
import lstar
class System:
    machine = lstar.load("target.json")
    def reset(self):
        self.state = 0
    def step(self, symbol):
        source, self.state = self.state, self.machine.successors[self.state][int(symbol)]
        return self.machine.code_rows[source][int(symbol)]
"""


@workload("system: 40 outputs, states", 5, 40, 400)
def system(size):
    lstar.save(random_mealy(size, 6, 40), "target.json")
    Path("device.py").write_text(SYSTEM)
    exec(SYSTEM, names := {})
    job = lambda: lstar.learn(oracles.SystemTeacher(names["System"](), range(6)))  # noqa: E731
    return job, "learn --system device:System --symbols 0,1,2,3,4,5"


@workload("minimise a chain, states", 100, 20_000, 200_000)
def minimise(size):
    lstar.save(machine := chain(size), "a.json")
    return machine.minimize, "convert a.json --minimize -o b.json"


@workload("compare chains, states", 100, 10_000, 100_000)
def compare(size):
    lstar.save(one := chain(size), "a.json")
    lstar.save(other := chain(size + 1), "b.json")
    return lambda: one.differences(other, 1), "diff a.json b.json -n 1"


@workload("read DOT, states", 10, 500, 5000)
def read_dot(size):
    lstar.save(random_mealy(size, 10), "a.dot", plain=True)
    return lambda: lstar.load("a.dot"), "convert a.dot -o a.json"


@workload("draw, states", 5, 30, 300)
def draw(size):
    lstar.save(machine := random_dfa(size, 2), "a.json")
    return lambda: lstar.save(machine, "a.svg"), "convert a.json -o a.svg"


@workload("page of a run, rounds", 5, 20, 200)
def page(size):
    lstar.save(machine := random_dfa(size, 10), "a.json")

    def job():
        lstar.Report.record(lstar.rounds(oracles.ExactTeacher(machine), "ttt")).save("a.html")

    return job, "learn --model a.json --learner ttt -o a.html"


@workload("regex and back, keywords", 3, 30, 300)
def regex(size):
    rng = random.Random(0)
    pattern = "|".join("".join(rng.choices("abcdefgh", k=7)) for _ in range(size))
    return lambda: lstar.to_regex(lstar.from_regex(pattern)), ["show", "--regex", pattern]


def binary_words(count):
    rng = random.Random(0)
    return [f"{rng.getrandbits(rng.randint(1, 20)):b}" for _ in range(count)]


@workload("classify, words", 100, 100_000, 1_000_000)
def classify(size):
    lstar.save(machine := lstar.from_regex("[01]*0110", "01"), "a.json")
    Path("stdin").write_text("\n".join(words := binary_words(size)))
    return lambda: machine.classify(words), "run a.json"


@workload("infer, labelled words", 300, 10_000, 100_000)
def labelled(size):
    Path("a.csv").write_text("".join(f"{w},{int(w, 2) % 23 < 9}\n" for w in binary_words(size)))
    return lambda: lstar.passive.fit(lstar.passive.read_sample("a.csv")), "infer a.csv"


@workload("infer, accepted words", 100, 10_000, 100_000)
def accepted(size):
    Path("a.txt").write_text("\n".join(words := [f"{w}.{w[-3:]}" for w in binary_words(size)]))
    return lambda: lstar.infer(words), "infer --positive a.txt"


@workload("PAC: fit a conjunction, examples", 100, 10_000, 100_000)
def conjunction(size):
    points = np.random.default_rng(0).integers(2, size=(size, 20))
    labels = points[:, 0] & points[:, 7]
    np.savetxt("a.csv", np.column_stack([points, labels]), "%d", ",")
    return lambda: lstar.pac.Conjunction().fit(points, labels), "pac learn conjunction a.csv"


def xml(name, document, *sizes):
    @workload(f"XML: {name}", *sizes)
    def make(size):
        Path("a.xml").write_text(document(size, random.Random(0)))
        return lambda: lstar.schema.save(
            lstar.schema.infer("a.xml"), "a.xsd"
        ), "schema a.xml -o a.xsd"


def record(rng, names):
    fields = (f"<n{n}>{rng.random()}</n{n}>" for n in range(names) if rng.random() < 0.5)
    return f"<e>{''.join(fields)}</e>"


xml(
    "records",
    lambda n, rng: f"<r>{''.join(record(rng, 12) for _ in range(n))}</r>",
    10,
    20_000,
    200_000,
)
xml(
    "wide, names",
    lambda n, rng: f"<r>{''.join(record(rng, n) for _ in range(200))}</r>",
    5,
    29,
    290,
)
xml(
    "deep, levels",
    lambda n, _: "".join([f"<n{i}>" for i in range(n)] + [f"</n{i}>" for i in reversed(range(n))]),
    10,
    190,
    1900,
)

RULES = """
from xml.etree.ElementTree import fromstring
def is_valid(document):
    root = fromstring(document)
    numbers = [int(child.tag[1:]) for child in root if child.tag[1:].isdigit() and not len(child)]
    return len(numbers) == len(root) and numbers == sorted(set(numbers))
"""


@workload("XML with a validator, names", 3, 6, 60)
def validator(size):
    Path("a.xml").write_text(f"<r>{''.join(f'<n{n}/>' for n in range(size))}</r>")
    Path("rules.py").write_text(RULES)
    exec(RULES, names := {})
    job = lambda: oracles.learn_schema("a.xml", names["is_valid"])  # noqa: E731
    return job, "schema a.xml --predicate rules:is_valid"
