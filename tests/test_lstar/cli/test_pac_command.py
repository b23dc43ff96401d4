import json

import pytest
from machines import INT
from typer.testing import CliRunner

import lstar
from lstar.cli import app
from lstar.errors import FormatError, InputError

CLEAN = "width,height,label\n1.5,2,1\n2.5,4,1\n9,9,0\n"


@pytest.fixture
def ask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def ask(*arguments, file=None):
        if file is not None:
            (tmp_path / "t.csv").write_bytes(file.encode())
        done = CliRunner().invoke(
            app, ["pac", *map(str, arguments), "--json"], catch_exceptions=False
        )
        return json.loads(done.stdout)

    return ask


def test_samples(ask):
    found = ask(
        "samples",
        "--variables",
        10,
        "-k",
        3,
        "--size",
        "2**4096",
        "--epsilon",
        0.1,
        "--delta",
        0.05,
    )
    assert {140, 360, 7128, 28_422} <= set(found["bounds"].values())
    [epsilon] = ask("samples", "step", "--examples", 37, "--delta", 0.05)["bounds"].values()
    assert epsilon == pytest.approx(0.0997, abs=1e-4)
    with pytest.raises(InputError, match="infinite"):
        ask("samples", "polygon")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        "My measurements;;\n;;\nwidth;height;Label;\n1,5;2;TRUE;\n2,5;4;yes;\n9;9;No;\n",
        "Exported today, by me\n" + CLEAN,
        "class\twidth\theight\n+1\t1.5\t2\n1\t2.5\t4\n-1\t9\t9",
        ',width, height,ok\n0,"1.5", 2,1\n1,2.5,4,1\n2,9,9,0\n',
    ],
)
def test_files_as_people_save_them(ask, text):
    found = ask("learn", "box", "t.csv", file=text)
    assert (found["hypothesis"], found["examples"]) == ("1.5 ≤ width ≤ 2.5 and 2 ≤ height ≤ 4", 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("a,label\n", "no examples"),
        ("1,2,maybe\n3,4,1\n", "line 1: the label 'maybe'"),
        ("1,1\n3,4,1\n5,6,0\n", "line 1: 2 values instead of 3"),
        (CLEAN + "1,,0\n", "line 5: '' is not a number"),
        (CLEAN + "nan,1,0\n", "'nan' is not a number"),
        ("1,234;1\n5;0\n", "decimals or thousands"),
    ],
)
def test_bad_files_name_the_line(ask, text, cause):
    with pytest.raises(FormatError, match=cause):
        ask("learn", "box", "t.csv", file=text)


def test_no_fit_has_its_own_status(command, tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN + "2,3,0\n")
    done = command("pac", "learn", "box", "t.csv")
    assert (done.returncode, done.stdout) == (1, "")
    assert "line 5" in done.stderr


def test_error_and_dimension(ask):
    lstar.save(INT, "int.json")
    lstar.save(~INT, "other.json")
    found = ask("error", "int.json", "--sample", "t.csv", file="word,label\n007,1\n,0\n 1,1\nx,1\n")
    assert (found["errors"], found["draws"]) == (1, 4)
    assert ask("error", "int.json", "--parser", "builtins:int", "--draws", 459)["bound"] < 0.01
    assert ask("error", "int.json", "--regex", r"\d+", "--draws", 500)["errors"] > 50
    assert ask("dimension", "int.json", "other.json", "--length", 2)["upper"] == 1


def test_shatter(ask, tmp_path):
    assert len(ask("shatter", "disc", "0,0 1,0 0,1")["hypotheses"]) == 8
    assert ask("shatter", "interval", "1 2 3", "-o", "s.svg")["failing"] == "+-+"
    assert "impossible" in (tmp_path / "s.svg").read_text()


@pytest.mark.parametrize("name", ["lstar", "interval", "polygon"])
def test_experiment(ask, tmp_path, name):
    found = ask("experiment", name, "--runs", 8, "--distribution", "skewed", "-o", "e.png")
    first, *_, last = found["trials"]
    assert last["failure_rate"] == 0 < first["failure_rate"]
    assert last["bound"] == (None if name == "polygon" else pytest.approx(0.1, abs=0.001))
    assert (tmp_path / "e.png").read_bytes().startswith(b"\x89PNG")


def test_error_calls_a_box_as_learn_does(ask, tmp_path):
    lstar.save(lstar.Dfa("ab", [[0, 0]], [False]), tmp_path / "none.json")
    (tmp_path / "box.sh").write_text("echo >> calls; exit 7")
    arguments = ["error", "none.json", "--command", "sh box.sh", "--draws", 400]
    calls = []
    for _ in range(2):
        assert ask(*arguments, "--reject-status", 7, "--cache", "c.db")["errors"] == 0
        calls.append(len((tmp_path / "calls").read_text()))
    assert calls[1] - calls[0] < calls[0] / 2
    with pytest.raises(InputError, match="--workers does not go with --sample"):
        ask("error", "none.json", "--sample", "t.csv", "--workers", 2)
