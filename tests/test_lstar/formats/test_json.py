import enum
import json
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from http import HTTPStatus

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machines import INT, machines

import lstar
from lstar.core.values import StandIn
from lstar.errors import FormatError
from lstar.formats.json_model import from_json, to_json

scalars = st.none() | st.booleans() | st.integers() | st.text() | st.binary()
scalars |= st.decimals(allow_nan=False) | st.fractions()
values = st.recursive(scalars | st.floats(allow_nan=False), lambda v: st.tuples(v, v), max_leaves=4)

VERSION_1 = """{"format": "lstar-automaton", "version": 1, "kind": "mealy", "words": "tuples",
"alphabet": ["0", 0, [1, {"bytes": "ff"}]], "transitions": [[0, 0, 0]],
"outputs": [[null, {"float": "inf"}, {"frozenset": [1]}]]}"""


@given(machines())
def test_round_trip(machine):
    loaded = from_json(to_json(machine))
    assert loaded == machine
    assert loaded.alphabet.is_text


@given(st.lists(values, min_size=1, max_size=5, unique=True))
def test_symbols_and_outputs_keep_their_types(symbols):
    loaded = from_json(to_json(lstar.Mealy(symbols, [[0] * len(symbols)], [symbols])))
    assert repr(list(loaded.alphabet)) == repr(list(loaded.run(symbols))) == repr(symbols)


Colour = enum.Enum("Colour", "RED GREEN")


@dataclass(frozen=True)
class Masked:
    secret: int = field(repr=False)


LOOKALIKES = [
    *Colour, enum.Enum("Colour", "RED").RED, "Colour.RED", StandIn("Colour.RED"), Masked(1),
    Masked(2), StandIn("Masked() #2"), (Masked(1), 0), (Masked(2), 0), frozenset([Masked(1)]),
    frozenset([Masked(2)]), object(), object(), date(2020, 1, 2), 1j, KeyError, 10**5000,
]  # fmt: skip


@given(st.lists(st.sampled_from(range(len(LOOKALIKES))), min_size=1, max_size=12))
def test_any_outputs_are_stored_and_none_are_merged(picks):
    outputs = [LOOKALIKES[pick] for pick in picks]
    machine = from_json(to_json(lstar.Mealy(range(len(picks)), [[0] * len(picks)], [outputs])))
    loaded = machine.run(range(len(picks)))
    assert [*map(loaded.index, loaded)] == [*map(picks.index, picks)]
    assert from_json(to_json(machine)) == machine


@pytest.mark.parametrize("name", ["m.json", "m.dot"])
def test_outputs_come_back_equal_or_as_their_names(tmp_path, name):
    exact = [Decimal("0.10"), Fraction(1, 3), HTTPStatus.OK, enum.StrEnum("Word", "YES").YES]
    lstar.save(lstar.Mealy("abcde", [[0] * 5], [[*exact, Colour.RED]]), tmp_path / name)
    assert lstar.load(tmp_path / name).run("abcde") == (*exact, StandIn("Colour.RED"))


def test_symbols_may_be_members_of_an_enum():
    loaded = from_json(to_json(lstar.Dfa(Colour, [[0, 1], [1, 1]], [False, True])))
    assert loaded.accepts([StandIn("Colour.GREEN")])
    assert not loaded.accepts([StandIn("Colour.RED")])


def test_version_1_opens():
    assert from_json(VERSION_1).run(["0", 0, (1, b"\xff")]) == (None, float("inf"), frozenset([1]))


def test_files_as_windows_saves_them(tmp_path):
    path = tmp_path / "INT.JSON"
    path.write_text(to_json(INT), encoding="utf-8-sig", newline="\r\n")
    assert lstar.load(path) == INT


def changed(**fields):
    return json.dumps(json.loads(VERSION_1) | fields)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        (VERSION_1[:90], "not valid JSON"),
        ("[1]", "not an lstar model"),
        ("[" * 100_000, "nested too deeply"),
        (changed(version=2), "version is 2"),
        (changed(kind="nfa"), '"kind" must be'),
        (changed(kind="dfa"), '"accepting" is missing'),
        (changed(words="text"), "one character"),
        (changed(transitions=[[0, 0, 9]]), "leads to 9"),
        (changed(transitions=[[0, None, 0]]), "integers"),
        (changed(outputs=["abc"]), "one list per state"),
        (changed(alphabet=[1, 2, {"pickle": "x"}]), "not a symbol"),
        (changed(alphabet=[1, 2, {"decimal": "sNaN"}]), "not a symbol"),
        (changed(alphabet=[1, 2, {"fraction": [1, 0]}]), "not a symbol"),
    ],
    ids=lambda text: text[:25],
)
def test_bad_files_name_the_file_and_cause(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(FormatError, match=f"bad.json: .*{cause}"):
        lstar.load(tmp_path / "bad.json")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    lstar.save(INT, path)
    with pytest.raises(FormatError, match="cannot be stored"):
        lstar.save(lstar.Dfa([object()], [[0]], [True]), path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(FormatError, match="No space left"):
        lstar.save(lstar.Dfa("a", [[0]], [True]), path)
    assert lstar.load(path) == INT
    assert list(tmp_path.iterdir()) == [path]


def test_saving_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(mode=0o600)
    link.symlink_to(real)
    lstar.save(INT, link)
    assert lstar.load(real) == INT
    assert real.stat().st_mode & 0o777 == 0o600
