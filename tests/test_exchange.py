"""JFLAP files, and plain DOT as AALpy reads it."""

import re

import pytest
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


def test_a_comma_is_ambiguous(load):
    with pytest.raises(FormatError, match="--split-labels"):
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
        (jff(), "no transition"),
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
