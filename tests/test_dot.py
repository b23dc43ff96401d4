import csv
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from machines import INT, KINDS, random_machine, words

import lstar
from lstar.errors import FormatError
from lstar.formats.json_model import header

AWKWARD = ["007", '"', "\\", "a/b", "a|b", "{a}", "<C-v>", ",", "\n", "²", "", " ", "%41", '\\"', 7]


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "m.dot").write_text(text, encoding="utf-8")
        return lstar.load(tmp_path / "m.dot", **options)

    return load


def reloaded(machine, tmp_path, **options):
    lstar.save(machine, tmp_path / "m.dot", **options)
    return lstar.load(tmp_path / "m.dot")


@pytest.mark.parametrize("kind", KINDS)
def test_our_files_load_back_with_any_symbol(tmp_path, kind):
    base = random_machine(kind, 5, len(AWKWARD), 0)
    outputs = {
        lstar.Dfa: [True, False, False, True, False],
        lstar.Moore: [*AWKWARD[1:5], None],
        lstar.Mealy: [AWKWARD[n:] + AWKWARD[:n] for n in range(5)],
    }
    machine = kind(AWKWARD, base.transitions, outputs[kind])
    assert reloaded(machine, tmp_path) == machine


def test_a_hidden_dead_state_and_a_huge_alphabet_come_back(tmp_path):
    wide = lstar.Dfa([f"token {n}" for n in range(5000)], [[0] * 5000], [True])
    for machine in (INT, lstar.Dfa("ab", [[0, 0]], [False]), wide):
        assert reloaded(machine, tmp_path) == machine
    assert reloaded(INT, tmp_path, show_dead=True) == INT


def test_an_edited_label_is_not_ignored(tmp_path, load):
    lstar.save(INT, tmp_path / "int.dot")
    with pytest.raises(FormatError, match="edited"):
        load((tmp_path / "int.dot").read_text("utf-8").replace("[+-]", "[+]"))


HEADER = quote(json.dumps(header(INT)))
TABLE = "<<table><tr><td>{}</td><td>/</td><td>{}</td></tr></table>>"


@pytest.mark.parametrize(
    "body",
    [
        '__start0 [shape=none]; "q" -> q [label="a/x/y"]; p -> q [label="a/1"]; __start0 -> p;'
        'p -> p [label="b/1"]; q -> q [label="b / x/y "]',
        'q; p [color="red"]; p -> q [label="a / 1"]; p -> p [label="b / 1"];'
        "q -> q [label=<a | b<br />x/y>]",
        f"p -> q [label={TABLE.format('a', 1)}]; p -> p [label={TABLE.format('b', 1)}];"
        'q -> q [label="a, b / x/y"]',
        'q; "" [style=invis]; "" -> p; p -> q [label="a/1"]; p -> p [label="b/&#49;"];'
        'q -> q [label="a/x/y\\nb/x/y"]; q -> p [style=invis]',
    ],
)
def test_mealy_dialects(load, body):
    expected = lstar.Mealy("ab", [[1, 0], [1, 1]], [["1", "1"], ["x/y", "x/y"]])
    assert load(f"digraph g {{ {body} }}").equivalent(expected)


@pytest.mark.parametrize(
    "label", ['"{0} / {1}"', '"{0}|{1}", shape=record', '"{{ {0} | {1} }}", shape=Mrecord']
)
def test_moore_dialects(load, label):
    nodes = f"p [label={label.format('p', 'off')}]; q [label={label.format('q', 'on')}]"
    machine = load(f"digraph {{ {nodes}; p -> q [label=t]; q -> p [label=t] }}")
    assert machine.run("tt") == ("off", "on", "off")


def test_default_shapes_and_partial_machines(load):
    dfa = load(
        "digraph { node [shape=doublecircle]; end; node [shape=circle]; s [root=true];"
        's -> end [label="007,f(a,b)"]; end -> s [label=","] }'
    )
    assert (dfa.size, sorted(dfa.alphabet)) == (3, [",", "007", "f(a,b)"])
    assert dfa.accepts(["007", ",", "f(a,b)"])
    assert not dfa.accepts(["007", "007"])
    assert load('digraph { p -> q [label="a/1"] }').run("aaa") == ("1", None, None)


def test_an_nfa_is_determinised(load):
    dfa = load(
        'digraph { s -> p [label="ε"]; p -> p [label=a]; p -> p [label=b]; p -> q [label=a];'
        "q -> r [label=b]; r [peripheries=2] }"
    )
    assert all(dfa.accepts(word) == word.endswith("ab") for word in words("ab", 6))


def test_ambiguity_names_the_option_that_settles_it(load):
    slash = 'digraph { p [shape=doublecircle]; p -> p [label="a/b"] }'
    with pytest.raises(FormatError, match="--kind"):
        load(slash)
    assert load(slash, kind=lstar.Dfa).alphabet == ("a/b",)
    assert load(slash, kind=lstar.Mealy).run("a") == ("b",)
    comma = 'digraph { p -> p [label="0,1"]; p -> q [label="1,1"] }'
    with pytest.raises(FormatError, match="--split-labels"):
        load(comma)
    assert load(comma, split_labels=False).alphabet == ("0,1", "1,1")
    assert load(comma, split_labels=True).alphabet == ("0", "1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no graph"),
        ('digraph {\n a -> b [label="x', "syntax error in line 2"),
        ("digraph { a -> b [label=x]", "syntax error"),
        ("graph { a -- b [label=x] }", "undirected"),
        ("digraph {}", "no states"),
        ("digraph { a -> b }", "a -> b has no label"),
        ('digraph { a -> a [label="x/1"]; a -> b [label="x/2"] }', "two transitions for 'x'"),
        ('digraph { lstar="%7B"; a -> a [label=x] }', "damaged"),
        (f'digraph {{ lstar="{HEADER}"; a -> a [lstar="[1,2,3]"] }}', "damaged"),
    ],
)
def test_bad_files_name_the_file_and_cause(load, capfd, text, cause):
    with pytest.raises(FormatError, match=f"m.dot: .*{cause}"):
        load(text)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("folder", ["formats", "models"])
def test_published_files(shared, folder):
    with (shared / folder / "index.tsv").open(newline="") as index:
        rows = [
            r
            for r in csv.DictReader(index, delimiter="\t")
            if not r["file"].endswith((".fsm", ".jff"))
        ]
    with ThreadPoolExecutor(2) as pool:  # each load waits for a process
        loaded = list(pool.map(lstar.load, [shared / folder / row["file"] for row in rows]))
    for row, machine in zip(rows, loaded, strict=True):
        assert machine.size == int(row["states"]) + (row["complete"] == "no"), row["file"]
        assert len(machine.alphabet) == int(row["inputs"]), row["file"]
        assert machine.key == row.get("kind", "mealy")
        if "outputs" in row:
            assert len(set(machine.values) - {None}) == int(row["outputs"]), row["file"]
