import math
import re
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from machines import INT, INT_ALPHABET, Counting, even_even, random_machine, same

import lstar
import oracles
from lstar.errors import InputError, TeacherError
from oracles.samplers import Corpus, Mixture, Mutations, RandomWords

DRAWS = {
    "angluin": {0: 530, 1: 600, 2: 669, 10: 1223, 100: 7462, 1000: 69845},
    "tight": {0: 528, 1: 637, 2: 706, 10: 945, 100: 1378, 1000: 1834},
}


def test_reference_draw_counts():
    assert {i: lstar.pac.angluin_samples(i, 0.01, 0.01) for i in DRAWS["angluin"]} == DRAWS[
        "angluin"
    ]
    assert {i: lstar.pac.tight_samples(i, 0.01, 0.01) for i in DRAWS["tight"]} == DRAWS["tight"]


@pytest.mark.parametrize("schedule", DRAWS)
@pytest.mark.parametrize(("language", "tests"), [(lambda word: True, 1), (even_even, 2)])
def test_the_last_test_uses_its_scheduled_number_of_fresh_draws(schedule, language, tests):
    drawn = []

    def sampler(rng):
        drawn.append("".join(rng.choice(["0", "1"], rng.integers(9))))
        return drawn[-1]

    box = Counting(language)
    result = lstar.learn(oracles.PacTeacher(box, "01", sampler=sampler, schedule=schedule))
    guarantee = result.guarantee
    assert guarantee.tests == result.cost.rounds >= tests
    assert guarantee.draws == DRAWS[schedule][guarantee.tests - 1]
    assert len(drawn) >= guarantee.draws + guarantee.tests - 1
    assert guarantee.accepted_draws == sum(map(language, drawn[-guarantee.draws :]))
    assert result.cost.calls == len(box.asked) == len(set(box.asked))


def exact_error(model, target, length):
    """The share of words of one length on which two DFAs differ."""
    mass = Counter({(0, 0): 1.0})
    for _ in range(length):
        step = Counter()
        for (p, q), share in mass.items():
            for pair in zip(model.transitions[p], target.transitions[q], strict=True):
                step[pair] += share / len(model.alphabet)
        mass = step
    return sum(s for (p, q), s in mass.items() if model.accepting[p] != target.accepting[q])


@pytest.mark.parametrize("schedule", DRAWS)
def test_the_guarantee_holds_where_runs_do_miss(schedule):
    # One word in eight starts with 111. Rejecting everything errs just above ε, and may pass.
    target = lstar.Dfa("01", [[4, 1], [4, 2], [4, 3], [3, 3], [4, 4]], [0, 0, 0, 1, 0])
    epsilon, delta, runs = 0.12, 0.2, 600
    sampler = RandomWords("01", lengths=[8])
    misses = 0
    for seed in range(runs):
        teacher = oracles.PacTeacher(target.accepts, "01", epsilon, delta, sampler, schedule, seed)
        misses += exact_error(lstar.learn(teacher).automaton, target, 8) > epsilon
    assert 0 < misses <= delta * runs
    # Only the first test can let it through, so too few or too many draws would show.
    chance = (7 / 8) ** {"angluin": 20, "tight": 19}[schedule]
    assert abs(misses - chance * runs) < 3 * math.sqrt(runs * chance * (1 - chance))


def test_int_is_learned_and_equal_seeds_give_equal_runs():
    boxes = [Counting(oracles.parses(int)) for _ in range(3)]
    for box, seed in zip(boxes, [1, 1, 2], strict=True):
        assert same(lstar.learn(oracles.PacTeacher(box, INT_ALPHABET, seed=seed)).automaton, INT)
    assert boxes[0].asked == boxes[1].asked != boxes[2].asked


def test_a_vacuous_pass_says_so():
    result = lstar.learn(oracles.PacTeacher(re.compile("abcabcabcabc").fullmatch, "abc"))
    assert result.guarantee.accepted_draws == 0
    assert "rejecting everything would have passed" in str(result)
    assert "rejecting everything" not in str(lstar.learn(oracles.PacTeacher(even_even, "01")))


def test_words_are_text_only_for_a_text_alphabet():
    for alphabet, word_type in [("01", str), (["0", "1"], tuple), ([0, None], tuple)]:
        box = Counting(len)
        assert lstar.learn(oracles.PacTeacher(box, alphabet)).automaton.size == 2
        assert {type(word) for word in box.asked} == {word_type}


def test_moore_outputs():
    target = random_machine(lstar.Moore, 6, 2, 0, outputs=4)
    result = lstar.learn(oracles.PacTeacher(target.output, "ab", kind=lstar.Moore))
    assert same(result.automaton, target)
    assert result.guarantee.accepted_draws is None


def test_parses_ignores_the_value_and_other_errors_are_not_rejections():
    assert oracles.parses(float)("0") is True
    assert oracles.parses(float)("x") is False
    assert oracles.parses({}.__getitem__, KeyError)("x") is False
    with pytest.raises(KeyError):
        oracles.parses({}.__getitem__)("x")


def labelled(rng):
    word = RandomWords("01")(rng)
    return word, even_even(word)


def stream(seed=0):
    rng = np.random.default_rng(seed)
    while True:
        yield labelled(rng)


@pytest.mark.parametrize("source", [lambda: labelled, stream])
def test_a_labelled_source_costs_no_calls_for_its_draws(source):
    result = lstar.learn(oracles.PacTeacher(even_even, "01", source=source()))
    assert result.automaton.size == 4
    assert result.cost.calls < 60 < result.guarantee.draws


def test_a_source_that_runs_dry_gives_no_guarantee():
    result = lstar.learn(oracles.PacTeacher(even_even, "01", source=list(islice(stream(), 300))))
    assert (result.stop, result.guarantee) == ("out_of_examples", None)


def test_a_wrong_label_is_an_error():
    with pytest.raises(TeacherError, match="labels '0' as True"):
        lstar.learn(oracles.PacTeacher(even_even, "01", source=[("0", True)]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": 1}, "epsilon"),
        ({"epsilon": "0.1"}, "epsilon"),
        ({"delta": float("nan")}, "delta"),
        ({"alphabet": ""}, "empty"),
        ({"schedule": "loose"}, "schedule"),
        ({"seed": -1}, "seed"),
        ({"sampler": lambda rng: "012"}, "'2', which is not in the alphabet"),
        ({"sampler": lambda rng: None}, "not a sequence"),
        ({"sampler": Corpus(["0", "2"], [1, 1e-12])}, "'2', which is not in the alphabet"),
        ({"source": [("2", True)]}, "not in the alphabet"),
        ({"source": ["01"]}, "pairs"),
    ],
)
def test_bad_input_costs_no_query(arguments, cause):
    box = Counting(even_even)
    with pytest.raises(InputError, match=cause):
        lstar.learn(oracles.PacTeacher(box, **{"alphabet": "01"} | arguments))
    assert not box.asked


@pytest.mark.parametrize(
    ("sampler", "expected"),
    [
        (RandomWords("ab", mean_length=1), {"": 1 / 2, "a": 1 / 8, "ab": 1 / 32}),
        (RandomWords("ab", lengths=range(2)), {"": 1 / 2, "b": 1 / 4, "aa": 0}),
        (RandomWords("ab", lengths={0: 1, 2: 4}, weights={"a": 3}), {"": 0.2, "aa": 0.45}),
        (Corpus(["x", "x", "y"]), {"x": 2 / 3}),
        (Corpus(["x", ""], [1, 3]), {"": 3 / 4}),
        (Mutations(["ab"], "ab", mean_edits=0), {"ab": 1}),
        (Mixture({Corpus(["x"]): 1, (lambda rng: "y"): 4}), {"x": 0.2, "y": 0.8}),
    ],
    ids=str,
)
def test_samplers_draw_what_they_state(sampler, expected):
    counts = Counter(sampler.draw(np.random.default_rng(0), 20_000))
    assert {word: counts[word] / 20_000 for word in expected} == pytest.approx(expected, abs=0.01)


def test_mutations_make_every_kind_of_edit():
    drawn = set(Mutations(["ab"], "abc").draw(np.random.default_rng(0), 2000))
    assert {"ab", "a", "cb", "abc", "cab", ""} <= drawn
