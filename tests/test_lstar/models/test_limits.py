"""Limits on length: the model that holds them, and finding them."""

import json
import pickle
import random
import re
from unittest import mock

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from machines import words

import lstar
import oracles
from lstar.errors import FormatError, TooLargeError
from lstar.models.finite.limits import CLOSES, RELEASES, Limit, Outline

ASCII = "".join(map(chr, range(32, 127)))


@st.composite
def outlines(draw):
    size = draw(st.integers(1, 4))
    states = st.integers(0, size - 1)
    rows = draw(st.lists(st.tuples(states, states, states), min_size=size, max_size=size))
    flags = draw(st.lists(st.booleans(), min_size=size, max_size=size))
    weights = st.tuples(st.just(1), *[st.sampled_from([RELEASES, CLOSES, 0, 1, 1, 2])] * 2)
    limits = st.builds(
        Limit, st.frozensets(states, min_size=1), weights, st.integers(0, 3), st.booleans()
    )
    return Outline(
        lstar.Dfa("abc", rows, flags), tuple(draw(st.lists(limits, min_size=1, max_size=2)))
    )


def by_definition(outline, word):
    """Each field is measured by itself, from each place where it begins."""
    steps = outline.core.alphabet.encode(word)
    for limit in outline.limits:
        for start in range(len(word)):
            if outline.core.walk(steps[:start]) in limit.starts:
                weights = [limit.weights[s] for s in steps[start:]]
                stop = next((i for i, w in enumerate(weights) if w < 0), len(weights))
                closed = limit.at_end if stop == len(weights) else weights[stop] == CLOSES
                if closed and sum(weights[:stop]) > limit.most:
                    return False
    return outline.core.accepts(word)


@given(outlines())
def test_running_writing_out_and_the_expression_agree_with_the_definition(outline):
    model = lstar.Dfa.from_outline(outline)
    table = lstar.Dfa("abc", model.transitions, model.accepting)
    assert table == table.minimize()
    sample = list(words("abc", 5))
    expected = [by_definition(outline, word) for word in sample]
    assert [*map(model.accepts, sample)] == model.classify(sample).tolist() == expected
    assert table.classify(sample).tolist() == expected
    pattern = re.compile(lstar.to_regex(model))
    assert [bool(pattern.fullmatch(word)) for word in sample] == expected


@given(outlines())
def test_lookaheads_agree_with_the_definition(outline):
    assume(max(max(limit.weights) for limit in outline.limits) == 1)
    assume(not outline.core.is_empty())
    with mock.patch("lstar.regex.elimination._MAX_WRITTEN", 0):
        pattern = re.compile(lstar.to_regex(lstar.Dfa.from_outline(outline)))
    for word in words("abc", 5):
        assert bool(pattern.fullmatch(word)) == by_definition(outline, word)


@given(outlines(), st.sampled_from([".json", ".dot", ".jff"]))
def test_files_hold_the_whole_model(tmp_path_factory, outline, suffix):
    model, path = lstar.Dfa.from_outline(outline), tmp_path_factory.getbasetemp() / f"m{suffix}"
    lstar.save(model, path)
    assert not lstar.load(path).differences(model)
    assert pickle.loads(pickle.dumps(model)).outline == outline


def learn(pattern, example, alphabet=ASCII, **options):
    box = re.compile(pattern).fullmatch
    return lstar.learn(oracles.BlackBoxTeacher(box, alphabet, [example], hints=False, **options))


@pytest.mark.parametrize(
    ("pattern", "example", "states", "said"),
    [
        ("[a-z]{1,400}", "abc", 3, "at most 400 long"),
        ("[a-z]{3,10000}", "abc", 5, "at most 10,000 long"),
        ("[a-z]{1,255}", "z" * 255, 3, "at most 255 long"),
        (r"[a-z]{1,63}(\.[a-z]{1,63})*", "a", 3, "each run of [a-z] from state 0 at most 63 long"),
        ("[0-9]+(,[0-9]+){0,99}", "1", 3, "with at most 99 of [,]"),
        ("[a-z]+:.{1,100}", "a:b", 5, "at most 100 long"),
        (r"([a-z]+\.)+[a-z]{2,63}(/[a-z]*)?", "a.bc", 7, "unless [.] follows"),
        ("[a-z]{1,40}@[a-z]{1,700}", "a@b", 5, "at most 700 long"),
        ("[a-z0-9][a-z0-9-]{0,61}[a-z0-9]", "ab", 4, "at most 63 long"),
        ("a[a-z]{1,20}|b[a-z]{1,40}", "ab", 30, "long"),
    ],
)
def test_limits_are_found_exactly_and_stay_small(pattern, example, states, said):
    result = learn(pattern, example)
    assert result.automaton == lstar.from_regex(pattern)
    assert result.automaton.core.size <= states
    assert said in str(result)
    assert result.cost.calls < 25_000
    expression = lstar.to_regex(result.automaton)
    assert len(expression) < 2 * len(pattern)
    for word in result.automaton.core.sample(300, range(70), seed=0):
        assert bool(re.fullmatch(expression, word)) == bool(re.fullmatch(pattern, word))
    assert "(?!" in expression or lstar.from_regex(expression) == result.automaton


def test_a_limit_on_the_word_and_one_on_its_fields():
    pattern = r"(?=.{1,253}$)[a-z]{1,63}(\.[a-z]{1,63})*"
    model, rng = learn(pattern, "a").automaton, random.Random(0)
    expression = re.compile(lstar.to_regex(model))
    assert len(expression.pattern) < 100
    for _ in range(2000):
        word = ".".join("x" * rng.choice([1, 60, 61, 62, 63, 64]) for _ in range(rng.randint(1, 5)))
        assert (
            model.accepts(word)
            == bool(re.fullmatch(pattern, word))
            == bool(expression.fullmatch(word))
        )


def test_a_limit_in_bytes():
    result = lstar.learn(
        oracles.BlackBoxTeacher(lambda w: "/" not in w and len(w.encode()) <= 5000)
    )
    assert "at most 5,000 UTF-8 bytes" in str(result)
    assert [*map(result.automaton.accepts, ["é" * 2500, "é" * 2500 + "a", "😀" * 1250])] == [
        1,
        0,
        1,
    ]


def test_counting_in_a_circle_is_no_limit():
    result = lstar.learn(oracles.BlackBoxTeacher(lambda word: len(word) % 23 != 22, "ab"))
    assert (result.automaton.size, result.automaton.outline) == (23, None)


def test_the_interpreters_guard_on_digits_is_told_and_left_out():
    result = lstar.learn(oracles.BlackBoxTeacher(oracles.parses(int), "01"))
    assert (result.automaton.size, "Past 4,300 digits" in str(result)) == (2, True)
    assert learn("[01]{1,5000}", "0", "01").automaton.size == 5002


def test_a_box_that_breaks_on_a_huge_word_is_still_learned():
    def recursive(word):
        return not word or (word[0] == "a" and recursive(word[1:]))

    result = lstar.learn(oracles.BlackBoxTeacher(recursive, "ab"))
    assert (result.passed, result.automaton.size, "RecursionError" in str(result)) == (
        True,
        2,
        True,
    )


def test_the_command_keeps_everything_small(command_here, tmp_path):
    outputs = ["-o", "m.json", "-o", "m.svg", "-o", "m.dot", "-o", "m.html"]
    done = command_here("learn", "--regex", "[a-z]{1,9000}", "--json", *outputs)
    report = json.loads(done.stdout)
    assert (report["states"], report["core_states"]) == (9002, 3)
    assert all((tmp_path / name).stat().st_size < 9000 for name in ("m.json", "m.svg", "m.dot"))
    assert "at most 9,000 long" in (tmp_path / "m.svg").read_text()
    assert "[a-z]{1,9000}" in command_here("show", "m.dot").stdout
    assert command_here("diff", "m.json", "--regex", "[a-z]{1,9000}").returncode == 0
    assert command_here("run", "m.json", "a" * 9001).stdout.startswith("rejected")


@pytest.mark.parametrize(
    "damage",
    [{"starts": [9]}, {"weights": [1]}, {"weights": [1, -7]}, {"most": -1}, {"most": "5"}],
)
def test_damaged_limits_are_refused(damage, tmp_path):
    lstar.save(learn("a{1,50}", "a", "ab").automaton, path := tmp_path / "m.json")
    document = json.loads(path.read_text())
    document["limits"][0] |= damage
    path.write_text(json.dumps(document))
    with pytest.raises(FormatError):
        lstar.load(path)


def test_limits_too_large_to_write_out_still_run():
    limits = Limit(frozenset([0]), (1, 0), 5000), Limit(frozenset([0]), (0, 1), 5000)
    model = lstar.Dfa.from_outline(Outline(lstar.from_regex(".*", "ab"), limits))
    assert model.accepts("ab" * 5000)
    assert not model.accepts("ab" * 5000 + "b")
    with pytest.raises(TooLargeError):
        _ = model.transitions


def test_one_turn_of_a_long_cycle_is_no_limit():
    result = learn("(abcdefghijklmnopqrst){1,3}", "abcdefghijklmnopqrst" * 2)
    assert (result.automaton.size, result.automaton.outline) == (62, None)
