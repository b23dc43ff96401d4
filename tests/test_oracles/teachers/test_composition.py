import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from machines import Counting, machines, minimal_size, random_machine, same

import lstar
import oracles
from lstar.core.result import CompleteGuarantee, Guarantee
from lstar.errors import InputError, TeacherError
from oracles.equivalence import (
    CompleteSuite,
    PacTest,
    Search,
    TourSearch,
    known_answers,
    stored_answers,
)

PAIRS = re.compile("(ab)*").fullmatch


class Running:
    def __init__(self, machine):
        self.machine = machine

    def reset(self):
        self.word = ()

    def step(self, symbol):
        self.word += self.machine.alphabet.encode([symbol])
        return self.machine.predict(self.word)


def cache_of(machine):
    if isinstance(machine, lstar.Mealy):
        return oracles.TreeCache(oracles.SystemTarget(Running(machine), machine.alphabet))

    def function(word):
        return machine.predict(machine.alphabet.encode(word))

    return oracles.WordCache(oracles.FunctionTarget(function, machine.alphabet, type(machine)))


def words_of(function=PAIRS, **options):
    return oracles.WordCache(oracles.FunctionTarget(function, "ab"), **options)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(machines(most_states=5), st.sampled_from(["w", "wp"]), st.data())
def test_a_suite_refutes_any_wrong_hypothesis_within_its_bound(target, suite, data):
    other = data.draw(machines(type(target), len(target.alphabet), most_states=4))
    extra = max(0, minimal_size(target) - minimal_size(other))
    teacher = oracles.ComposedTeacher(cache_of(target), CompleteSuite(extra, suite))
    verdict = teacher.test(other)
    if same(target, other):
        assert verdict == CompleteGuarantee(suite, extra, minimal_size(other))
    else:
        assert target.trace(verdict) != other.trace(verdict)


def test_wp_checks_the_output_of_each_state_of_a_function():
    """'a' and 'b' tell these states apart, and no test that ends in either reaches the start."""
    transitions = [[1, 2], [3, 3], [2, 4], [1, 3], [4, 1]]
    hypothesis = lstar.Moore("ab", transitions, [1, 1, 1, 0, 2])
    target = lstar.Moore("ab", transitions, [7, 1, 1, 0, 2])
    assert oracles.ComposedTeacher(cache_of(target), CompleteSuite(0)).test(hypothesis) == ()


def test_wp_finds_in_a_function_what_its_bound_covers_and_claims_no_more():
    def learn(extra):
        teacher = oracles.ComposedTeacher(words_of("abba".__eq__), CompleteSuite(extra))
        return lstar.learn(teacher)

    assert list(learn(5).automaton.words()) == ["abba"]
    assert learn(1).guarantee == CompleteGuarantee("wp", 1, 1)


@pytest.mark.parametrize("learner", ["lstar", "ttt", "lsharp"])
@pytest.mark.parametrize("kind", [lstar.Dfa, lstar.Moore, lstar.Mealy])
def test_composed_teachers_learn_each_kind(kind, learner):
    target = random_machine(kind, 9, 3, seed=4)
    search = TourSearch(0.1) if kind is lstar.Mealy else Search(effort=0.2)
    teacher = oracles.ComposedTeacher(cache_of(target), known_answers, search, PacTest(0.05))
    result = lstar.learn(teacher, learner)
    assert same(result.automaton, target)
    assert result.guarantee.epsilon == 0.05


def test_a_system_is_tested_on_a_sampler():
    target = random_machine(lstar.Mealy, 4, 2, seed=1)
    sampler = oracles.samplers.RandomWords(target.alphabet)
    result = lstar.learn(oracles.ComposedTeacher(cache_of(target), PacTest(sampler=sampler)))
    assert same(result.automaton, target)
    assert result.guarantee.distribution == str(sampler)


def test_a_chain_stops_at_a_counterexample_even_the_empty_one():
    later = Counting(lambda query: None)
    teacher = oracles.ComposedTeacher(words_of(), lambda query: (), later)
    assert teacher.test(lstar.Dfa("ab", [[0, 0]], [False])) == ()
    assert not later.asked


def test_the_guarantee_is_the_last_that_was_given():
    def guarantee(*equivalence):
        return lstar.learn(oracles.ComposedTeacher(words_of(), *equivalence)).guarantee

    assert guarantee(PacTest(), CompleteSuite(1), known_answers) == CompleteGuarantee("wp", 1, 3)
    assert guarantee(Search()) == Guarantee()


def test_a_users_equivalence_oracle_and_examples():
    def repeats(query):
        return query.cache.first_failure(query.model, ((0,) * n for n in range(9)))

    wanted = {"aaaaaaa", "bbbbb"}
    cache = words_of(wanted.__contains__)
    teacher = oracles.ComposedTeacher(
        cache, known_answers, repeats, CompleteSuite(1), examples=["bbbbb"]
    )
    assert set(lstar.learn(teacher).automaton.words()) == wanted


def test_votes_budget_and_cache_file_hold_for_a_composed_teacher(tmp_path):
    def learn(**limits):
        function = Counting(PAIRS)
        cache = words_of(function, votes=2, cache=tmp_path / "answers.db")
        teacher = oracles.ComposedTeacher(cache, CompleteSuite(4), stored_answers)
        result = lstar.learn(teacher, **limits)
        assert len(function.asked) == result.cost.calls
        return result, len(teacher.known)

    stopped, known = learn(max_queries=50)
    assert stopped.stop == lstar.Stop.MAX_QUERIES
    assert stopped.cost.calls == 2 * known <= 50
    assert learn()[0].passed
    again, _ = learn()
    assert again.cost.calls == again.cost.checks


def test_parts_that_do_not_fit_are_named():
    system = cache_of(random_machine(lstar.Mealy, 2, 2, seed=1))
    with pytest.raises(InputError, match="neither a WordCache"):
        oracles.ComposedTeacher(PAIRS)
    with pytest.raises(InputError, match="only membership queries"):
        lstar.learn(words_of())
    with pytest.raises(InputError, match="needs a FunctionTarget"):
        oracles.WordCache(PAIRS)
    with pytest.raises(InputError, match="needs a SystemTarget"):
        oracles.TreeCache(words_of().target)
    with pytest.raises(InputError, match="an instance"):
        oracles.ComposedTeacher(words_of(), Search)
    with pytest.raises(InputError, match="use TourSearch"):
        lstar.learn(oracles.ComposedTeacher(system, Search()))
    with pytest.raises(InputError, match="use Search"):
        lstar.learn(oracles.ComposedTeacher(words_of(), TourSearch()))
    with pytest.raises(TeacherError, match="no encoded word"):
        lstar.learn(oracles.ComposedTeacher(words_of(), lambda query: "ab"))
