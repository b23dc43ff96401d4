import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from machines import (
    KINDS,
    behaviour,
    build,
    chain,
    distance_to_difference,
    machines,
    minimal_size,
    random_machine,
    same,
)

import lstar
from lstar.errors import InputError


def test_each_kind_runs_words():
    flip = [[1, 0], [0, 1]]
    dfa = lstar.Dfa("ab", flip, [False, True])
    assert [dfa.accepts(word) for word in ["", "a", "ab", "aba"]] == [False, True, True, False]
    assert dfa.alphabet == ("a", "b")
    assert dfa.accepting.dtype == bool
    moore = lstar.Moore([0, "0"], flip, [None, ("x", 1)])
    assert moore.run([0, "0", 0]) == (None, ("x", 1), ("x", 1), None)
    assert moore.output(["0"]) is None
    mealy = lstar.Mealy("ab", flip, [["p", "q"], ["r", None]])
    assert mealy.run("abab") == ("p", None, "r", "q")
    assert mealy.run("") == ()


def test_automata_are_immutable():
    table = np.array([[0]])
    dfa = lstar.Dfa("a", table, [True])
    table[0, 0] = 5
    assert dfa.transitions[0, 0] == 0
    for machine in (dfa, copy.deepcopy(dfa)):
        for array in (machine.transitions, machine.accepting):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 0
    with pytest.raises(AttributeError):
        dfa.alphabet = "b"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("", [[]], [True]), "alphabet is empty"),
        (("aa", [[0, 0]], [True]), "'a' twice"),
        (([[1]], [[0]], [True]), "hashable"),
        (("ab", [[0, 0], [0]], [True, True]), "differ in length"),
        (("ab", [[0]], [True]), "shape"),
        (("a", [], []), "shape"),
        (("a", [[0.5]], [True]), "integers"),
        (("a", [[1]], [True]), "leads to 1"),
        (("a", [[-1]], [True]), "leads to -1"),
        (("a", [[0]], [True, False]), "needs 1 outputs"),
        (("a", [[0], [1]], {0, 1}), "in order"),
        (("a", [[0]], [2]), "True or False"),
    ],
)
def test_bad_tables_name_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        lstar.Dfa(*arguments)


def test_a_stray_symbol_is_an_error():
    with pytest.raises(InputError, match="'z', which is not in the alphabet"):
        chain(lstar.Dfa, 2).accepts("az")


@given(machines(most_states=12))
def test_minimize_keeps_behaviour_at_the_least_size(machine):
    small = machine.minimize()
    assert same(small, machine)
    assert small.size == minimal_size(machine)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(15))
def test_minimize_on_deep_machines_with_twin_states(kind, seed):
    rng = np.random.default_rng(seed)
    size = 60
    jumps = np.where(rng.random(size) < 0.05, rng.integers(size, size=size), np.arange(size))
    base = np.column_stack([(np.arange(size) + 1) % size, jumps])
    doubled = np.tile(base, (2, 1)) + size * rng.integers(2, size=(2 * size, 2))
    numbers = np.tile(rng.random((size, 1)) < 0.04, (2, 2)).astype(int)
    machine = build(kind, "ab", doubled, numbers)
    assert machine.minimize().size == minimal_size(machine)
    assert same(machine.minimize(), machine)


@given(machines(), st.randoms(use_true_random=False))
def test_numbering_is_canonical(machine, rng):
    order = np.array([0, *rng.sample(range(1, machine.size), machine.size - 1)])
    outputs = machine.accepting if isinstance(machine, lstar.Dfa) else machine.outputs
    shuffled = type(machine)(
        machine.alphabet, np.argsort(order)[machine.transitions[order]], outputs[order]
    )
    assert shuffled.minimize() == machine.minimize()
    assert hash(shuffled.minimize()) == hash(machine.minimize())


def check_separating_word(first, second):
    word, length = first.separating_word(second), distance_to_difference(first, second)
    assert first.equivalent(second) == (length is None) == (word is None)
    if word is not None:
        assert len(word) == length
        assert behaviour(first, word) != behaviour(second, word)


@given(st.data(), st.sampled_from(KINDS))
def test_separating_words_are_shortest(data, kind):
    check_separating_word(data.draw(machines(kind, 2)), data.draw(machines(kind, 2)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(10))
def test_separating_words_are_shortest_in_wide_searches(kind, seed):
    machine = random_machine(kind, 400, 4, seed, rarity=0.98)
    table = machine.transitions.copy()
    table[200 + seed, 1] = seed
    outputs = machine.accepting if kind is lstar.Dfa else machine.outputs
    check_separating_word(machine, kind(machine.alphabet, table, outputs))
    check_separating_word(machine, machine.minimize())


def test_comparison_aligns_alphabets():
    first = lstar.Mealy("ab", [[0, 0]], [[1, 2]])
    assert first.equivalent(lstar.Mealy("ba", [[0, 0]], [[2, 1]]))
    with pytest.raises(InputError, match="only one of them has 'b'"):
        first.equivalent(lstar.Mealy("a", [[0]], [[1]]))
    with pytest.raises(InputError, match="cannot be compared"):
        first.equivalent(chain(lstar.Dfa, 2))


def test_long_chains_need_no_recursion():
    long = chain(lstar.Dfa, 20_000)
    assert long.minimize() == long
    assert long.separating_word(chain(lstar.Dfa, 20_001)) == "a" * 19_999


def test_networkx_has_every_transition():
    graph = lstar.Mealy("ab", [[1, 1], [1, 0]], [[1, 2], [3, 4]]).to_networkx()
    assert sorted(graph.edges(keys=True, data="output")) == [
        (0, 1, "a", 1),
        (0, 1, "b", 2),
        (1, 0, "b", 4),
        (1, 1, "a", 3),
    ]
    assert dict(chain(lstar.Dfa, 2).to_networkx().nodes(data="accepting")) == {0: False, 1: True}
