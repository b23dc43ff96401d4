"""What is read from a box, and what must never be."""

import dataclasses
import enum
import functools
import re
import sqlite3
import sys
import textwrap
from contextlib import closing

import pytest

import lstar
import oracles
from oracles.hints.collecting import collect

ASCII = "".join(map(chr, range(32, 127)))
COLOURS = frozenset({"crimson", "saffron"})
UNITS = {"furlong": 201, "fathom": 2}
TICKET = re.compile(r"(?P<queue>OPS|DEV)#\d{3}(?:!urgent)?")


class Suit(enum.Enum):
    HEARTS = "hearts"


class Checker:
    def __init__(self):
        self.allowed = ["walnut"]

    def __call__(self, word):
        return self._known(word.lower())

    def _known(self, word):
        return word in self.allowed


@dataclasses.dataclass(slots=True)
class Slotted:
    wanted: str

    def check(self, word):
        return word == self.wanted


@functools.cache
def cached(word):
    return word == "pelican"


def closure(*allowed):
    return lambda word: word in allowed


def learn(box, alphabet=ASCII, **options):
    return lstar.learn(oracles.BlackBoxTeacher(box, alphabet, **options))


@pytest.mark.parametrize(
    ("box", "pattern"),
    [
        (lambda word: word in COLOURS, "crimson|saffron"),
        (lambda word: word.lstrip("0123456789") in UNITS, r"\d*(furlong|fathom)"),
        (lambda word: TICKET.fullmatch(word), TICKET.pattern),
        (TICKET.fullmatch, TICKET.pattern),
        (lambda word: re.fullmatch(r"x\d{7}-(ab|cd)", word), r"x\d{7}-(ab|cd)"),
        (oracles.parses(Suit), "hearts"),
        (Checker(), "(?i)walnut"),
        (cached, "pelican"),
        (Slotted("tapir").check, "tapir"),
        (closure("otter", "heron"), "otter|heron"),
        (functools.partial(str.__eq__, "marmot"), "marmot"),
        (lambda word: word in "ibex yak gnu".split(), "ibex|yak|gnu"),  # noqa: SIM905
        (lambda word: word.isalpha() and word != "sudo", "[a-zA-Z]+"),
    ],
    ids=lambda _: "",  # pytest puts the id in the environment, which is never a hint
)
def test_what_the_code_names_is_found(box, pattern):
    truth = lstar.from_regex(pattern) - lstar.from_regex("sudo")
    assert learn(box).automaton == truth
    assert learn(box, hints=False, effort=0.1).automaton != truth


def test_only_what_the_code_uses_is_read():
    box = Checker()
    box.unused = "hazel"
    assert collect(box, ASCII)[1] == ["walnut"]


def test_a_log_of_the_queries_is_no_hint():
    log = []

    def box(word):
        log.append(word)
        return word.isdigit()

    first, second = (learn(box, examples=["0101"]).cost.calls for _ in range(2))
    assert first == second


def test_hints_only_suggest():
    model = learn(lambda word: word != "zebra" and word == "a").automaton
    assert list(model.words()) == ["a"]


def test_reading_runs_nothing_and_leaves_tracers_alone():
    ran = []

    class Trap:
        def __getattribute__(self, name):
            ran.append(name)

        def __iter__(self):
            ran.append("iter")

        @property
        def __dict__(self):
            ran.append("dict")

        @property
        def prop(self):
            ran.append("prop")

    trap, tracers = Trap(), []

    def box(word):
        tracers.append((sys.gettrace(), sys.getprofile()))
        return word == "a" or (word is None and trap.prop and list(trap))

    before = sys.gettrace(), sys.getprofile()
    learn(box, "ab")
    assert (ran, set(tracers)) == ([], {before})


def test_messages_that_name_the_choices():
    def order(word):
        choices = [bytes(range(first, first + 5)).decode() for first in (100, 112)]
        if word not in choices:
            raise ValueError(f"invalid choice: {word!r} (choose from {', '.join(choices)})")

    assert list(learn(oracles.parses(order)).automaton.words()) == ["defgh", "pqrst"]


def test_a_resumed_run_has_the_same_clues(tmp_path):
    def parser(word):
        wanted = bytes(range(107, 112)).decode()
        if word != wanted:
            place = next(i for i in range(9) if word[i : i + 1] != wanted[i : i + 1])
            raise ValueError(f"bad character at index {place}")

    first, again = (learn(oracles.parses(parser), cache=tmp_path / "c.sqlite") for _ in range(2))
    assert list(first.automaton.words()) == list(again.automaton.words()) == ["klmno"]
    assert again.cost.calls == again.cost.checks


SECRETS = """
import os, re
API_TOKEN = "plainlooking"
FROM_ENV = os.environ["LSTAR_TEST_VALUE"]
SPLIT = os.environ["LSTAR_TEST_LIST"].split(",")
PATTERN = re.compile(re.escape(FROM_ENV) + "[0-9]")
SETTINGS = {"password": "opensesame", "mode": "harmless"}
class Client:
    def __init__(self):
        self.client_secret = "tiptoe"
client = Client()
def login(password):
    return password
def box(word, passphrase="whisper"):
    password = "hunter2"
    login(
        password="swordfish",
    )
    found = [API_TOKEN, FROM_ENV, *SPLIT, *SETTINGS.values(), client.client_secret, passphrase]
    found += ["AKIAIOSFODNN7EXAMPLE", "a8F3kQ9zX2mB7vL1", "redis://user:letmein@host", password]
    if word == "1":
        raise ValueError(f"expected {FROM_ENV!r}")
    if not (word in found or PATTERN.fullmatch(word) or word == "0"):
        raise ValueError("the password is not 'albatross'")
"""
NEVER = "plainlooking outofenv firstitem opensesame tiptoe whisper hunter2 swordfish"
NEVER += " AKIAIOS a8F3kQ letmein albatross"


def test_secrets_reach_neither_the_box_nor_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LSTAR_TEST_VALUE", "outofenv")
    monkeypatch.setenv("LSTAR_TEST_LIST", "firstitem,other")
    namespace = {"__name__": "holder"}
    exec(SECRETS, namespace)
    teacher = oracles.BlackBoxTeacher(oracles.parses(namespace["box"]), cache=tmp_path / "c.sqlite")
    result = lstar.learn(teacher)
    with closing(sqlite3.connect(tmp_path / "c.sqlite")) as cache:
        clues = cache.execute("SELECT clue FROM clues").fetchall()
    exposed = " ".join([*map(teacher.alphabet.decode, teacher.known), str(result), str(clues)])
    assert [secret for secret in NEVER.split() if secret in exposed] == []
    assert result.automaton.accepts("harmless")


def script(tmp_path, body):
    (path := tmp_path / "check.sh").write_text(textwrap.dedent(body))
    return ["sh", path]


def test_a_script_gives_its_words_but_not_its_secrets(tmp_path):
    body = """
        DB_PASSWORD=tangerine
        # mandarin
        case "$1" in lemon|'lime') exit 0;; esac
        echo "$1" | grep -qxE 'q[0-9]{6}'
    """
    words, tokens = collect(oracles.Command(script(tmp_path, body)), ASCII)
    assert {"lemon", "lime"} <= set(tokens)
    assert not {"tangerine", "mandarin"} & set(tokens)
    assert any(re.fullmatch("q[0-9]{6}", word) for word in words)


def test_a_binary_gives_its_strings(tmp_path):
    (path := tmp_path / "tool").write_bytes(b"\x7fELF\0\0quarterly\0--force\0\x01\x02\0libc.so.6\0")
    path.chmod(0o755)
    assert collect(oracles.Command([path]), ASCII) == ([], ["quarterly"])


@pytest.mark.parametrize("separator", [[], ["--"]])
def test_no_hint_is_passed_as_an_option(separator, tmp_path):
    body = f"""
        for word; do :; done
        printf '%s\\n' "$word" >> {tmp_path}/log
        case "$word" in erase|-erase|--erase|-1|--all) exit 0;; *) exit 1;; esac
    """
    box = oracles.Command([*script(tmp_path, body), *separator, "{}"])
    model = learn(box, "-1aelrs", effort=0.3).automaton
    options = [word for word in (tmp_path / "log").read_text().split() if word.startswith("-")]
    assert model.accepts("erase")
    assert model.accepts("-1")
    assert any("erase" in word or "--all" in word for word in options) == bool(separator)


def test_no_hints_where_every_word_is_an_option(tmp_path):
    body = 'case "$1" in --erase|--e|--mode=erase) exit 0;; esac; exit 1 # erase\necho erase'
    for argument, found in [("--{}", False), ("--mode={}", True)]:
        box = oracles.Command([*script(tmp_path, body), argument])
        assert learn(box, "aers", effort=0.1).automaton.accepts("erase") == found
