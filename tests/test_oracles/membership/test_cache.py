import enum
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

import pytest
from machines import INT, INT_ALPHABET, Counting, same

import lstar
import oracles
from lstar.errors import BoxError, CacheError

is_int = oracles.parses(int)

VERSION_1 = """
PRAGMA application_id = 1280529490;
PRAGMA user_version = 1;
CREATE TABLE box (name TEXT NOT NULL, code TEXT NOT NULL, reading TEXT NOT NULL);
CREATE TABLE answers (word TEXT PRIMARY KEY, answer TEXT NOT NULL, votes INTEGER NOT NULL)
    WITHOUT ROWID;
INSERT INTO box VALUES ('an earlier box', '', 'outputs for text');
INSERT INTO answers VALUES ('["b","a","b","b","a","a","b","a","b","b","b","a"]', 'false', 1);
"""


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "answers?.sqlite"


def learn(function, cache, alphabet=INT_ALPHABET, limit=None, **options):
    teacher = oracles.BlackBoxTeacher(function, alphabet, cache=cache, **options)
    return lstar.learn(teacher, max_queries=limit)


def test_a_resumed_run_asks_no_word_again_except_to_check(cache):
    whole, box = Counting(is_int), Counting(is_int)
    learn(whole, None)
    parts = [learn(box, cache, limit=700), learn(box, cache), learn(box, cache)]
    assert [part.stop for part in parts] == ["max_queries", "passed", "passed"]
    assert same(parts[1].automaton, INT)
    assert set(box.asked) == set(whole.asked)
    assert len(box.asked) == len(set(box.asked)) + sum(part.cost.checks for part in parts)
    assert parts[2].cost.calls == parts[2].cost.checks < 100


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (is_int, oracles.parses(float)),
        (is_int, oracles.parses(int, Exception)),
        (re.compile("1+").fullmatch, re.compile("1{1,999}").fullmatch),
        (oracles.Command("grep -q 1"), oracles.Command("grep -q 11")),
    ],
)
def test_another_boxs_cache_is_refused(cache, first, second):
    learn(first, cache, limit=60)
    with pytest.raises(CacheError, match="another black box"):
        learn(second, cache)
    assert learn(first, cache, limit=0).stop == "max_queries"


def test_a_programs_script_is_part_of_its_identity_but_its_log_is_not(cache, tmp_path):
    script, log = tmp_path / "box.sh", tmp_path / "log"
    script.write_text('echo >> "$1"; grep -q 1')
    for _ in range(2):
        assert learn(oracles.Command(["sh", script, log]), cache, limit=40).stop == "max_queries"
    script.write_text('echo >> "$1"; grep -q 11')
    with pytest.raises(CacheError, match=r"code of .* changed"):
        learn(oracles.Command(["sh", script, log]), cache)


def test_the_spot_check_notices_changed_answers(cache):
    box = Counting(is_int)
    learn(box, cache)
    box.function = lambda word: is_int(word) and " " not in word
    with pytest.raises(CacheError, match="now answers False"):
        learn(box, cache)


def test_a_cache_serves_a_larger_alphabet_and_keeps_types(cache):
    box = Counting(lambda word: ("zero", 0) if word[-1:] == (0,) else None)
    learn(box, cache, [0, "0"])
    model = (result := learn(box, cache, [None, "0", 0])).automaton
    assert (model.output([0]), model.output(["0"])) == (("zero", 0), None)
    assert len(box.asked) - len(set(box.asked)) < 2 * result.cost.checks


Parity = enum.Enum("Parity", "EVEN ODD")


@dataclass(frozen=True)
class Masked:
    secret: int = field(repr=False)


@pytest.mark.parametrize(
    "outputs", [list(Parity), [Masked(0), Masked(1), Masked(2)], [(Masked(0), 1), (Masked(1), 1)]]
)
def test_outputs_that_json_lacks_are_resumed_as_themselves(cache, outputs):
    box = Counting(lambda word: outputs[word.count("a") % len(outputs)])
    learn(box, cache, "ab", limit=40)
    whole, replayed = learn(box, cache, "ab"), learn(box, cache, "ab")
    assert replayed.automaton == whole.automaton
    assert replayed.automaton.run("a" * (len(outputs) - 1)) == tuple(outputs)
    assert replayed.cost.calls == replayed.cost.checks < 60
    box.function = lambda word: outputs[word.count("b") % len(outputs)]
    with pytest.raises(CacheError, match="now answers"):
        learn(box, cache, "ab")


def test_a_system_with_an_enum_for_inputs_and_outputs_resumes(cache):
    class Echo:
        def reset(self):
            self.last = Parity.EVEN

        def step(self, symbol):
            output, self.last = self.last, symbol
            return output

    for _ in range(2):
        result = lstar.learn(oracles.SystemTeacher(Echo, Parity, effort=0.1, cache=cache))
        assert result.automaton.run([Parity.ODD] * 2) == (Parity.EVEN, Parity.ODD)
    assert result.cost.calls == result.cost.checks < 40


def test_the_file_alone_holds_every_answer_at_every_moment(cache, tmp_path):
    asked, rows = set(), []

    def box(word):
        if len(asked) % 50 == 0:
            with closing(sqlite3.connect(shutil.copy(cache, tmp_path / "copy"))) as db:
                rows.append((len(asked), *db.execute("SELECT count(*) FROM answers").fetchone()))
        asked.add(word)
        return is_int(word)

    learn(box, cache, limit=600)
    assert len(rows) > 5
    assert all(expected == found for expected, found in rows)


def picky(word):
    return {"a": 0}[word[:1] or "a"]


@pytest.mark.parametrize(
    ("strict", "lenient"),
    [
        (oracles.parses(picky), oracles.parses(picky, (ValueError, OSError, KeyError))),
        (
            oracles.Command("sh -c 'grep -q b && exit 2; exit 0'"),
            oracles.Command("sh -c 'grep -q b && exit 2; exit 0'", rejects=[1, 2, 3]),
        ),
    ],
)
def test_more_ways_to_reject_keep_the_answers_but_fewer_do_not(cache, strict, lenient):
    with pytest.raises(BoxError):
        learn(strict, cache, "ab")
    assert learn(lenient, cache, "ab", effort=0, epsilon=0.3).automaton.size > 1
    with pytest.raises(CacheError, match="Use a new cache file"):
        learn(strict, cache, "ab")


def test_answers_with_too_few_votes_are_asked_again(cache):
    box = Counting(is_int)
    learn(box, cache)
    assert learn(box, cache, votes=2).cost.calls == learn(box, None, votes=2).cost.calls


@pytest.mark.parametrize("teacher", [oracles.BlackBoxTeacher, oracles.PacTeacher])
def test_version_1_opens_and_its_answers_are_heeded(cache, teacher):
    with closing(sqlite3.connect(cache)) as db:
        db.executescript(VERSION_1)
    odd_one = "babbaababbba"
    result = lstar.learn(teacher(odd_one.__ne__, "abcdef", cache=cache, trust_cache=True))
    assert not result.automaton.accepts(odd_one)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "not a database"),
        ("CREATE TABLE mine (x)", "not an lstar cache"),
        (VERSION_1 + "PRAGMA user_version = 2", "version 2"),
    ],
    ids=["text", "foreign", "newer"],
)
def test_other_files_are_refused_and_left_alone(cache, script, cause):
    if script is None:
        cache.write_text("my notes\n" * 50)
    else:
        with closing(sqlite3.connect(cache)) as db:
            db.executescript(script)
    before, box = cache.read_bytes(), Counting(is_int)
    with pytest.raises(CacheError, match=cause):
        learn(box, cache)
    assert cache.read_bytes() == before
    assert not box.asked
