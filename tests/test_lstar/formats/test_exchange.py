"""JFLAP files, plain DOT as AALpy reads it, and the way back from every format."""

import os
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from machines import INT, KINDS, behaviour, random_machine, words

import lstar
from lstar.errors import FormatError


def with_text_outputs(kind, alphabet):
    base = random_machine(lstar.Mealy, 6, len(alphabet), 3)
    names = [[f"out {code}" for code in row] for row in base.codes.tolist()]
    outputs = {
        lstar.Dfa: [0, 1, 0, 0, 1, 0],
        lstar.Moore: [r[0] for r in names],
        lstar.Mealy: names,
    }
    return kind(alphabet, base.transitions, outputs[kind])


@pytest.mark.parametrize("kind", KINDS)
def test_jflap_round_trip(tmp_path, kind):
    machine = with_text_outputs(kind, '<& ,"\né')
    lstar.save(machine, tmp_path / "m.jff")
    assert lstar.load(tmp_path / "m.jff") == machine


def jff(*transitions, kind="fa", start="<initial/>"):
    moves = "".join(
        f"<transition><from>{source}</from><to>{target}</to><read>{text}</read></transition>"
        for source, text, target in transitions
    )
    states = f'<state id="5"><final/></state><state id="2">{start}</state>'
    return f"<structure><type>{kind}</type><automaton>{states}{moves}</automaton></structure>"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **options):
        (tmp_path / "m.jff").write_text(text, encoding)
        return lstar.load(tmp_path / "m.jff", **options)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_nfa_with_strings_ranges_and_empty_moves(load, encoding):
    dfa = load(jff((2, "[a-b]", 2), (2, "ab", 5), (5, "", 2)), encoding)
    assert all(dfa.accepts(word) == word.endswith("ab") for word in words("ab", 6))


def test_a_range_may_have_blanks_around_it_or_stand_in_a_list(load):
    assert list(load(jff((2, " [x-z] ", 5))).words()) == ["x", "y", "z"]
    assert list(load(jff((2, "[a-b], [0-1]", 5)), split_labels=True).words()) == [*"ab01"]


def test_a_machine_needs_no_transition(load):
    assert list(load(jff(start="<initial/><final/>")).words()) == [""]


def test_machines_with_outputs_read_long_labels_by_characters(load):
    text = jff((2, "go", 5), (2, "gu", 2), (5, "g", 2), kind="mealy")
    text = re.sub(
        "<read>(.*?)</read>", lambda m: f"{m[0]}<transout>{m[1].upper()}</transout>", text
    )
    assert load(text).run("gugog") == ("", "GU", "", "GO", "G")
    moore = jff((2, "go", 5), kind="moore").replace("<final/>", "<output>end</output>")
    assert load(moore).run("go") == ("", "", "end")


def test_jflap_finds_a_range_wherever_it_sees_a_bracket(tmp_path):
    dfa = lstar.from_regex(r"\[a*\]")
    lstar.save(dfa, tmp_path / "m.jff")
    moves = {}
    for move in ElementTree.parse(tmp_path / "m.jff").iter("transition"):
        label = move.findtext("read")
        if (at := label.find("[")) >= 0:  # as JFLAP 7's simulator does
            label = map(chr, range(ord(label[at + 1]), ord(label[at + 3]) + 1))
        moves |= {(int(move.findtext("from")), c): int(move.findtext("to")) for c in label}
    assert moves == {
        (state, symbol): target
        for state, row in enumerate(dfa.successors)
        for symbol, target in zip(dfa.alphabet, row, strict=True)
    }


def test_a_comma_is_ambiguous(load):
    with pytest.raises(FormatError, match="split_labels="):
        load(text := jff((2, "a, b", 5)))
    assert list(load(text, split_labels=True).words()) == ["a", "b"]
    assert list(load(text, split_labels=False).words()) == ["a, b"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (jff((2, "a", 5))[:-30], "not valid XML"),
        ('<!DOCTYPE s [<!ENTITY a "b">]>' + jff(), "DOCTYPE"),
        (jff(kind="turing"), "type is 'turing'"),
        (jff((2, "a", 5), start=""), "no initial state"),
        (jff((2, "a", 9)), "'9', which is missing"),
        (jff((2, "a[0-9]", 5)), "one range"),
        (jff((2, "[9-0]", 5)), "one range"),
    ],
    ids=lambda text: text[-12:],
)
def test_bad_jflap_files(load, text, cause):
    with pytest.raises(FormatError, match=f"m.jff: .*{cause}"):
        load(text)


def test_published_jflap_files(shared):
    folder = shared / "formats" / "jflap"
    sizes = {"DFA_noTrapState": 4, "divisibleBy4": 6, "DFAevenamin3b": 8}
    assert {name: lstar.load(folder / f"{name}.jff").size for name in sizes} == sizes
    nfa = lstar.load(folder / "NFAexample2.jff")
    assert all(nfa.accepts(w) == bool(re.fullmatch("(ab)+|a+b", w)) for w in words("ab", 7))


@pytest.mark.parametrize("kind", KINDS)
def test_plain_dot_loads_in_aalpy_and_here(tmp_path, kind):
    aalpy = pytest.importorskip("aalpy")
    machine = with_text_outputs(kind, ["a", "SYN(V,V,0)", "GET x", "+"])
    lstar.save(machine, path := tmp_path / "m.dot", plain=True)
    theirs = aalpy.load_automaton_from_file(path, kind.__name__.lower())
    for word in list(words(tuple(machine.alphabet), 4))[1:]:
        ours = behaviour(machine, word)
        assert theirs.execute_sequence(theirs.initial_state, word)[-1] == (
            ours if kind is lstar.Dfa else ours[-1]
        )
    assert lstar.load(path) == machine


@pytest.mark.parametrize(
    ("machine", "name", "cause"),
    [
        (lstar.Mealy(["a/b"], [[0]], [["x"]]), "m.dot", "cannot carry 'a/b'"),
        (lstar.Dfa([0, "0"], [[0, 0]], [True]), "m.dot", "alike"),
        (INT, "m.dot", "cannot carry ' '"),
        (lstar.Dfa(["GET"], [[0]], [True]), "m.jff", "one character"),
        (lstar.Dfa("\0", [[0]], [True]), "m.jff", "XML cannot hold"),
        (lstar.Moore("a", [[1], [0]], [1, "1"]), "m.jff", "alike"),
    ],
)
def test_what_a_format_would_change_is_refused(tmp_path, machine, name, cause):
    with pytest.raises(FormatError, match=cause):
        lstar.save(machine, tmp_path / name, plain=True)


PIECES = [*"ab0,;:/|[]{}<>-ελ'%é😀", " / ", " | ", ", ", "<br/>", "<f0>", "0.5", "start", "a b"]
UNSEEN = [*'"\\ \t\n\r\0\x85\u2028\ud800', "", "\\N", "&amp;", "->"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
NASTY = st.lists(st.sampled_from(PIECES + UNSEEN), max_size=3).map("".join)
TYPED = st.sampled_from([None, 7, -0.5, b"\xff", ("a", (1,)), frozenset({2})])
CHARACTERS = st.sampled_from([text for text in PIECES + UNSEEN if len(text) == 1])


@st.composite
def awkward_machines(draw, kind, symbols, outputs):
    alphabet = draw(st.lists(symbols, min_size=1, max_size=4, unique=True))
    size = draw(st.integers(1, 3))

    def some(values, count):
        return st.lists(values, min_size=count, max_size=count)

    own = {
        lstar.Dfa: st.booleans(),
        lstar.Moore: outputs,
        lstar.Mealy: some(outputs, len(alphabet)),
    }
    moves = some(some(st.integers(0, size - 1), len(alphabet)), size)
    return kind(alphabet, draw(moves), draw(some(own[kind], size)))


DIALECTS = {
    "json": ("m.json", NASTY | TYPED, NASTY | TYPED),
    "dot": ("m.dot", NASTY | TYPED, NASTY | TYPED),
    "plain": ("m.dot", TEXTS, TEXTS | NASTY),
    "jflap": ("m.jff", CHARACTERS, TEXTS | NASTY),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_what_is_written_loads_back_or_is_refused(tmp_path, dialect, kind):
    name, symbols, outputs = DIALECTS[dialect]
    written = []

    # Each load of DOT starts a process.
    @settings(max_examples=int(os.environ.get("FUZZ_CASES", 20 if name == "m.dot" else 60)))
    @given(awkward_machines(kind, symbols, outputs))
    def check(machine):
        try:
            lstar.save(machine, tmp_path / name, plain=dialect == "plain")
        except FormatError:
            assert dialect in ("plain", "jflap")
            return
        back = lstar.load(tmp_path / name)
        assert (type(back), set(back.alphabet)) == (kind, set(machine.alphabet))
        for word in words(tuple(machine.alphabet), 3):
            assert behaviour(back, word) == behaviour(machine, word)
        written.append(machine)

    check()
    assert len(written) > 3


@pytest.mark.parametrize(
    "machine",
    [
        lstar.Mealy(["get"], [[0]], [["404 / gone, 2/3"]]),
        lstar.Dfa(["x,y", "ε", "λ", "p | q"], [[1, 0, 1, 0], [0, 0, 1, 1]], [False, True]),
        lstar.Dfa(["x/y"], [[0]], [False]),
        lstar.Moore(["x/y"], [[0]], ["p / q"]),
    ],
)
def test_plain_dot_is_not_read_by_convention(tmp_path, machine):
    lstar.save(machine, tmp_path / "m.dot", plain=True)
    assert lstar.load(tmp_path / "m.dot") == machine
