"""Read the models that commands name."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace

from lstar.automata import Automaton
from lstar.formats import load
from lstar.formats.json_model import KINDS


def load_model(path: Path, options: SimpleNamespace) -> Automaton:
    return load(path, kind=KINDS.get(options.kind), split_labels=options.split_labels)
