"""Being right with no example, or one."""

import ipaddress
import json
import os
import re
import subprocess
import sys

import pytest
from machines import Counting, words

import lstar
import oracles

ASCII = "".join(map(chr, range(32, 127)))
DIGITS = r"\d(_?\d)*"
REAL = rf"(({DIGITS}(\.({DIGITS})?)?|\.{DIGITS})(e[+-]?{DIGITS})?|inf|infinity|nan)"


def learn(function, *arguments, **options):
    return lstar.learn(oracles.BlackBoxTeacher(function, *arguments, **options))


def is_language(model, pattern):
    return model.equivalent(lstar.from_regex(pattern, model.alphabet))


@pytest.mark.parametrize("hints", [True, False])
@pytest.mark.parametrize(
    ("parser", "pattern"),
    [(float, rf"(?i)\s*[+-]?{REAL}\s*"), (int, rf"\s*[+-]?{DIGITS}\s*")],
    ids=["float", "int"],
)
def test_numbers_from_nothing(parser, pattern, hints):
    result = learn(oracles.parses(parser), hints=hints)
    assert result.passed
    assert is_language(result.automaton, pattern)


@pytest.mark.parametrize("seed", range(3))
def test_complex_numbers_from_good_examples(seed):
    number = rf"([+-]?{REAL}|([+-]?{REAL}[+-]|[+-])?{REAL}?j)"
    examples = ["-1.5e+10+2_0.5j", " (1+j) ", "inf", "nan", "infinity", "1+infj"]
    model = learn(oracles.parses(complex), ASCII, examples, seed=seed).automaton
    assert is_language(model, rf"(?i) *({number}|\( *{number} *\)) *")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("pattern", "example"), [("[a-z]+(_[a-z]+)*", "abc"), (r"\d+(,\d{3})*(\.\d\d)?", "12")]
)
def test_forms_that_one_example_lacks(pattern, example, seed):
    box = re.compile(pattern).fullmatch
    assert is_language(learn(box, ASCII, [example], seed=seed, hints=False).automaton, pattern)


def test_json_is_found_to_nest_and_its_other_values_are_learned():
    result = learn(oracles.parses(json.loads))
    assert (result.stop, "counts '[' against ']'" in result.reason) == ("growing", True)
    valid = oracles.parses(json.loads)
    for word in [
        "-1.5e+3",
        "01",
        "true",
        "-Infinity",
        r'"\u00e9\n"',
        r'"\x"',
        '"\t"',
        "[]",
        "[[]]",
    ]:
        assert result.automaton.accepts(word) == valid(word)


@pytest.mark.parametrize(("alphabet", "length"), [(None, 2), ("ab", 9)])
def test_the_guarantee_says_up_to_what_length_all_words_were_asked(alphabet, length):
    box = Counting(lambda word: word.count("a") == 1)
    result = learn(box, alphabet)
    assert result.guarantee.exact_up_to == length
    assert f"right on every word of up to {length} symbols" in str(result)
    assert set(box.asked) >= set(words("".join(result.automaton.alphabet), length))


def test_no_length_is_claimed_that_was_not_covered():
    assert learn(lambda word: len(word) == 1, ASCII, effort=0.1).guarantee.exact_up_to == 1


def test_the_default_alphabet_shows_the_usual_slips():
    model = learn(re.compile(r"\w\d+$").match, hints=False).automaton
    assert all(map(model.accepts, ["a1\n", "a٣", "é1"]))
    assert not any(map(model.accepts, ["a1\n\n", "a1\0", "😀1", "a1\t", "a1\xa0"]))


def test_examples_add_to_the_default_alphabet():
    assert learn(re.compile(r"\d+€").fullmatch, examples=["5€"]).automaton.accepts("12€")


@pytest.mark.parametrize(
    ("program", "lacking"),
    [
        (oracles.Command("true"), ""),
        (oracles.Command("true {}"), "\0"),
        (oracles.Command("true {file}", end="\n"), "\n"),
        (oracles.LineProcess("cat"), "\n"),
    ],
)
def test_programs_get_the_characters_that_they_can_be_sent(program, lacking):
    usual = oracles.BlackBoxTeacher(bool).alphabet
    assert set(usual) - set(oracles.BlackBoxTeacher(program).alphabet) == set(lacking)


def test_an_added_character_that_crashes_the_box_is_taken_back():
    result = learn(lambda word: word.encode("ascii").isdigit())
    assert result.passed
    assert set(result.automaton.alphabet) == set(ASCII + "\0\t\n")
    assert is_language(result.automaton, "[0-9]+")
    assert "lacks 'é', since on 'é', the black box raised UnicodeEncodeError" in re.sub(
        r"on '[^']*'", "on 'é'", str(result)
    )
    with pytest.raises(lstar.errors.BoxError):
        learn(lambda word: word.encode("ascii").isdigit(), "1é")


def test_a_report_in_doubt_says_what_to_give_next():
    digits = re.compile("[0-9]+").fullmatch
    assert "give it as an example" in str(learn(digits, "01a"))
    assert not learn(digits, "01a", ["1"]).notes
    assert "never rejected a word" in str(learn(lambda word: True, "ab", ["a"]))
    for limit in ("max_queries", "max_states"):
        result = lstar.learn(oracles.BlackBoxTeacher(digits, "01a", ["1"]), **{limit: 1})
        assert "raise the limit" in str(result)


def test_a_generator_is_consumed():
    def octets(word):
        yield ipaddress.IPv4Address("1.1.1." + word)

    async def later(word):
        yield next(octets(word))

    for parser in (octets, later, lambda word: map(next, [octets(word)])):
        model = learn(oracles.parses(parser), "0123456789").automaton
        assert sorted(map(int, model.words())) == list(range(256))


def test_equal_seeds_give_equal_runs_in_every_process():
    code = (
        "import keyword, lstar, oracles, zlib; t = oracles.BlackBoxTeacher(keyword.iskeyword);"
        "print(lstar.learn(t).automaton.size, zlib.crc32(repr(t.known).encode()))"
    )
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    }
    assert len(runs) == 1


def test_keywords_cost_little():
    words = ["orchestration-template", "deployment-pipeline", "monitoring-dashboard"]
    truth = lstar.from_regex(rf"urn:example:({'|'.join(words)})/\d+")
    result = learn(truth.accepts, ASCII, [f"urn:example:{word}/1" for word in words])
    assert result.automaton == truth
    assert result.cost.calls < 500 * truth.size


@pytest.mark.parametrize(
    ("pattern", "alphabet", "example"),
    [
        (r"-?\d+(\.\d+)?(e-?\d+)?", "01.e-", "-1.0e-1"),
        ("(ab|ba)*c", "abc", "abbac"),
        ("a{1,30}b", "ab", "ab"),
    ],
)
def test_one_lie_gives_the_right_model_or_names_its_word(pattern, alphabet, example):
    truth = lstar.from_regex(pattern, alphabet)
    honest = Counting(truth.accepts)
    assert learn(honest, alphabet, [example], effort=0.2).automaton == truth
    for lie in [*range(150), *range(150, len(honest.asked), 7)]:
        asked = []

        def box(word, lie=lie, asked=asked):
            asked.append(word)
            return truth.accepts(word) != (len(asked) == lie + 1)

        try:
            outcome = learn(box, alphabet, [example], effort=0.2, hints=False).automaton
        except lstar.errors.FlakyError as error:
            outcome = error.word
        assert outcome in (truth, asked[min(lie, len(asked) - 1)])
