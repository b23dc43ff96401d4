"""Each strategy of the search has a target that is learned with it, and not without."""

import random
import string
from functools import partial

import pytest

import lstar
import oracles
from oracles import search

DIGITS, LETTERS = string.digits, string.ascii_lowercase
ASCII = "".join(map(chr, range(32, 127)))
DEVICES = "console", "auxiliary", "nullable", "printer", "terminal"


def parts(strategy):
    if isinstance(strategy, tuple | partial):
        return {leaf for part in getattr(strategy, "args", strategy) for leaf in parts(part)}
    return {strategy.__name__} if callable(strategy) else set()


def without(strategy, name):
    if isinstance(strategy, tuple):
        return tuple(without(part, name) for part in strategy)
    if isinstance(strategy, partial):
        return partial(strategy.func, *without(strategy.args, name))
    return (lambda scene: ()) if getattr(strategy, "__name__", None) == name else strategy


def language(pattern, alphabet, *examples, but="(?!)", box=None):
    truth = lstar.from_regex(pattern, alphabet) - lstar.from_regex(but, alphabet)
    return truth, box or truth.accepts, examples


def tangle():
    """Few live transitions, in no order."""
    rng = random.Random(4)
    rows = [[rng.randrange(16) if rng.random() < 0.3 else 16 for _ in range(8)] for _ in range(16)]
    truth = lstar.Dfa("abcdefgh", [*rows, [16] * 8], [state == 5 for state in range(17)])
    return truth, truth.accepts, [next(truth.words())]


def spelled_by_numbers(word):
    """It tells where a word goes wrong, and has no text to read."""
    wanted = bytes([122, 55, 113, 106, 52, 118, 107]).decode()
    for place in range(max(len(word), len(wanted))):
        if word[place : place + 1] != wanted[place : place + 1]:
            raise ValueError(f"unexpected input at position {place}")


TARGETS = {
    "analogies": language(
        r"\d+|inf|none|\((\d+|inf|none)\)", DIGITS + LETTERS + "()", "1", "inf", "none", "(1)"
    ),
    "common_words": language(r"\d+|true", DIGITS + LETTERS, "1"),
    "dead_ends": tangle(),
    "edits": language("abcd(ef|fe)gh", LETTERS, "abcdefgh"),
    "extensions": language(r"\d+(q[a-z]+)?", ASCII, "1"),
    "extremes": language(r"\d{6}", DIGITS, "123456", but="999999"),
    "fields": language("[a-z]+(,[A-Z]{3})?", ASCII, "a"),
    "first_words": language(r"\d\d=\d\d=\d\d", DIGITS + "=ab"),
    "gaps": language("id[0-8]-abc-0|id9-abc-7", DIGITS + LETTERS + "-", "id0-abc-0"),
    "hinted_words": language("a|quartz", LETTERS, box=lambda word: word in ("a", "quartz")),
    "insertions": language("~?apple|1", ASCII, "apple", "1"),
    "leads": language("z7qj4vk", DIGITS + LETTERS, box=oracles.parses(spelled_by_numbers)),
    "lists": language("[a-z/]+", LETTERS + "/", "abc", but="(.*/)?root"),
    "long_loops": language("a{1,200}bc|a+", "abc", "abc"),
    "longest_loops": language("a{1,400}", "ab", "a"),
    "lookalikes": language("1:2:3:4|[5-9](:[5-9]){3}", DIGITS + ":", "1:2:3:4"),
    "merges": language(
        r"prefix-dev|rev(\.final)?|dev|0\.final",
        DIGITS + LETTERS + "-.",
        "prefix-dev",
        "rev",
        "dev",
        "0.final",
    ),
    "rivals": language(
        "[a-z][a-z/]*",
        LETTERS + "/",
        "x/y",
        "xx/console",
        *DEVICES,
        but=f"(.*/)?({'|'.join(DEVICES)})",
    ),
    "runs": language(r"id-[a-z]|id-\d{4}", DIGITS + LETTERS + "-", "id-a"),
    "short_loops": language("x(ab)*y", "abxy", "xaby", but="x(ab){10,18}y"),
    "short_words": language(r"[a-z]+|%\$", ASCII, "a"),
    "stand_ins": language(r"key=[\dQ];[\dW]", ASCII, "key=1;1"),
    "substitutions": language(
        "one:two:three:four[:~]five:six:seven", ASCII, "one:two:three:four:five:six:seven"
    ),
    "transition_pairs": language(
        "(one|two)(xx|yy)|two-end|0-end", DIGITS + LETTERS + "-", "onexx", "oneyy", "twoxx", "0-end"
    ),
    "transitions": language(
        "x=([1-5]|6(!long)?)|y=[1-6](!long)?", DIGITS + LETTERS + "=!", "x=1", "y=1", "y=1!long"
    ),
    "walks": language("x=[a-l]+;", LETTERS + "=;", "x=a;", but=".*(gk|bd|lc).*"),
    "widths": language(r"name(-long-form)?:\d+:end", ASCII, "name-long-form:1:end"),
    "wrappings": language(r"\d+|\(\d+\)", DIGITS + LETTERS + "()[]{}", "1"),
}


@pytest.mark.parametrize("name", sorted(parts(search.DEFAULT)))
def test_each_strategy_earns_its_place(name):
    truth, box, examples = TARGETS[name]

    def is_learned(strategy, seed):
        # A lax PAC test, so that it is the search that finds things.
        teacher = oracles.BlackBoxTeacher(
            box, truth.alphabet, examples, seed=seed, strategy=strategy, epsilon=0.5
        )
        return lstar.learn(teacher).automaton.equivalent(truth)

    assert all(is_learned(search.DEFAULT, seed) for seed in range(3))
    assert sum(is_learned(without(search.DEFAULT, name), seed) for seed in range(3)) <= 1
