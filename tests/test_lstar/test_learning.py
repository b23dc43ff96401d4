import pytest
from machines import TOMITA, Counting, chain, even_even, words

import lstar
import oracles
from lstar.errors import InputError, TeacherError


class Exhaustive:
    alphabet = "01"

    def __init__(self, language):
        self.member = Counting(language)
        self.tested = []

    def counterexample(self, hypothesis):
        self.tested.append(hypothesis)
        truth = self.member.function
        return next((w for w in words("01", 6) if hypothesis.accepts(w) != bool(truth(w))), None)


def test_a_users_teacher_with_truthy_answers():
    teacher = Exhaustive(TOMITA[6][0])
    result = lstar.learn(teacher)
    assert result.automaton.size == 5
    assert result.cost.calls == len(teacher.member.asked) == len(set(teacher.member.asked))
    assert "does not say how hard it looked" in str(result)


def test_rounds_come_before_their_test_and_looking_is_free():
    teacher = Exhaustive(even_even)
    for current in lstar.rounds(teacher):
        assert len(teacher.tested) == current.number - 1
        asked = len(teacher.member.asked)
        assert str(current.table)
        current.hypothesis.minimize().accepts("0101")
        assert len(teacher.member.asked) == asked == current.cost.calls


@pytest.mark.parametrize("learner", ["angluin", "lstar"])
@pytest.mark.parametrize("word", ["", "00", "0z", 5])
def test_a_false_counterexample_is_an_error(learner, word):
    teacher = Exhaustive(even_even)
    teacher.counterexample = lambda hypothesis: word
    with pytest.raises(TeacherError, match="counterexample") as caught:
        lstar.learn(teacher, learner)
    assert caught.value.result.automaton.size == 2


class Stubborn:
    def __init__(self, oracle):
        self.guess = lstar.Dfa(oracle.alphabet, [[0, 0]], [False])

    def hypothesis(self):
        return self.guess

    def refine(self, counterexample):
        pass


def test_a_learner_that_ignores_the_empty_counterexample_is_an_error():
    with pytest.raises(TeacherError, match="'' changed nothing"):
        lstar.learn(Exhaustive(even_even), Stubborn)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"learner": "best"}, "unknown learner"),
        ({"max_queries": -1}, "max_queries"),
        ({"max_states": 0}, "max_states"),
        ({"max_seconds": float("nan")}, "max_seconds"),
    ],
)
def test_bad_arguments_fail_before_the_first_round(arguments, cause):
    with pytest.raises(InputError, match=cause):
        lstar.rounds(oracles.ExactTeacher(chain(lstar.Dfa, 2)), **arguments)


def test_a_function_is_not_a_teacher():
    with pytest.raises(InputError, match="not a teacher"):
        lstar.learn(even_even)


def test_a_users_learner_may_have_a_table_of_its_own():
    class Mine(lstar.learners.LEARNERS["ttt"]):
        table = (("anything",),)

    teacher = oracles.BlackBoxTeacher(lambda word: word == "ab", "ab")
    assert list(lstar.learn(teacher, Mine).automaton.words()) == ["ab"]
