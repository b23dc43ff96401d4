"""Everything that the manual and the examples tell users to run."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lstar
import oracles
from lstar.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def pages_with(pattern):
    pages = [page for page in PAGES if re.search(pattern, page.read_text("utf-8"), re.MULTILINE)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("^>>> ")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


COMMAND = r"^(?:pip install \. && )?lstar (.*)$"


@pages_with(r"```sh\n(pip install \. && )?lstar ")
def test_commands(page, command_here, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for line in re.findall(COMMAND, "".join(blocks), re.MULTILINE):
        done = command_here(*shlex.split(line))
        assert (done.returncode, done.stderr) == (0, ""), line


@pages_with(r"\]\(")
def test_links(page):
    for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


def test_the_reference_has_every_public_name():
    text = (ROOT / "docs/reference.md").read_text("utf-8")
    names = [name for m in (lstar, oracles, lstar.passive, lstar.schema) for name in m.__all__]
    names += [f"lstar {command.callback.__name__}" for command in app.registered_commands]
    assert [name for name in names if not re.search(rf"`{name}[`(]", text)] == []


def test_shell_completion(command, monkeypatch):
    for name, value in [("_LSTAR_COMPLETE", "complete_bash"), ("COMP_CWORD", "2")]:
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("COMP_WORDS", "lstar infer --hold")
    assert command().stdout.split() == ["--hold-out"]


EXAMPLES = {
    "trained_classifier.py": (None, ["Learned: a DFA", "is wrongly"]),
    "angluin_by_hand.py": (None, ["<Dfa: 4 states", "The conjecture is right."]),
    "sqlite_transactions.py": (None, ["-> ok ok ok error 1", "-> ok ok ok ok ok 0", "complete Wp"]),
    "redis_transactions.py": (
        "redis-server",
        ["-> ok ok ok conflict", "-> ok ok queued done", "-> ok error aborted"],
    ),
    "two_parsers.py": (None, ["'0_' is accepted only by Decimal", "usual pattern: '0 '"]),
    "library_rules.py": (None, ["book: (title, author, (author, author?)?, note?)"]),
    "ipv4.py": (None, ["25 states", "10.0.0.255 accepted", "10.0.0.256 rejected"]),
    "git_branch_names.py": ("git", ["o.lockk accepted", "o.lock/c rejected", "l@{o rejected"]),
}


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_examples(path, tmp_path):
    program, expected = EXAMPLES[path.name]
    if program and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([sys.executable, path], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [text for text in expected if text not in done.stdout] == []
