"""The suite that every learner passes, with every kind."""

import numpy as np
import pytest
from hypothesis import given
from machines import (
    KINDS,
    TOMITA,
    behaviour,
    build,
    chain,
    machines,
    minimal_size,
    nerode_dfa,
    random_machine,
    same,
    words,
)

import lstar
import oracles
from lstar.learners import LEARNERS

pytestmark = pytest.mark.parametrize("learner", list(LEARNERS))
every_kind = pytest.mark.parametrize("kind", KINDS)


def check(target, learner, teacher=None):
    run = lstar.rounds(teacher or oracles.ExactTeacher(target), learner)
    sizes = [current.hypothesis.size for current in run]
    model = run.result.automaton
    assert run.result.passed
    assert type(model) is type(target)
    assert same(model, target)
    assert model.size == sizes[-1] == minimal_size(target)
    assert run.result.cost.rounds == len(sizes) <= model.size
    assert sizes == sorted(set(sizes))
    return run.result


def as_kind(dfa, kind):
    flags = dfa.accepting.astype(int)
    numbers = flags[dfa.transitions] if kind is lstar.Mealy else flags[:, None]
    return build(kind, dfa.alphabet, dfa.transitions, numbers)


@every_kind
@pytest.mark.parametrize(("language", "size"), TOMITA)
def test_tomita_languages(learner, kind, language, size):
    """The fifth is the worked example of Angluin's paper."""
    dfa = nerode_dfa(language, "01", 4)
    assert dfa.size == size
    model = check(as_kind(dfa, kind), learner).automaton
    if kind is lstar.Dfa:
        assert all(model.accepts(word) == bool(language(word)) for word in words("01", 9))


@every_kind
@pytest.mark.parametrize("output", [0, 1])
@pytest.mark.parametrize("alphabet", ["a", "abc"])
def test_one_state_targets(learner, kind, output, alphabet):
    target = build(kind, alphabet, [[0] * len(alphabet)], [[output] * len(alphabet)])
    assert check(target, learner).cost.rounds == 1


@given(machines())
def test_small_targets(learner, target):
    check(target, learner)


@every_kind
@pytest.mark.parametrize("seed", range(6))
def test_random_targets(learner, kind, seed):
    check(random_machine(kind, 60, 3, seed, rarity=[0, 0.9][seed % 2]), learner)


@every_kind
def test_chains(learner, kind):
    check(chain(kind, 40), learner)


def test_hundreds_of_outputs(learner):
    transitions = [[(state + 1) % 300, state // 2] for state in range(300)]
    check(lstar.Moore("ab", transitions, [state % 290 for state in range(300)]), learner)


class Rambling:
    """A user's teacher, whose counterexamples are long and run on past the first error."""

    def __init__(self, target, seed):
        self.target, self.kind, self.alphabet = target, type(target), target.alphabet
        self.rng = np.random.default_rng(seed)

    def member(self, word):
        answer = behaviour(self.target, word)
        return answer[-1] if self.kind is lstar.Moore else answer

    def counterexample(self, hypothesis):
        for _ in range(30):
            word = "".join(self.rng.choice(self.alphabet, 60))
            if self.member(word) != Rambling(hypothesis, 0).member(word):
                return word
        return self.target.separating_word(hypothesis)


@every_kind
@pytest.mark.parametrize("seed", range(12))
def test_long_random_counterexamples(learner, kind, seed):
    target = random_machine(kind, 20, 2, seed, outputs=4, rarity=[0.3, 0.8][seed % 2])
    check(target, learner, Rambling(target, seed))


@every_kind
@pytest.mark.parametrize("limit", [0, 1, 30, 200])
def test_max_queries_is_hard(learner, kind, limit):
    teacher = oracles.ExactTeacher(random_machine(kind, 80, 3, 1))
    result = lstar.learn(teacher, learner, max_queries=limit)
    assert (result.stop, result.guarantee) == ("max_queries", None)
    assert result.cost.calls <= limit


@every_kind
def test_max_states_is_hard_but_not_early(learner, kind):
    target = random_machine(kind, 30, 2, 3).minimize()
    short = lstar.learn(oracles.ExactTeacher(target), learner, max_states=target.size - 1)
    assert short.stop == "max_states"
    assert short.automaton.size < target.size
    assert lstar.learn(oracles.ExactTeacher(target), learner, max_states=target.size).passed
