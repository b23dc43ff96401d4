"""Single-occurrence and deterministic expressions, against `re` and libxml2."""

import io
import re
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from lxml import etree
from machines import machines, words
from schemas import CHILDREN, holding, parsed

import lstar
from lstar.schema.deterministic import express


def pattern(content):
    return re.sub("[ ,]", "", content.text())


def is_deterministic(content):
    """No two positions of one name can come first, or follow the same position."""
    follow, labels = {}, []

    def walk(node):
        first, last, nullable = set(), set(), node.shape == "sequence"
        if node.name:
            labels.append(node.name)
            first, last = {len(labels) - 1}, {len(labels) - 1}
        for part_first, part_last, part_nullable in map(walk, node.parts):
            if node.shape == "choice":
                first, last, nullable = (
                    first | part_first,
                    last | part_last,
                    nullable or part_nullable,
                )
                continue
            for position in last:
                follow.setdefault(position, set()).update(part_first)
            first |= part_first if nullable else set()
            last = part_last | (last if part_nullable else set())
            nullable = nullable and part_nullable
        for position in last if node.repeated else ():
            follow.setdefault(position, set()).update(first)
        return first, last, nullable or node.optional

    follow[None] = walk(content)[0]
    return all(len({labels[p] for p in some}) == len(some) for some in follow.values())


@settings(max_examples=200)
@given(machines(lstar.Dfa, most_states=5))
def test_an_expression_is_deterministic_and_exact_or_says_that_it_is_wider(dfa):
    assume(not dfa.is_empty())
    content, widened = express(dfa)
    assert is_deterministic(content)
    matches = re.compile(pattern(content)).fullmatch
    for word in words("".join(dfa.alphabet), 5):
        assert bool(matches(word)) >= dfa.accepts(word)
        assert widened or bool(matches(word)) == dfa.accepts(word)


def random_expression(rng, names):
    """Each of the names once."""
    mark = rng.choice(["", "", "?", "*", "+"])
    if len(names) == 1:
        return names + mark
    cut = rng.randrange(1, len(names))
    halves = (random_expression(rng, half) for half in (names[:cut], names[cut:]))
    return f"({rng.choice(['', '|']).join(halves)}){mark}"


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.integers(1, 7))
def test_a_deterministic_language_is_never_widened(seed, size):
    dfa = lstar.from_regex(random_expression(Random(seed), "abcdefg"[:size]), "abcdefg")
    content, widened = express(dfa)
    assert widened is None
    assert is_deterministic(content)
    assert lstar.from_regex(pattern(content), "abcdefg").equivalent(dfa)


@pytest.mark.parametrize(
    ("regex", "expected"),
    [
        ("ab?c*", "(a, b?, c*)"),
        ("(ab)+", "(a, b)+"),
        ("a(bc?)?d", "(a, (b, c?)?, d)"),
        ("aba", "(a, b, a)"),
        ("a{2,3}", "(a, a, a?)"),
        ("a*b(a|b)*", "(a*, b, (a | b)*)"),
        ("a?b?c?da?b?c?", "(a?, b?, c?, d, a?, b?, c?)"),
        ("(a|b)*a", "(b*, a)+"),
    ],
)
def test_expressions_are_as_a_person_writes_them(regex, expected):
    content, widened = express(lstar.from_regex(regex, "abcd"))
    assert (str(content), widened) == (expected, None)


@pytest.mark.parametrize("regex", ["(a|b)*a(a|b)", "(ab)*a?"])
def test_languages_without_a_deterministic_expression(regex):
    assert "no deterministic" in express(lstar.from_regex(regex, "ab")).widened


@given(CHILDREN, st.sampled_from(["sore", "testable", "reversible", "distinguishable"]))
def test_every_method_accepts_its_documents(children, method):
    assume(any(children))
    documents = [*map(holding, children)]
    content = lstar.schema.infer(documents, method=method).roots["r"].in_order
    assert is_deterministic(content)
    assert method != "sore" or len(content.occurrences) == len(content.names)
    declared = "".join(f"<!ELEMENT {name} EMPTY>" for name in "abcd")
    dtd = etree.DTD(io.StringIO(f"<!ELEMENT r ({content})>{declared}"))
    assert all(dtd.validate(parsed(document)) for document in documents)


@pytest.mark.parametrize(
    ("children", "expected"),
    [
        (["ta", "taan"], "(t, a+, n?)"),
        (["aba"], "(a, b?)+"),
        (["abab", "ab"], "(a, b)+"),
        (["abcabc"], "(a, b, c)+"),
        (["ab", "ba"], "(a & b)"),
        (["ab", "bc", "ca", ""], "(a? & b? & c?)"),
        (["abcc", "cba"], "(a & b & c+)"),
        (["abd", "acd"], "(a, (b | c), d)"),
        (["aab", "bba"], "(a | b)+"),
        (["", "a", "abb"], "(a?, b*)"),
    ],
)
def test_content_models_from_documents(children, expected):
    assert str(lstar.schema.infer(map(holding, children)).roots["r"].content) == expected
