"""Both directions, against `re`."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from machines import INT, chain, machines, random_machine, words

import lstar
from lstar.errors import InputError, TooLargeError

atoms = st.sampled_from(["a", "b", "A", "", ".", "[ab]", "[^a]", r"\w", r"\s", r"\n", "(?!)"])
quantifiers = st.sampled_from(["*", "+", "?", "*?", "{2}", "{0,2}", "{2,}", "{,1}", "{2,3}", "{0}"])
patterns = st.recursive(
    atoms,
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("({}|{})".format, inner, inner)
        | st.builds("(?:{}){}".format, inner, quantifiers)
        | st.builds("(?{}:{})".format, st.sampled_from(["i", "s", "a"]), inner)
    ),
    max_leaves=7,
)


def agree(dfa, pattern, alphabet, longest):
    matches = re.compile(pattern).fullmatch
    every = list(words(alphabet, longest))
    assert dfa.classify(every).tolist() == [bool(matches(word)) for word in every], pattern


@settings(max_examples=250)
@given(patterns, st.sampled_from(["{}", "^{}$", r"\A({})\Z", "(?i){}", "(^{}$|^b)"]))
def test_patterns_mean_what_they_mean_to_python(pattern, frame):
    dfa = lstar.from_regex(frame.format(pattern), "abA\n")
    agree(dfa, frame.format(pattern), "abA\n", 4)
    agree(dfa, lstar.to_regex(dfa), "abA\n", 4)


@settings(max_examples=80)
@given(machines(lstar.Dfa, most_states=6))
def test_any_dfa_comes_back_from_its_pattern(dfa):
    pattern = lstar.to_regex(dfa)
    agree(dfa, pattern, "".join(dfa.alphabet), 5)
    assert lstar.from_regex(pattern, dfa.alphabet) == dfa.minimize()


ODD = "\\]^-[&~|.*{ \n\0é\u2028#"


@given(st.sets(st.sampled_from(ODD), min_size=1), st.sampled_from(ODD))
def test_any_character_is_escaped(members, single):
    rows = [[1 if c in members else 3 for c in ODD], [2 if c == single else 3 for c in ODD]]
    dfa = lstar.Dfa(ODD, [*rows, [3] * len(ODD), [3] * len(ODD)], [0, 0, 1, 0])
    agree(dfa, lstar.to_regex(dfa), ODD, 2)


@pytest.mark.parametrize(
    "pattern",
    [
        "[ab]*abb",
        "[a-z]*drop[a-z]*",
        "[0-9a-f]{8}-[0-9a-f]{4}",
        r"[0-9a-z%+._-]+@[0-9a-z.-]+\.[a-z]{2,}",
        "infinity|0x[0-9a-f]+",
        "a{1,255}",
        "(?!)",
        "",
    ],
)
def test_patterns_come_back_as_a_person_wrote_them(pattern):
    alphabet = "abcdefghijklmnopqrstuvwxyz" if "drop" in pattern else None
    assert lstar.to_regex(lstar.from_regex(pattern, alphabet)) == pattern


def test_int():
    assert lstar.to_regex(INT) == " *[+-]?[0-9](_?[0-9])* *"


def test_the_default_alphabet_has_what_the_pattern_names():
    assert lstar.from_regex(r"é\n[а-я]").accepts("é\nж")  # noqa: RUF001


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (r"(a)\1", "back-reference"),
        ("a(?=b)b", "lookahead"),
        (r"\ba", "word boundary"),
        ("a$b", "anchor"),
        ("(^a)*", "anchor"),
        ("a*+a", "possessive"),
        ("(a", "not a valid pattern"),
    ],
)
def test_what_is_not_supported_is_refused(pattern, cause):
    with pytest.raises(InputError, match=cause):
        lstar.from_regex(pattern)


@pytest.mark.parametrize(
    "pattern", ["[ab]*a[ab]{30}", "((a{999}){999}){999}", "(){999999999}", "(" * 2000 + ")" * 2000],
    ids=lambda pattern: pattern[:20],
)  # fmt: skip
def test_compiling_stops_at_a_size(pattern):
    with pytest.raises(TooLargeError):
        lstar.from_regex(pattern)


def test_writing_stops_at_a_size():
    for dfa in (random_machine(lstar.Dfa, 300, 3, 0), chain(lstar.Dfa, 5000)):
        with pytest.raises(TooLargeError):
            lstar.to_regex(dfa)
    with pytest.raises(InputError, match="single characters"):
        lstar.to_regex(lstar.Dfa(["GET"], [[0]], [True]))
