"""A kind of model that is no transition table needs only the protocol, and a place in the list."""

import html
import json
from dataclasses import dataclass

import pytest
from hypothesis import given
from machines import behaviour, machines, words

import lstar
from lstar.core.alphabet import Alphabet
from lstar.errors import FormatError, InputError, UnsupportedError
from lstar.models.kinds import KINDS
from lstar.models.protocol import Model, required
from lstar.render.picture import Link, Node, Picture


@dataclass
class Keywords(Model):
    """Counts how often its keywords occur in a text."""

    name = "keyword list"
    key = "keywords"
    unit = "keyword"

    alphabet: Alphabet
    keywords: list

    @property
    def size(self):
        return len(self.keywords)

    def answers(self, words):
        return [sum(map(word.count, self.keywords)) for word in words]

    def to_data(self):
        return {"keywords": self.keywords}

    @classmethod
    def from_data(cls, alphabet, data):
        return cls(alphabet, required(data, "keywords", list))

    def picture(self, show_dead=False, around=None, exact=False):
        nodes = dict(enumerate(map(Node, ["text", *self.keywords])))
        return Picture(nodes, [Link(0, number, ["has"]) for number in nodes if number])


MODEL = Keywords(Alphabet('ab<>"\\'), ["abba", '<b>"\\'])


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(KINDS, Keywords.key, Keywords)


@pytest.mark.parametrize("name", ["m.json", "m.dot"])
def test_it_loads_back_while_it_is_listed(tmp_path, monkeypatch, name):
    lstar.save(MODEL, path := tmp_path / name)
    assert lstar.load(path) == lstar.load(path, kind=Keywords) == MODEL
    assert lstar.load(path).answers(["abbaabba", "b"]) == [2, 0]
    with pytest.raises(FormatError, match="holds a keyword list, not a DFA"):
        lstar.load(path, kind=lstar.Dfa)
    monkeypatch.delitem(KINDS, Keywords.key)
    with pytest.raises(FormatError, match='"kind" must be dfa or moore or mealy'):
        lstar.load(path)
    with pytest.raises(InputError, match="kind must be"):
        lstar.load(path, kind=Keywords)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("m.json", '"version": 1', '"version": 2', "version is 2"),
        ("m.json", '"keywords":', '"other":', '"keywords" is missing'),
        ("m.dot", " abba ", " abb ", "edited"),
        ("m.dot", "0 -> 2", "1 -> 2", "edited"),
        ("m.dot", "lstar=", "comment=", "only from DOT that lstar wrote"),
    ],
)
def test_a_changed_file_is_refused(tmp_path, name, old, new, cause):
    lstar.save(MODEL, path := tmp_path / name)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(FormatError, match=cause):
        lstar.load(path, kind=Keywords)


def test_it_is_drawn_in_files_and_notebooks(tmp_path):
    lstar.save(MODEL, tmp_path / "m.svg")
    for svg in ((tmp_path / "m.svg").read_text("utf-8"), MODEL._repr_svg_()):
        assert "<b>" not in svg
        assert all(keyword in html.unescape(svg) for keyword in MODEL.keywords)


def test_it_is_reported():
    result = lstar.Result(MODEL, lstar.Stop.PASSED, "all words were read")
    assert str(result).splitlines() == [
        "Learned: a keyword list with 2 keywords over 6 symbols.",
        "Stopped: all words were read.",
        "Guarantee: none; the model may be wrong.",
    ]
    report = json.loads(json.dumps(result.to_dict()))
    assert (report["kind"], report["keywords"], report["cost"]) == ("keywords", 2, None)
    assert "abba" in result._repr_html_().partition("<svg")[2]
    fields, facts = MODEL.details()
    assert (list(fields), facts["alphabet"]) == (["Model", "Alphabet"], list(MODEL.alphabet))


def test_what_it_lacks_is_named(tmp_path):
    for name, plain in [("m.jff", False), ("m.dot", True)]:
        with pytest.raises(FormatError, match="finite automata, not a keyword list"):
            lstar.save(MODEL, tmp_path / name, plain=plain)
    assert not list(tmp_path.iterdir())
    for operation in (MODEL.minimize, MODEL.covering_words, lambda: MODEL.sample(1)):
        with pytest.raises(UnsupportedError, match="a keyword list"):
            operation()


@given(machines())
def test_the_automata_keep_the_protocol(machine):
    kind = KINDS[machine.key]
    assert kind.from_data(machine.alphabet, json.loads(json.dumps(machine.to_data()))) == machine
    asked = list(words(machine.alphabet, 3))
    truth = [behaviour(machine, word) for word in asked]
    assert machine.answers(asked) == ([run[-1] for run in truth] if kind is lstar.Moore else truth)
