"""The library names Python keywords, and the command turns them into its own flags."""

import ast
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstar.cli.options.learners import Infer, Learn, Schema
from lstar.errors import BoxError

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("options", "library", "command"),
    [
        (Learn(), "ask with votes=3", "ask with --votes 3"),
        (Learn(), "the box's noise takes votes=5.", "the box's noise takes --votes 5."),
        (Learn(), "say kind=lstar.Moore, or (start=)", "say --kind moore, or (--start)"),
        (Learn(), "split_labels=True or False", "--split-labels or --no-split-labels"),
        (Learn(), "trust_cache=True; hints=False", "--trust-cache; --no-hints"),
        (Learn(), "set max_states=. Or not", "set --max-states. Or not"),
        (Learn(), "add rejects=[1, 2]", "add --reject-status 2"),
        (Learn(reject_status=[2]), "add rejects=[1, 2, 3]", "add --reject-status 3"),
        (Learn(answer="output"), "add rejects=[1]", "add --reject-status 1"),
        (Learn(function="m:f"), "pass kind=lstar.Dfa", "pass --predicate in place of --function"),
        (Learn(), "draw a part with around=", "draw a part with lstar convert --around"),
        (Infer(), "blank_lines='skip' or \"word\"", "--blank-lines skip or --blank-lines word"),
        (Infer(), "try k=2", "try -k 2"),
    ],
)
def test_keywords_become_flags(options, library, command):
    assert options.explain(library) == command


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (Learn(), "no flag has sampler= or size=3, nor has timeout=None"),
        (Learn(), "call lstar.load(kind=lstar.Dfa) on runs/seed=1 or seed=1.json"),
        (Learn(), "a document b'<a> seed=1 </a>'"),
        (Learn(examples=[Path("seed=1")]), "cannot read seed=1: no such file"),
        (Schema(documents=["my seed=1"]), "cannot read my seed=1: no such file"),
    ],
)
def test_other_text_stays(options, message):
    assert options.explain(message) == message


@given(st.lists(st.sampled_from(["votes=3", "kind=", " ", "'", '"', "\\", "\n", "a"])).map("".join))
def test_a_quoted_word_stays(word):
    message = f"the box's answer on {word!r} needs votes=3 for {word!r}"
    assert Learn().explain(message) == f"the box's answer on {word!r} needs --votes 3 for {word!r}"


def test_the_boxes_own_exception_stays():
    error = BoxError("it raised OSError: gave up at timeout=3; try votes=3")
    error.__cause__ = OSError("gave up at timeout=3")
    assert Learn().explain(error) == "it raised OSError: gave up at timeout=3; try --votes 3"


def test_errors_reasons_and_notes_of_a_run(command_here, tmp_path, monkeypatch):
    (tmp_path / "mybox.py").write_text(
        "from lstar.errors import BoxError\n"
        "def valid(word):\n"
        "    if len(word) > 2:\n"
        "        raise BoxError('needs votes=3')\n"
        "    return word == 'a'\n"
    )
    monkeypatch.setattr("oracles.BlackBoxTeacher.notes", lambda _: ("Set max_states=.",))
    done = command_here("learn", "--predicate", "mybox:valid", "--alphabet", "ab", "--json")
    report = json.loads(done.stdout)
    assert done.stderr.endswith("needs --votes 3\n")
    assert "needs --votes 3" in report["reason"]
    assert report["notes"] == ["Set --max-states."]


def test_advice_on_a_status_can_be_followed(command_here):
    arguments = ["learn", "--command", "sh -c 'exit 7'", "--alphabet", "a", "--effort", 0.01]
    done = command_here(*arguments)
    assert done.returncode == 5
    assert "rejects=" not in done.stderr
    advice = re.findall(r"add (--\S+) (\d+)", done.stderr)[0]
    assert command_here(*arguments, *advice, "--epsilon", 0.5).returncode == 4


def strings_in(path):
    nodes = ast.walk(ast.parse(path.read_text("utf-8")))
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def test_the_library_names_no_flag_and_no_command():
    others = {"--noent", "--loaddtd"}  # xmllint's
    commands = "learn|infer|schema|show|run|diff|sample|convert|pac"
    named = [
        (path.name, found)
        for path in [*ROOT.glob("lstar/**/*.py"), *ROOT.glob("oracles/**/*.py")]
        if ROOT / "lstar/cli" not in path.parents
        for text in strings_in(path)
        for found in re.findall(rf"(?<![\w!-])--[a-z][\w-]*|\blstar (?:{commands})\b", text)
        if found not in others
    ]
    assert named == []
