"""What the page knows about a run, as JSON values."""

from typing import Any

import numpy as np

from lstar.core.alphabet import Integers, Word
from lstar.core.result import Cost, Result
from lstar.errors import TooLargeError
from lstar.learners.snapshot import TableSnapshot
from lstar.learning import Round
from lstar.models.finite import Automaton
from lstar.models.finite.analysis import access_words
from lstar.models.finite.view import View, neighbourhood
from lstar.render.labels import symbol_label
from lstar.render.layout import draw_many

MAX_TRANSITIONS = 250_000
MAX_ROUNDS = 5000
_MAX_PICTURES = 250
_WHOLE_STATES, _WHOLE_ARROWS = 45, 100
_CENTRES = 12
_TABLE_ROWS, _TABLE_COLUMNS = 60, 16


def page_data(rounds: list[Round], result: Result) -> dict[str, Any]:
    machines = [current.hypothesis for current in rounds] or [result.automaton.core]
    if machines[-1].transitions.size > MAX_TRANSITIONS or len(rounds) > MAX_ROUNDS:
        raise TooLargeError(
            f"a page holds at most {MAX_TRANSITIONS:,} transitions and {MAX_ROUNDS:,} rounds"
        )
    cost = result.cost or Cost(0, 0, None, 0, 0)
    rounds = rounds or [Round(0, machines[0], None, cost, None)]
    alphabet = machines[-1].alphabet
    refutations = [current.counterexample for current in rounds[1:]] + [None]
    drawn = set(np.linspace(0, len(rounds) - 1, _MAX_PICTURES).round().astype(int).tolist())
    entries, views = [], {}
    for index, (current, refutation) in enumerate(zip(rounds, refutations, strict=True)):
        machine, earlier = current.hypothesis, machines[index - 1] if index else None
        earlier_table = rounds[index - 1].table if index else None
        word = None if refutation is None else alphabet.encode(refutation)
        new = _new_states(machine, earlier) if earlier else []
        whole = View(machine)
        if index in drawn:
            views[index] = _view(whole, new, word)
        entries.append(
            {
                "states": machine.size,
                "cost": current.cost.calls + (current.cost.steps or 0),
                "kind": machine.key,
                "values": _values(machine),
                "moves": _changes(machine.transitions, earlier.transitions if earlier else None),
                "codes": _changes(machine.codes, earlier.codes if earlier else None),
                "new": new,
                "dead": sorted(whole.dead),
                "counterexample": word,
                "truth": None if word is None else _truth(machines[index + 1], word),
                "table": current.table and _table(current.table, earlier_table),
            }
        )
    pictures = draw_many([view.picture() for view in views.values()])
    for (index, view), picture in zip(views.items(), pictures, strict=True):
        entries[index] |= {"picture": picture, "partial": view.only is not None}
    return {
        "summary": result.summary(),
        "passed": result.passed,
        "unit": "queries" if cost.steps is None else "resets and inputs",
        "total": cost.calls + (cost.steps or 0),
        "characters": alphabet.is_characters,
        "typed": [str(symbol) for symbol in alphabet],
        "shown": [symbol_label(symbol) for symbol in alphabet],
        "rounds": entries,
    }


def _values(machine: Automaton) -> list[str]:
    return [machine.answer_text((value,) if machine.lag else value) for value in machine.values]


def _truth(refined: Automaton, word: Word) -> str:
    """The next hypothesis is right about the counterexample, so nothing needs to be asked."""
    return refined.answer_text(refined.trace(word) if refined.lag else refined.predict(word))


def _changes(table: Integers, earlier: Integers | None) -> list[Any]:
    """The length, the gaps between changed places, and their values. Most places stay the same."""
    flat, before = table.ravel(), np.zeros(table.size, table.dtype)
    if earlier is not None:
        before[: earlier.size] = earlier.ravel()[: table.size]
    places = np.flatnonzero(flat != before)
    return [table.size, np.diff(places, prepend=0).tolist(), flat[places].tolist()]


def _new_states(machine: Automaton, earlier: Automaton) -> list[int]:
    """Those that no access word of the earlier hypothesis reaches."""
    old = {machine.walk(word) for word in access_words(earlier).values()}
    return [state for state in range(machine.size) if state not in old]


def _view(whole: View, new: list[int], word: Word | None) -> View:
    machine = whole.automaton
    if machine.size <= _WHOLE_STATES and len(whole.arrows) <= _WHOLE_ARROWS:
        return whole
    wanted = dict.fromkeys([*new[: _CENTRES // 2], *machine.path(word or ())])
    centres = [state for state in wanted if state not in whole.hidden][:_CENTRES]
    return View(machine, only=neighbourhood(machine, centres, show_dead=False))


def _table(table: TableSnapshot, earlier: TableSnapshot | None) -> dict[str, Any]:
    """At most a screenful: the rows that broke something in this round always, then the first."""
    marks = table.breaches_since(earlier)
    height, width = table.shape
    rows = sorted(
        list(dict.fromkeys([*marks, *table.row_order(_TABLE_ROWS)]))[:_TABLE_ROWS], key=table.rank
    )
    half = _TABLE_COLUMNS // 2
    columns = sorted({*range(min(width, half)), *range(max(0, width - half), width)})
    head, *body = table.grid(rows, columns)
    return {
        "head": head,
        "newColumns": [earlier is not None and column >= earlier.shape[1] for column in columns],
        "rows": [
            {"cells": cells, "inS": table.rank(row)[0] == 0, "broke": marks.get(row)}
            for row, cells in zip(rows, body, strict=True)
        ],
        "shape": [height, width],
    }
