"""Questions about languages, against brute force."""

import operator
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machines import INT, KINDS, behaviour, chain, machines, words

import lstar
from lstar.errors import InputError, TooLargeError
from lstar.models.finite.differences import difference_map

dfas = machines(lstar.Dfa, most_states=4)


def accepts(dfa, word):
    return set(word) <= set(dfa.alphabet) and dfa.accepts(word)


@given(dfas, dfas)
def test_boolean_operations_even_across_alphabets(first, second):
    alphabet = "".join(max(first.alphabet, second.alphabet, key=len))
    for combine, truth in [(operator.or_,) * 2, (operator.and_,) * 2, (operator.sub, operator.gt)]:
        both = combine(first, second)
        for word in words(alphabet, 4):
            assert both.accepts(word) == truth(accepts(first, word), accepts(second, word))
    assert (first & ~first).is_empty()
    assert (~(first | ~first)).is_empty()


@given(dfas)
def test_counting_listing_emptiness_and_finiteness(dfa):
    accepted = [word for word in words("".join(dfa.alphabet), 7) if dfa.accepts(word)]
    assert [dfa.count(n) for n in range(8)] == [
        sum(len(w) == n for w in accepted) for n in range(8)
    ]
    assert dfa.is_empty() == (not accepted)
    assert dfa.is_finite() == all(len(word) < dfa.size for word in accepted)  # the pumping lemma
    assert list(islice(dfa.words(), len(accepted) + dfa.is_finite())) == accepted


def test_counts_are_exact_and_bounded():
    assert lstar.from_regex("[0-9]*").count(500) == 10**500
    with pytest.raises(TooLargeError):
        INT.count(10**9)


def test_samples_are_uniform_by_length():
    drawn = Counter(lstar.from_regex("a|b[a-c]|cc|x{9}").sample(8000, range(5), seed=0))
    expected = {"a": 1 / 2} | dict.fromkeys(["ba", "bb", "bc", "cc"], 1 / 8)
    assert {word: count / 8000 for word, count in drawn.items()} == pytest.approx(
        expected, abs=0.02
    )
    with pytest.raises(InputError, match="no such word of length 0"):
        INT.sample(1, 0)


@given(machines())
def test_the_suite_takes_every_transition(machine):
    machine, taken = machine.minimize(), set()
    suite = machine.covering_words()
    for word in suite:
        state = 0
        for index in map(machine.alphabet.index, word):
            taken.add((state, index))
            state = machine.transitions[state, index]
    assert len(suite) <= len(taken) == machine.transitions.size


@given(machines(lstar.Moore), st.lists(st.text("abc", max_size=9)))
def test_classify_agrees_with_single_words(machine, texts):
    texts = [text for text in texts if set(text) <= set(machine.alphabet)]
    expected = [machine.output(text) for text in texts]
    assert (
        machine.classify(texts).tolist() == machine.classify(map(list, texts)).tolist() == expected
    )


@pytest.mark.parametrize("given_words", [["1", "1é"], [("1", 2)], [5], [[[]]], "12"])
def test_classify_refuses_what_accepts_would(given_words):
    with pytest.raises(InputError):
        INT.classify(given_words)


@given(st.data(), st.sampled_from(KINDS))
def test_differences_are_the_shortest(data, kind):
    first, second = (data.draw(machines(kind, 2, most_states=3)) for _ in range(2))

    def output(machine, word):
        return behaviour(machine, word) if kind is lstar.Dfa else machine.run(word)[-1]

    every = [(w, output(first, w), output(second, w)) for w in words("ab", 8) if w or not kind.lag]
    unlike = [entry for entry in every if entry[1] != entry[2]]
    found = [entry for entry in first.differences(second, 2) if len(entry.word) <= 8]
    if kind is lstar.Dfa:
        for side in (True, False):
            assert [e for e in found if e[1] == side] == [e for e in unlike if e[1] == side][:2]
    else:
        assert found == unlike[:2]
    picture = difference_map(first, second)
    for word, one, other in unlike[: None if kind is lstar.Dfa else 1]:
        assert picture.output(word) == (one, other)
    assert bool(unlike) == any(picture.outputs)


def test_kinds_do_not_mix():
    with pytest.raises(InputError):
        INT | chain(lstar.Moore, 2)
    with pytest.raises(InputError):
        INT.differences(chain(lstar.Mealy, 2))
