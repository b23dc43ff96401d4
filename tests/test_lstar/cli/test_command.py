import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from machines import INT, random_machine, same

import lstar
from lstar.cli.options.learners import Learn
from lstar.cli.words import parse_alphabet, read_words
from lstar.core.alphabet import Alphabet
from lstar.errors import InputError
from lstar.formats.json_model import from_json
from lstar.formats.tables import parse_tokens

ALPHABET = ["--alphabet", "0-9+_ x-"]
BOX = """
import os, signal, time

def valid(word):
    with open("asked", "a") as log:
        print(repr(word), file=log)
    valid.calls += 1
    if valid.calls == 900 and os.path.exists("fault"):
        fault = open("fault").read()
        os.remove("fault")
        if fault == "raise":
            raise RuntimeError("two\\nlines")
        os.kill(os.getpid(), getattr(signal, fault))
        time.sleep(60)
    print("chatter")
    int(word)

valid.calls = 0

class Refused(Exception):
    pass

def picky(word):
    if "b" in word:
        raise Refused

def size(word):
    return min(len(word), 2)

def deaf(word):
    if len(word) > 3:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        time.sleep(100)
    return word == "a"

class Unprintable(int):
    def __str__(self):
        raise RuntimeError("no text")

def unprintable(word):
    return Unprintable(2 + len(word) % 2)

class NoReset:
    def step(self, symbol):
        return symbol
"""
LOUD = """
import atexit, ctypes, os, sys, threading, time

def shout():
    print("python")
    print("original", file=sys.__stdout__)
    os.write(1, b"descriptor")
    ctypes.CDLL(None).puts(b"C")
    os.system("echo child")

def chatter():
    while True:
        print("thread")
        time.sleep(0.001)

def valid(word):
    if word == "a":
        shout()
    return word == "a"

shout()
atexit.register(shout)
threading.Thread(target=chatter, daemon=True).start()
"""


@pytest.fixture(autouse=True)
def box(tmp_path):
    (tmp_path / "mybox.py").write_text(BOX)


@pytest.mark.parametrize("teacher", ["search", "pac"])
def test_learning_int(command, tmp_path, teacher):
    done = command(
        "learn", "--parser", "builtins:int", *ALPHABET, "--teacher", teacher,
        "-o", "int.svg", "-o", "int.json",
    )  # fmt: skip
    assert (done.returncode, done.stderr) == (0, "")
    assert same(lstar.load(tmp_path / "int.json"), INT)
    assert "<svg" in (tmp_path / "int.svg").read_text()
    assert all(part in done.stdout for part in ["5 states", "calls", "99% confidence"])


def test_json_report_is_not_disturbed_by_the_box(command, tmp_path):
    done = command("learn", "--parser", "mybox:valid", *ALPHABET, "--json", "--epsilon", 0.02)
    report = json.loads(done.stdout)
    assert (report["stop"], report["states"]) == ("passed", 5)
    assert report["guarantee"]["epsilon"] == 0.02
    assert report["cost"]["calls"] == len((tmp_path / "asked").read_text().splitlines())


@pytest.mark.parametrize(
    ("arguments", "kind", "states"),
    [
        (["--regex", "(ab)+", "--example", "ab"], "dfa", 4),
        (["--regex", "GO( GO)*", "--symbols", "GO,STOP", "--join", " "], "dfa", 3),
        (["--predicate", "mybox:size", "--symbols", "a b", "--example", "a b"], "dfa", 2),
        (["--function", "mybox.py:size", "--alphabet", "ab"], "moore", 3),
        (["--parser", "mybox:picky", "--rejects", "Refused", "--alphabet", "ab"], "dfa", 2),
        (
            ["--command", "grep -q ab", "--alphabet", "ab", "--effort", 0.01, "--epsilon", 0.2],
            "dfa",
            3,
        ),
    ],
)
def test_kinds_of_box(command_here, arguments, kind, states):
    report = json.loads(command_here("learn", *arguments, "--json").stdout)
    assert (report["stop"], report["kind"], report["states"]) == ("passed", kind, states)


def test_each_round_of_a_model(command_here, tmp_path):
    target = random_machine(lstar.Mealy, 20, 2, 0, rarity=0.7)
    lstar.save(target, tmp_path / "m.json")
    arguments = ["learn", "--model", "m.json", "--each-round", "r", "-o", "out.json", "--json"]
    report = json.loads(command_here(*arguments, "--learner", "angluin").stdout)
    files = sorted((tmp_path / "r").iterdir())
    assert len(files) == report["cost"]["rounds"] > 1
    assert same(lstar.load(files[-1]), target)
    assert "already holds rounds" in command_here(*arguments).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--epsilon", "1"], "epsilon must be"),
        (["--delta", "many"], "--delta"),
        (["--alphabet", ""], "alphabet is empty"),
        (["--alphabet", "01", "--example", "2"], "not in the alphabet"),
        (["--examples", "absent.txt"], "absent.txt"),
        (["-o", "absent/m.svg"], "cannot write absent/m.svg"),
        (["-o", "m.docx"], "extension"),
        (["--each-round", "mybox.py"], "cannot write"),
        (["--cache", "absent/c.db"], "absent/c.db"),
        (["--learner", "best"], "unknown learner"),
        (["--regex", "a"], "exactly one"),
        (["--newline"], "does not go with --parser"),
        (["--rejects", "NoSuchError"], "no such exception"),
        (["--parser", "mybox:absent"], "cannot load"),
    ],
)
def test_bad_input_is_one_line_before_any_query(command_here, tmp_path, arguments, cause):
    done = command_here("learn", "--parser", "mybox:valid", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "asked").exists()


def test_a_limit_has_its_own_status_and_writes_the_model(command_here, tmp_path):
    done = command_here("learn", "--parser", "builtins:int", "--max-queries", 400, "-o", "m.json")
    assert done.returncode == 3
    assert "Guarantee: none" in done.stdout
    assert lstar.load(tmp_path / "m.json").accepts("1")


def test_no_accepted_word_writes_no_model(command_here, tmp_path):
    done = command_here("learn", "--regex", "open sesame", "--no-hints", "-o", "m.json")
    assert done.returncode == 4
    assert "give an example" in done.stdout
    assert not (tmp_path / "m.json").exists()


def test_a_model_too_large_to_draw_is_not_lost(command_here, tmp_path):
    lstar.save(target := random_machine(lstar.Dfa, 900, 3, 0), tmp_path / "m.json")
    done = command_here("learn", "--model", "m.json", "-o", "m.svg", "--json")
    assert done.returncode == 2
    assert "too many to draw" in done.stderr
    assert same(lstar.load(json.loads(done.stdout)["files"][0]), target)


@pytest.mark.parametrize(("fault", "status"), [("raise", 5), ("SIGINT", 130), ("SIGTERM", 130)])
def test_a_broken_run_keeps_its_work_and_the_old_model(command, tmp_path, fault, status):
    (tmp_path / "fault").write_text(fault)
    (tmp_path / "m.json").write_text("an earlier model")
    arguments = ["learn", "--parser", "mybox:valid", *ALPHABET, "-o", "m.json", "--json"]
    done = command(*arguments)
    assert done.returncode == status
    assert "Traceback" not in done.stderr
    assert (tmp_path / "m.json").read_text() == "an earlier model"
    assert lstar.load(tmp_path / "m.partial.json").size > 1
    first = json.loads(done.stdout)
    second = json.loads(command(*arguments, "--cache", first["cache"]).stdout)
    asked = (tmp_path / "asked").read_text().splitlines()
    assert len(asked) - len(set(asked)) <= 1 + first["cost"]["checks"] + second["cost"]["checks"]


def test_resuming_after_kill_9(command, tmp_path):
    (tmp_path / "fault").write_text("SIGKILL")
    arguments = ["learn", "--parser", "mybox:valid", *ALPHABET, "--json"]
    assert command(*arguments, "--cache", "c.db").returncode == -signal.SIGKILL
    resumed = json.loads(command(*arguments, "--cache", "c.db").stdout)["cost"]
    whole = json.loads(command(*arguments).stdout)["cost"]
    saved = (whole["calls"] - whole["checks"]) - (resumed["calls"] - resumed["checks"])
    assert 899 - whole["rounds"] <= saved <= 899

    (tmp_path / "mybox.py").write_text(BOX + "# edited\n")
    assert "changed" in command(*arguments, "--cache", "c.db").stderr
    assert command(*arguments, "--cache", "c.db", "--trust-cache").returncode == 0


def test_nothing_but_the_report_reaches_standard_output(command, tmp_path):
    (tmp_path / "loud.py").write_text(LOUD)
    done = command("learn", "--predicate", "loud:valid", "--alphabet", "ab", "--json")
    assert json.loads(done.stdout)["states"] == 3
    assert all(word in done.stderr for word in ["python", "original", "descriptor", "C", "child"])


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["sample", "--regex", "a*", "-n", 5000],
        ["learn", "--regex", "a", "-o", "m.json"],
    ],
    ids=lambda arguments: arguments[0],
)
@pytest.mark.parametrize("full", [False, True])
def test_output_that_cannot_be_written_is_one_line(command, tmp_path, arguments, full):
    if full and not Path("/dev/full").exists():
        pytest.skip("no /dev/full")
    reader, writer = os.pipe()
    os.close(reader)
    with (
        os.fdopen(writer, "w") as pipe,
        Path("/dev/full" if full else os.devnull).open("w") as device,
    ):
        done = command(*arguments, stdout=device if full else pipe)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot write to standard output" in done.stderr
    assert (tmp_path / "m.json").exists() == ("m.json" in arguments)


def test_an_output_that_cannot_be_labelled_does_not_cost_the_model(command_here):
    arguments = ["--function", "mybox:unprintable", "--alphabet", "a", "-o", "m.dot", "--json"]
    done = command_here("learn", *arguments)
    [spare] = json.loads(done.stdout)["files"]
    assert done.returncode == 2
    assert done.stderr.endswith(f"no text; the model is saved in {spare}\n")
    assert lstar.load(spare).run("aa") == (2, 3, 2)


def test_a_model_with_nowhere_to_go_is_printed(command_here, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    done = command_here("learn", "--parser", "builtins:int", *ALPHABET, "-o", "m.json")
    assert done.returncode == 2
    assert same(from_json(done.stderr.partition("the model is ")[2]), INT)
    assert not list(tmp_path.glob("*.json"))


@pytest.mark.parametrize(("limit", "status"), [("--timeout", 5), ("--max-seconds", 3)])
def test_limits_hold_for_a_call_that_nothing_interrupts(command, tmp_path, limit, status):
    arguments = ["--predicate", "mybox:deaf", "--alphabet", "ab", "-o", "m.json", "--json"]
    done = command("learn", *arguments, limit, 0.4)
    assert done.returncode == status
    report = json.loads(done.stdout)
    assert report["cost"]["seconds"] < 10
    assert lstar.load(tmp_path / "m.json").size == report["states"]


def test_a_class_without_reset_is_bad_input(command_here):
    done = command_here("learn", "--system", "mybox:NoReset", "--symbols", "a,b")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "lstar: NoReset is not a system: it has no method reset()\n"


def test_both_pieces_of_advice_go_together(command_here):
    arguments = ["learn", "--parser", "mybox:picky", "--alphabet", "ab", "--json"]
    first = command_here(*arguments)
    advice = [*first.stderr.split()[-2:], "--cache", json.loads(first.stdout)["cache"]]
    assert json.loads(command_here(*arguments, *advice).stdout)["stop"] == "passed"


def test_progress_shows_on_a_terminal(command, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    with command("learn", "--parser", "builtins:int", "--json", wait=False, stderr=terminal) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert json.loads(run.stdout.read())["states"] == 5
    assert b"Round" in shown


def test_help_imports_nothing_heavy():
    argv = [sys.executable, "-X", "importtime", "-m", "lstar", "learn", "--help"]
    done = subprocess.run(argv, capture_output=True, text=True, check=True)
    assert "--parser" in done.stdout
    assert not any(name in done.stderr for name in ["numpy", "graphviz", "networkx", "rich."])


def test_help_starts_with_five_options_and_lists_each_once(command_here, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = command_here("learn", "--help").stdout
    panels = [re.findall(r"(?m)(?:^  (?:-., )?| / )(--[a-z-]+)", p) for p in text.split("\n\n")]
    panels = [flags for flags in panels if flags]
    assert panels[0] == ["--parser", "--command", "--alphabet", "--example", "--output"]
    listed = [flag for flags in panels for flag in flags]
    assert sorted(listed) == sorted(Learn.flags() - {"-o"} | {"--help"})
    assert max(map(len, panels)) <= 12
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("text", "alphabet"),
    [
        ("0-3+_ x-", "0123+_ x-"),
        ("-a-cA-Ba", "-abcAB"),
        (r"a\-c\n\\\x41", "a-c\n\\A"),
        (r"\x20-\x22α-γ", ' !"αβγ'),  # noqa: RUF001
        (" -~", "".join(map(chr, range(32, 127)))),
    ],
)
def test_alphabets(text, alphabet):
    assert parse_alphabet(text) == alphabet


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("+-_", "ambiguous"),
        ("z-a", "backwards"),
        (r"\d", "escape"),
        (r"\x00-\U0010ffff", "more than"),
    ],
)
def test_bad_alphabets(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_alphabet(text)


def test_tokens():
    assert parse_tokens('GET /, ",",END') == ("GET /", ",", "END")
    assert parse_tokens("a  b") == ("a", "b")


def test_example_files_as_people_save_them(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(b"\xef\xbb\xbf007\r\n\r\n 1\r\n\t\r\n")
    assert read_words(path, Alphabet("017 ")) == ["007", " 1"]
    with pytest.raises(InputError, match="line 3: the example ' 1' has ' '"):
        read_words(path, Alphabet("017"))


def test_an_unexpected_exception_suggests_its_option(command_here):
    done = command_here("learn", "--parser", "socket:inet_aton", "--alphabet", "01.")
    assert (done.returncode, done.stderr.endswith("add --rejects OSError\n")) == (5, True)


def test_the_default_alphabet_suits_the_outputs(command_here, tmp_path):
    assert command_here("learn", "--regex", r"\d\s?", "-o", "m.json").returncode == 0
    assert lstar.load(tmp_path / "m.json").accepts("٣\n")
    assert len(command_here("sample", "m.json", "--count", 50).stdout.split("\n")) == 51
    assert command_here("learn", "--regex", r"\d\s?", "-o", "m.jff").returncode == 0
    assert lstar.load(tmp_path / "m.jff").accepts("3 ")


def test_a_program_that_does_not_compile_is_a_crash(command_here, tmp_path):
    (tmp_path / "broken.py").write_text("def (")
    done = command_here("learn", "--command", f"{sys.executable} -S broken.py")
    assert done.returncode == 5
    assert "SyntaxError" in done.stderr
    assert "add --reject-status 1" in done.stderr
