import ipaddress
import json
import math
import re
import string

import numpy as np
import pytest
from hypothesis import given
from machines import INT, INT_ALPHABET, Counting, machines, same, words

import lstar
import oracles
from lstar.errors import BoxError, InputError
from lstar.learners import LEARNERS
from oracles import search
from oracles.samplers import Corpus

ASCII = "".join(map(chr, range(32, 127)))
FLOAT_EXAMPLES = ["-1.5e+10", "1_0.5", " .5 ", "inf", "nan", "infinity"]


def learn(function, alphabet, examples=(), learner=None, **options):
    return lstar.learn(oracles.BlackBoxTeacher(function, alphabet, examples, **options), learner)


@pytest.mark.parametrize("learner", list(LEARNERS))
def test_ipv4_is_exact_with_every_learner(learner):
    valid = oracles.parses(ipaddress.IPv4Address)
    result = learn(valid, "0123456789.", ["192.168.0.255"], learner)
    assert result.automaton.size == 25
    assert result.guarantee.accepted_draws > result.guarantee.draws / 3
    for field in words("0123456789", 3):
        for place in range(4):
            word = ".".join(field if index == place else "7" for index in range(4))
            assert result.automaton.accepts(word) == valid(word)


@pytest.mark.parametrize("name", ["float", "json", "date", "semver", "email", "sqlite"])
def test_public_boxes(shared, name):
    box = json.loads((shared / "boxes.json").read_text())[name]
    truth = lstar.Dfa(box["alphabet"], box["transitions"], box["accepting"])
    assert same(learn(truth.accepts, box["alphabet"], box["examples"]).automaton, truth)


@given(machines(lstar.Dfa))
def test_small_languages_are_exact(target):
    result = learn(target.accepts, "".join(target.alphabet), effort=0.2)
    assert same(result.automaton, target)


@pytest.mark.parametrize("seed", range(3))
def test_a_keyword_beside_a_pattern(seed):
    box = re.compile("0x[0-9a-f]+|infinity").fullmatch
    model = learn(box, ASCII, ["0x1", "infinity"], seed=seed).automaton
    number = {
        word: i
        for i, word in enumerate(["0", "0x", "0x0", "?"] + ["infinity"[:n] for n in range(9)])
    }
    assert model.size == len(number)
    for start in number:
        for symbol in ASCII:
            for end in ["", "0", "x0", *("infinity"[n:] for n in range(8))]:
                assert model.accepts(start + symbol + end) == bool(box(start + symbol + end))


@pytest.mark.parametrize(
    ("box", "example", "lengths"),
    [
        (lambda word: len(word) >= 26, "ab" * 20, range(26, 400)),
        (lambda word: len(word) <= 100, "ab", range(101)),
    ],
)
def test_limits_on_length(box, example, lengths):
    model = learn(box, "ab", [example]).automaton
    assert [n for n in range(400) if model.accepts("b" * n)] == list(lengths)
    assert {len(set(row)) for row in model.transitions.tolist()} == {1}


def test_large_alphabets_cost_little():
    own = learn(oracles.parses(float), "0123456789.eE+-_ infaty", FLOAT_EXAMPLES)
    wide = learn(oracles.parses(float), ASCII, FLOAT_EXAMPLES)
    assert wide.cost.calls <= 3 * own.cost.calls
    assert wide.automaton.size == 21
    assert all(map(wide.automaton.accepts, ["-iNfInItY", "NAN", "1E5"]))


@pytest.mark.parametrize("learner", list(LEARNERS))
def test_one_symbol_in_a_thousand_is_found(learner):
    result = learn(lambda w: w.count(7) % 2 == 1 and 500 not in w, range(1000), [(7,)], learner)
    assert result.automaton.size == 3
    assert [s for s in range(1000) if not result.automaton.accepts((7, s))] == [7, 500]
    assert result.cost.calls < 5000


def test_accepted_words_are_found_without_examples():
    assert learn(oracles.parses(ipaddress.IPv4Address), ASCII).automaton.size == 25


def test_finding_no_accepted_word_is_no_success():
    result = learn("open sesame".__eq__, string.ascii_lowercase + " ", hints=False)
    assert (result.passed, result.stop, result.guarantee) == (False, "no_accepted_word", None)
    assert "give an example" in result.reason


def test_negative_examples_are_checked_and_surprises_reported():
    result = learn(
        lambda word: word != "xyzzyxx", "xyz", ["xyzzyxx"], negative_examples=["x"], effort=0
    )
    assert [word for word in words("xyz", 7) if not result.automaton.accepts(word)] == ["xyzzyxx"]
    assert "rejects your example 'xyzzyxx'" in str(result)
    assert "accepts your negative example 'x'" in str(result)


def test_the_model_agrees_with_every_answer_and_only_checks_repeat():
    box = Counting(oracles.parses(float))
    result = learn(box, "01.e-_ ", effort=0.05)
    assert all(result.automaton.accepts(word) == box.function(word) for word in box.asked)
    assert result.cost.calls == len(box.asked) == len(set(box.asked)) + result.cost.checks


@pytest.mark.parametrize(
    "read", [bool, int, np.bool_, lambda ok: ok or None, lambda ok: re.match("a", "ab"[not ok])]
)
def test_truth_values_give_a_dfa(read):
    valid = oracles.parses(int)
    assert learn(lambda word: read(valid(word)), INT_ALPHABET).automaton == INT.minimize()


@pytest.mark.parametrize(
    "box",
    [
        lambda word: word.count("a") % 3,
        lambda word: "long" if len(word) > 4 else None if "a" in word else False,
        lambda word: np.array([len(word) % 4]),
    ],
)
def test_other_outputs_give_a_moore_machine(box):
    model = learn(box, "ab").automaton
    assert isinstance(model, lstar.Moore)
    assert all(model.output(word) == box(word) for word in words("ab", 8))


async def _never_awaited(word):
    return False


@pytest.mark.parametrize(
    "box", [lambda w: _never_awaited(w), lambda w: (c for c in w), list, lambda w: math.nan]
)
def test_answers_that_would_mislead_are_errors(box):
    with pytest.raises(BoxError, match="returned"):
        learn(box, "ab")


def balanced(word):
    while "()" in word:
        word = word.replace("()", "")
    return not word


@pytest.mark.parametrize(
    ("box", "alphabet", "examples", "shown"),
    [
        (balanced, "()", [], "'(((())))'"),
        (
            lambda w: w == "".join(c * (len(w) // 3) for c in "abc"),
            "abc",
            ["aabbcc"],
            "'b' and 'c'",
        ),
        (lambda word: word == word[::-1], "ab", [], "counts"),
        (len, "a", [], "different outputs"),
    ],
)
def test_targets_that_are_not_regular_end_by_themselves(box, alphabet, examples, shown):
    result = learn(box, alphabet, examples)
    assert (result.stop, result.guarantee) == ("growing", None)
    assert "kept growing" in result.reason
    assert shown in result.reason


def test_bounded_nesting_is_not_taken_for_growth():
    result = learn(lambda word: shallow(word, 20), "()")
    assert (result.stop, result.automaton.size) == ("passed", 22)


def shallow(word, deepest):
    depths = np.cumsum([0] + [1 if c == "(" else -1 for c in word])
    return bool(depths[-1] == 0 and depths.min() >= 0 and depths.max() <= deepest)


@pytest.mark.parametrize("limit", [20, 300, 5000])
def test_a_limit_on_states_leaves_the_diagnosis_on(limit):
    result = lstar.learn(oracles.BlackBoxTeacher(balanced, "()"), max_states=limit)
    assert (result.stop, "counts '(' against ')'" in result.reason) == ("growing", True)
    assert result.cost.calls < 2000


def test_max_states_admits_a_target_that_stops_counting_below_it():
    teacher = oracles.BlackBoxTeacher(lambda word: shallow(word, 140), "()", effort=0.2)
    assert lstar.learn(teacher).stop == "growing"
    assert lstar.learn(teacher, max_states=200).stop != "growing"


def test_max_states_holds():
    box = re.compile("abcdefghijklmnopqrstuvwxyz|z{1,400}").fullmatch
    for limit in (20, 100):
        result = lstar.learn(oracles.BlackBoxTeacher(box), max_states=limit)
        assert (result.stop, result.automaton.size <= limit) == ("max_states", True)


@pytest.mark.parametrize("alphabet", ["a", "ab"])
def test_infinite_effort_searches_until_the_budget_ends(alphabet):
    teacher = oracles.BlackBoxTeacher(lambda word: len(word) % 2, alphabet, effort=math.inf)
    result = lstar.learn(teacher, max_queries=1000)
    assert (result.stop, result.automaton.size) == ("max_queries", 2)


def test_a_users_strategy_and_sampler():
    def magic(scene):
        yield scene.encode("abracadabra")

    strategy = search.in_order(search.short_words, magic)
    result = learn("abracadabra".__ne__, "abcdr", strategy=strategy, sampler=Corpus(["a"]))
    assert not result.automaton.accepts("abracadabra")
    assert result.guarantee.distribution == "words drawn uniformly from a corpus of 1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"examples": ["az"]}, "example 'az' has 'z'"),
        ({"examples": "ab"}, "list of words"),
        ({"effort": -1}, "effort"),
        ({"votes": 0}, "votes"),
        ({"workers": 0}, "workers"),
        ({"timeout": 0}, "timeout"),
        ({"delta": 2}, "delta"),
        ({"kind": lstar.Mealy}, "kind"),
        ({"sampler": lambda rng: "z"}, "sample 'z'"),
    ],
)
def test_bad_input_costs_no_query(arguments, cause):
    box = Counting(bool)
    with pytest.raises(InputError, match=cause):
        learn(box, "ab", **arguments)
    assert not box.asked
