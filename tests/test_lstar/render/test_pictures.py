import html
import re
import string
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machines import INT, chain, random_machine

import lstar
from lstar.core.alphabet import Alphabet
from lstar.errors import FormatError, TooLargeError
from lstar.render.labels import SetLabels

SVG = "{http://www.w3.org/2000/svg}"


def texts(machine, tmp_path, group, **options):
    lstar.save(machine, tmp_path / "m.svg", **options)
    groups = ElementTree.parse(tmp_path / "m.svg").iterfind(f".//{SVG}g[@class='{group}']")
    return sorted(text.text.strip() for g in groups for text in g.iter(f"{SVG}text"))


def test_edges_merge_and_the_dead_state_hides(tmp_path):
    assert texts(INT, tmp_path, "edge") == sorted(["[0-9]"] * 3 + ["[␣]"] * 3 + ["[+-]", "[_]"])
    assert len(texts(INT, tmp_path, "node")) == 4
    assert len(texts(INT, tmp_path, "node", show_dead=True)) == 5


def test_rejecting_everything_still_shows_a_state(tmp_path):
    assert texts(lstar.Dfa("a", [[0]], [False]), tmp_path, "node") == ["0"]


def test_any_symbol_stays_text(tmp_path):
    shown = {symbol: symbol for symbol in ['"', "<b>x</b>", "&amp;", "{a|b}", "é", '"];x->y']}
    shown |= {"\\": "\\\\", "\\N": "\\\\N", "\n": "\\n", "\0": "\\x00", "a b": "a␣b", "": '""'}
    shown |= {"␣": "\\u2423", "\ud800": "\\ud800", "\xa0": "\\xa0", '\\"': '\\\\"'}
    count = len(shown)
    fan = lstar.Moore(
        list(shown), [list(range(1, count + 1))] + [[0] * count] * count, [0] * (count + 1)
    )
    assert set(shown.values()) <= set(texts(fan, tmp_path, "edge"))


def test_outputs_are_drawn(tmp_path):
    mealy = lstar.Mealy(["0", 0, 1], [[0, 0, 0]], [["<ok>", "no go", "no go"]])
    assert texts(mealy, tmp_path, "edge") == ['"0" / <ok>', "0, 1 / no go"]
    assert texts(lstar.Moore("a", [[0]], ["a|b"]), tmp_path, "node") == ["0 / a|b"]


@given(st.sets(st.sampled_from(string.printable), min_size=2))
def test_a_class_label_means_what_it_would_in_a_regex(characters):
    alphabet = string.printable
    label = SetLabels(Alphabet(alphabet))([alphabet.index(character) for character in characters])
    pattern = "(?s:.)" if label == "any" else label.replace("␣", " ")
    assert set(re.findall(pattern, alphabet)) == characters


@pytest.mark.parametrize(
    ("name", "start"), [("m.png", b"\x89PNG"), ("m.PDF", b"%PDF"), ("m.dot", b"digraph")]
)
def test_formats_need_no_system_graphviz(tmp_path, monkeypatch, capfd, name, start):
    monkeypatch.setenv("PATH", "")
    lstar.save(INT, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert capfd.readouterr().err == ""


def test_notebooks_get_svg_unless_it_is_too_large():
    assert INT._repr_svg_().startswith("<svg")
    assert chain(lstar.Dfa, 5000)._repr_svg_() is None


def test_a_tangle_is_drawn_with_each_arrow_once(tmp_path):
    tangle = random_machine(lstar.Dfa, 60, 4, 0).minimize()
    lstar.save(tangle, tmp_path / "m.svg")
    drawn = re.findall(r'id="arrow-(\d+)-(\d+)"', html.unescape((tmp_path / "m.svg").read_text()))
    expected = {(str(s), str(t)) for s, row in enumerate(tangle.successors) for t in row}
    assert sorted(drawn) == sorted(expected)


def test_refusals(tmp_path):
    with pytest.raises(TooLargeError, match="arrows"):
        lstar.save(random_machine(lstar.Dfa, 300, 10, 0), tmp_path / "m.svg")
    with pytest.raises(FormatError, match="extension"):
        lstar.save(INT, tmp_path / "m.bmp")
    assert not list(tmp_path.iterdir())
