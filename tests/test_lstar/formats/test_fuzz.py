"""Damaged input may raise our own errors, and no others.

FUZZ_CASES sets the number of inputs for each parser; a long run is `FUZZ_CASES=20000 pytest`.
"""

import os
from contextlib import suppress
from random import Random

import pytest
from machines import KINDS, random_machine
from test_sample_files import FILES
from test_schema import CASES
from test_schema_validator import LIBRARY

import lstar
from lstar.cli.words import parse_alphabet
from lstar.formats.dot_labels import Label, listed_pairs, mealy_labels, split_inputs, state_output
from lstar.formats.tables import numbers, parse_tokens, read_labelled
from lstar.passive import fit, read_lists, read_sample

ODDITIES = [
    *"\"'\\,;:|/\t\r\n\0[]{}()<>&-+*?^$#=. 01aé²٣\x85\ufeff\U0001f600",
    *["-1", "1e999", "9" * 5000, "null", "true", "NaN", "[[[" * 500, "\\u", "\\ud800", "{2,1}"],
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(text))
        stop = start + rng.choice([0, 0, 1, 1, 2, 5, 20])
        other = rng.randint(0, len(text))
        patch = rng.choice(
            ["", rng.choice(ODDITIES), rng.choice(ODDITIES), text[other : other + 8]]
        )
        text = text[:start] + patch + text[stop:]
    return text


def models(folder, suffix):
    for kind in KINDS:
        machine = random_machine(kind, 3, 2, seed=1)
        if kind is not lstar.Dfa and suffix == ".jff":
            outputs = [["x", "y"]] * 3 if kind.lag else "xyx"
            machine = kind("ab", machine.transitions, outputs)
        lstar.save(machine, folder / f"seed{suffix}")
        yield (folder / f"seed{suffix}").read_text()


def every_schema(path):
    schema = lstar.schema.infer(path)
    for suffix in (".dtd", ".rng", ".xsd"):
        lstar.schema.save(schema, path.with_name("out" + suffix))


def table(path):
    found = read_labelled(path)
    numbers(found, range(len(found.rows[0].cells)))


def any_sample(path):
    for options in ({}, {"kind": lstar.Moore, "tokens": True}, {"kind": lstar.Mealy}):
        with suppress(lstar.LstarError):
            fit(read_sample(path, **options))


def dot_label(text):
    for label in (Label(text), Label(text, is_html=True), Label(text, is_record=True)):
        mealy_labels([label]), state_output(label), split_inputs(text), listed_pairs("a", text)


TRACES = '{"word": ["a", 1], "outputs": [null, {"bytes": "00"}]}\n{"word": "a", "outputs": [null]}'
IN_TEXT = {
    "regex": (
        [r"(?i)[a-c\d]{1,3}(x|\.y*)?$", r"(?:[^a]+|\w)b"],
        lambda t: lstar.from_regex(t, "abcxy.1"),
    ),
    "alphabet": ([r"a-z0-9\x21-\x2f\n_-", r"α-ω\u0041\\"], parse_alphabet),
    "label": ([r"a, f(b,c) / x\nd/y", "{s0|<b>x&amp;</b><br/>y}"], dot_label),
    "tokens": (['a,"b,""c", d', 'GET "x y"'], parse_tokens),
}
IN_FILES = {
    "model.json": (lambda folder: models(folder, ".json"), lstar.load),
    "model.jff": (lambda folder: models(folder, ".jff"), lstar.load),
    "sample": (
        lambda _: [*FILES.values(), TRACES, "2 2:1\n1 2 a:1/x b:2/y\n0 1 a:3/x\n"],
        any_sample,
    ),
    "sample.tsv": (lambda _: [FILES["quoted.tsv"], FILES["label_first.tsv"]], any_sample),
    "list": (
        lambda _: ['a b\n\n"c",d\n', "2 2\n0\n2 0 1\n", "case,event\n1,a\n1,b\n"],
        lambda path: fit(read_lists(path, tokens=True)),
    ),
    "points.csv": (lambda _: ["x;y;label\n1,5;2;yes\n3;4;no\n", "1,0,1\n0,1,0\n"], table),
    "a.xml": (lambda _: [given[0] for given, _, _ in CASES.values()], every_schema),
    "a.dtd": (lambda _: [LIBRARY], lambda path: lstar.schema.compare(path, path)),
}


def try_damaged(seeds, parse):
    rng = Random(0)
    for _ in range(int(os.environ.get("FUZZ_CASES", 60))):
        text = damaged(rng.choice(seeds), rng)
        try:
            parse(text)
        except lstar.LstarError:
            pass
        except Exception as error:
            pytest.fail(f"{error!r} on {text[:300]!r}")


@pytest.mark.parametrize("name", IN_TEXT)
def test_text(name):
    try_damaged(*IN_TEXT[name])


@pytest.mark.parametrize("name", IN_FILES)
def test_files(name, tmp_path):
    seeds, read = IN_FILES[name]

    def parse(text):
        (tmp_path / name).write_bytes(text.encode())
        read(tmp_path / name)

    try_damaged(list(seeds(tmp_path)), parse)
