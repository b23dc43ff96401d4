"""Files that release 0.2.0 wrote, in fixtures/0.2.0. They are never written again."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import lstar

FOLDER = Path(__file__).parent / "fixtures" / "0.2.0"
MODELS = {
    "dfa": lstar.Dfa('a "', [[1, 0, 0], [1, 0, 1]], [False, True]),
    "moore": lstar.Moore([0, "0", (1, b"\xff")], [[1, 0, 0], [0, 1, 1]], [None, ("λ", 1.5)]),
    "mealy": lstar.Mealy(
        ["GET /", "a,b"], [[1, 0], [0, 1]], [["301 / moved", float("inf")], [frozenset([2]), True]]
    ),
}
RUNS = {
    "function": ["--parser", "released_boxes:parse", "--alphabet", "ab"],
    "system": ["--system", "released_boxes:Turnstile", "--symbols", "coin,push", "--effort", 0.1],
}


@pytest.mark.parametrize("suffix", [".json", ".dot"])
@pytest.mark.parametrize("name", MODELS)
def test_models_open_whole(name, suffix):
    loaded, expected = lstar.load(FOLDER / (name + suffix)), MODELS[name]
    assert loaded == expected
    assert repr((loaded.alphabet, loaded.values)) == repr((expected.alphabet, expected.values))


@pytest.mark.parametrize(
    ("name", "more", "states"),
    [("function", [], 3), ("function", ["--rejects", "KeyError"], 3), ("system", [], 2)],
)
def test_caches_resume(command_here, tmp_path, name, more, states):
    def learn(*options):
        done = command_here("learn", *RUNS[name], *more, "--json", *options)
        sys.modules.pop("released_boxes", None)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    def rows():
        with closing(sqlite3.connect(cache)) as db:
            return set(db.execute("SELECT * FROM answers"))

    shutil.copy(FOLDER / "released_boxes.py", tmp_path)
    cache = shutil.copy(FOLDER / f"{name}.sqlite", tmp_path)
    stored = rows()
    whole, resumed = learn(), learn("--cache", cache)
    assert resumed["states"] == states
    assert stored < rows()
    asked = [run["cost"]["calls"] - run["cost"]["checks"] for run in (whole, resumed)]
    assert asked[1] < asked[0] - len(stored) / 2
