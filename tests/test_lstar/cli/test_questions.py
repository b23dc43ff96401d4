"""The commands that question a model."""

import json
import re

import pytest
from machines import INT, random_machine

import lstar

TURNSTILE = lstar.Mealy(
    ["coin", "a,b", 7], [[1, 0, 0], [1, 0, 1]], [["open", 0, 0], ["more", 1, 0]]
)


@pytest.fixture(autouse=True)
def models(tmp_path):
    lstar.save(INT, tmp_path / "int.json")
    lstar.save(TURNSTILE, tmp_path / "gate.json")


def test_show(command_here):
    report = json.loads(command_here("show", "int.json", "--json").stdout)
    assert (report["states"], report["finite"]) == (5, False)
    assert (report["shortest_accepted"][0], report["shortest_rejected"][0]) == ("0", "")
    assert re.fullmatch(report["regex"], " -1_0 ")
    assert "Regex:     [ ]*[+-]?" in command_here("show", "int.json").stdout
    assert "open, 0, more, 1" in command_here("show", "gate.json").stdout


def test_run(command):
    assert command("run", "int.json", "--", "-1", "_").stdout == "accepted\t-1\nrejected\t_\n"
    piped = command("run", "int.json", "--json", input="\ufeff007\r\n\r\n 1")
    assert json.loads(piped.stdout) == [
        {"word": "007", "accepted": True},
        {"word": "", "accepted": False},
        {"word": " 1", "accepted": True},
    ]
    assert json.loads(command("run", "int.json", "--json", input="").stdout) == []
    assert "line 2" in command("run", "int.json", input="1\nz\n").stderr


def test_a_suite_runs_back_through_the_model(command):
    suite = command("sample", "gate.json", "--cover").stdout
    typed = "".join(line.split("\t")[1] + "\n" for line in suite.splitlines())
    assert command("run", "gate.json", input=typed).stdout == suite


def test_sample(command_here):
    for flags, verdict in ([[], True], [["--rejected"], False]):
        drawn = json.loads(
            command_here("sample", "int.json", "--length", "3-4", "--json", *flags).stdout
        )
        assert len(drawn) == 10
        assert {(INT.accepts(word), len(word)) for word in drawn} == {(verdict, 3), (verdict, 4)}


def test_diff(command_here, tmp_path):
    assert command_here("diff", "int.json", "--regex", r" *[+-]?\d+(_\d+)* *").returncode == 0
    done = command_here(
        "diff", "int.json", "--regex", r"-?[\dx]+", "-n", 1, "--json", "-o", "d.svg"
    )
    assert done.returncode == 1
    assert json.loads(done.stdout)["differences"] == [
        {"word": "x", "a": False, "b": True},
        {"word": "0 ", "a": True, "b": False},
    ]
    picture = (tmp_path / "d.svg").read_text()
    assert "only A" in picture
    assert "only B" in picture
    assert "Only B:    'é'" in command_here("diff", "--regex", "a", "--regex", "a|é").stdout


def test_convert(command_here, tmp_path):
    bulky = random_machine(lstar.Dfa, 900, 2, 0)
    lstar.save(bulky, tmp_path / "big.json")
    done = command_here(
        "convert", "big.json", "--minimize", "--around", 5, "-o", "m.jff", "-o", "m.svg"
    )
    assert done.returncode == 0
    assert lstar.load(tmp_path / "m.jff") == bulky.minimize()
    assert 5 < (tmp_path / "m.svg").read_text().count('class="node"') < 30


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show"], "name a model"),
        (["show", "absent.json"], "absent.json"),
        (["diff", "int.json"], "two models"),
        (["diff", "int.json", "gate.json"], "cannot be combined"),
        (["diff", "int.json", "--regex", r"(a)\1"], "back-reference"),
        (["sample", "gate.json"], "--cover"),
        (["sample", "int.json", "--length", "0"], "no such word"),
        (["sample", "--regex", r"\n"], "--json"),
        (["convert", "int.json", "-o", "m.svg", "--around", 9], "from 0 to 4"),
    ],
)
def test_trouble_is_one_line_and_status_2(command_here, arguments, cause):
    done = command_here(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
