import os
import sys
import time
from pathlib import Path

import pytest
from machines import INT, INT_ALPHABET, same, words

import lstar
import oracles
from lstar.errors import BoxError, InputError


def shell(script, *arguments):
    """The program under test happens to be a shell script; lstar itself uses no shell."""
    return ["sh", "-c", script, "sh", *arguments]


def learn(box, alphabet="ab", **options):
    return lstar.learn(oracles.BlackBoxTeacher(box, alphabet, effort=0.02, epsilon=0.2, **options))


@pytest.mark.parametrize(
    "argv",
    [
        ["grep", "-qxE", "(ab)+"],
        ["grep", "-qxE", "(ab)+", "{file}"],
        shell('echo "$1" | grep -qxE "(ab)+"', "{}"),
    ],
)
def test_the_word_arrives_by_each_route(argv):
    model = learn(oracles.Command(argv), workers=2).automaton
    assert [word for word in words("ab", 6) if model.accepts(word)] == ["ab", "abab", "ababab"]


@pytest.mark.parametrize("word", ["$(touch x); `y` | z", "'\" \\", "{file} {}", "é\n*", "007"])
def test_words_stay_text(word, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for argv in (["printf", "%s", "{}"], ["cat"], ["cat", "{file}"]):
        assert oracles.Command(argv, answer="output")(word) == word
    assert not list(tmp_path.iterdir())


def test_output_gives_a_moore_machine():
    box = oracles.Command(shell("echo $(( ${#1} % 3 ))", "{}"), answer="output")
    assert learn(box).automaton.run("aaa") == (0, 1, 2, 0)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("kill -SEGV $$", "killed by signal 11"),
        ("echo oops >&2; exit 3", "status 3, saying 'oops'"),
    ],
)
def test_a_crash_is_not_a_rejection(script, cause):
    with pytest.raises(BoxError, match=f"on '', .*{cause}"):
        learn(oracles.Command(shell(script)))


def test_a_python_traceback_is_a_crash_unless_it_is_a_value_error():
    argv = [sys.executable, "-S", "-c", "1 / int(input())"]
    assert [oracles.Command(argv)(word) for word in "7x"] == [True, False]
    with pytest.raises(BoxError, match="ZeroDivisionError"):
        oracles.Command(argv)("0")
    assert oracles.Command(argv, rejects=[1])("0") is False


def test_other_statuses_can_be_declared_to_reject():
    assert oracles.Command(shell("exit 3"), rejects=[3])("a") is False


def is_running(pid):
    try:
        os.kill(pid, 0)
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False


def assert_all_ended(pid_file):
    pids = list(map(int, pid_file.read_text().split()))
    assert pids
    deadline = time.monotonic() + 10
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(map(is_running, pids))


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("program", [oracles.Command, oracles.LineProcess])
def test_a_hang_leaves_no_child_or_grandchild(tmp_path, program, workers):
    box = program(shell('sleep 60 & echo $$ $! >> "$1"; wait', tmp_path / "pids"))
    with pytest.raises(BoxError, match="on '', the black box"):
        learn(box, timeout=0.3, workers=workers)
    assert_all_ended(tmp_path / "pids")


LINE_SERVER = """
import os, sys
print(os.getpid(), file=open(sys.argv[1], "a"), flush=True)
for line in sys.stdin:
    try:
        int(line[:-1])
        print("Yes", end="\\r\\n", flush=True)
    except ValueError:
        print("no", flush=True)
"""


@pytest.mark.parametrize("workers", [1, 3])
def test_a_long_running_process(tmp_path, workers):
    box = oracles.LineProcess([sys.executable, "-c", LINE_SERVER, tmp_path / "pids"])
    result = lstar.learn(oracles.BlackBoxTeacher(box, INT_ALPHABET, workers=workers))
    assert same(result.automaton, INT)
    assert len((tmp_path / "pids").read_text().split()) <= workers
    assert_all_ended(tmp_path / "pids")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("read a; echo 1; read a; exit 9", "status 9"),
        ("while read a; do printf '1\\n0\\n'; done", "unasked"),
    ],
)
def test_a_process_that_falls_out_of_step_is_an_error(script, cause):
    with pytest.raises(BoxError, match=cause):
        learn(oracles.LineProcess(shell(script)))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: oracles.Command("no-such-program-here"), "no executable"),
        (lambda: oracles.Command("cat 'open"), "quotation"),
        (lambda: oracles.Command("cat | wc"), "no shell"),
        (lambda: oracles.PacTeacher(oracles.Command("cat {}"), "a\0"), "NUL"),
        (lambda: oracles.PacTeacher(oracles.LineProcess("cat"), "a\n"), "line break"),
    ],
)
def test_bad_commands(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("import json; json.loads('{')", False),
        ("b'\\xff'.decode()", False),
        ("raise ValueError('two\\nlines')", False),
        ("class A(ValueError): pass\nclass B(A): pass\nraise B('no')", False),
        ("from rules import Bad; raise Bad()", False),
        ("try: {}[1]\nexcept KeyError: int('x')", False),
        ("class Broken(KeyError): pass\nraise Broken('ValueError')", "Broken"),
        ("try: int('x')\nexcept ValueError: {}[1]", "KeyError"),
        ("def (", "SyntaxError"),
        ("  x = 1", "IndentationError"),
    ],
)
def test_a_python_program_rejects_by_any_value_error(source, verdict, tmp_path):
    (tmp_path / "rules.py").write_text("class Bad(ValueError):\n    pass\n")
    (tmp_path / "main.py").write_text(source)
    box = oracles.Command([sys.executable, "-S", tmp_path / "main.py"])
    if verdict:
        with pytest.raises(BoxError, match=verdict):
            box("a")
    else:
        assert box("a") is False


def test_a_syntax_error_in_the_word_is_a_verdict():
    assert oracles.Command([sys.executable, "-S", "{file}"])("def (") is False
    with pytest.raises(BoxError, match="No module named"):
        oracles.Command([sys.executable, "-S", "-m", "no_such_module"])("a")
