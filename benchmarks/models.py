"""The published Mealy machines of real systems."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

import lstar


@dataclass
class Model:
    name: str
    path: Path
    suite: str
    complete: bool
    peer_cost: int | None
    held_out: bool
    """Every third model of a suite, in the order of the index, was kept out of tuning."""

    @cached_property
    def machine(self):
        return _read_fsmlib(self.path) if self.path.suffix == ".fsm" else lstar.load(self.path)


def published_models(shared: Path) -> list[Model]:
    models = []
    with (shared / "models" / "index.tsv").open(newline="") as index:
        for row in csv.DictReader(index, delimiter="\t"):
            position = sum(model.suite == row["suite"] for model in models)
            models.append(
                Model(
                    name=row["file"].rpartition(".")[0],
                    path=shared / "models" / row["file"],
                    suite=row["suite"],
                    complete=row["complete"] == "yes",
                    peer_cost=int(row["peer_cost"]) if row["peer_cost"] else None,
                    held_out=position % 3 == 2,
                )
            )
    return models


def _read_fsmlib(path):
    lines = path.read_text().splitlines()
    states, inputs, _ = map(int, lines[1].split())
    rows = np.loadtxt(lines[3 : 3 + 2 * states], dtype=int)[:, 1:]
    return lstar.Mealy(range(inputs), rows[states:], rows[:states].tolist())


class Simulation:
    """A Mealy machine as a system, which counts what reaches it."""

    def __init__(self, machine):
        self._index = {symbol: index for index, symbol in enumerate(machine.alphabet)}
        self._successors, self._outputs = machine.successors, machine.outputs.tolist()
        self.cost = 0

    def reset(self):
        self.cost += 1
        self._state = 0

    def step(self, symbol):
        self.cost += 1
        state, index = self._state, self._index[symbol]
        self._state = self._successors[state][index]
        return self._outputs[state][index]
