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


def test_bare_labels_may_be_outputs(load):
    text = "digraph {{ {} a [label=shut]; b [label=ajar]; a -> b [label=t]; {} }}"
    for parts in [("i [shape=point]; i -> a;", ""), ("", "b -> a [label=t]")]:
        with pytest.raises(FormatError, match="kind="):
            load(text.format(*parts))
        assert load(text.format(*parts), kind=lstar.Moore).run("t") == ("shut", "ajar")
    assert load(text.format("", "b -> a [label=t]"), kind=lstar.Dfa).is_empty()


def test_diff_never_calls_two_drawings_equivalent_for_want_of_accepting_states(
    command_here, tmp_path
):
    for name in ("ajar", "wide"):
        (tmp_path / f"{name}.dot").write_text(f"digraph {{ shut -> {name} [label=t] }}")
    done = command_here("diff", "ajar.dot", "wide.dot")
    assert (done.returncode, "--kind" in done.stderr) == (2, True)
    assert command_here("diff", "ajar.dot", "wide.dot", "--kind", "moore").returncode == 1


def test_a_start_that_is_not_marked(load, command_here):
    head = "digraph { node [shape=doublecircle]; z; node [shape=circle]; /* z -> x */ "
    line = head + "x -> y [label=0]; y -> z [label=1];"
    assert list(load(line + "}").words()) == ["01"]
    with pytest.raises(FormatError, match=r"might be z or x\. .*start="):
        load(line + "z -> x [label=0] }")
    assert command_here("run", "m.dot", "1", "--start", "y").stdout == "accepted\t1\n"
    with pytest.raises(FormatError, match="no state 'w'"):
        load(line + "}", start="w")


@pytest.mark.parametrize(
    ("body", "word", "outputs"),
    [
        ("p -> p [label=<i/0<br/>j/1>]", "ji", ("1", "0")),
        ('p -> p [label="i/404 / gone"]; p -> p [label="j/ok"]', "i", ("404 / gone",)),
        ('p -> q [label="i / \\T\\H"]; q -> q [label="i / \\\\H"]', "ii", ("pq", "\\H")),
        ('p [label="x / \\N"]; p -> p [label=i]', "", ("p",)),
        ('p [label="p / x|y"]; p -> p [label=i]', "", ("x|y",)),
        ('p [shape=record, label="{<n> p\\|q|{<o> \\<x\\>}}"]; p -> p [label=i]', "", ("<x>",)),
        ('p [shape=record, label="p|<none>"]; p -> p [label=i]', "", ("<none>",)),
    ],
)
def test_labels_mean_what_graphviz_shows(load, body, word, outputs):
    assert load(f"digraph {{ {body} }}").run(word) == outputs


def test_several_transitions_on_a_line_are_not_guessed(load):
    text = 'digraph { p -> p [label="i/0, j/1"] }'
    with pytest.raises(FormatError, match="split_labels="):
        load(text)
    assert load(text, split_labels=True).run("ji") == ("1", "0")
    assert load(text, split_labels=False).run("i") == ("0, j/1",)


def test_ambiguity_names_the_option_that_settles_it(load):
    slash = 'digraph { p [shape=doublecircle]; p -> p [label="a/b"] }'
    with pytest.raises(FormatError, match="kind="):
        load(slash)
    assert load(slash, kind=lstar.Dfa).alphabet == ("a/b",)
    assert load(slash, kind=lstar.Mealy).run("a") == ("b",)
    comma = 'digraph { p -> p [label="0,1"]; p -> q [label="1,1"] }'
    with pytest.raises(FormatError, match="split_labels="):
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
        ('digraph { a -> a [label="x:0.1"]; a -> b [label="x:0.9"] }', "probabilities.*mere text"),
        ('digraph { a -> a [label="x:0.5"]; a -> b [label="x:0.5"] }', "probabilities.*no kind"),
        ('strict digraph { a -> a [label="x/1"]; a -> a [label="y/1"] }', "parallel edges"),
        ('digraph { a [label="a/1", peripheries=2]; a -> a [label=x] }', "kind="),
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
