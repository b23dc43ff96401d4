"""Black boxes with their true automata: the public nine, and ten more of other shapes.

Their truths come from `interegular` or from a step function, never from a learner.
"""

import json
import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import interegular

import lstar
import oracles

DIGITS = "0123456789"


@dataclass
class Box:
    name: str
    function: Callable
    alphabet: Sequence
    examples: list
    truth: lstar.Dfa


def public_boxes(shared: Path) -> list[Box]:
    boxes = []
    for name, entry in json.loads((shared / "boxes.json").read_text()).items():
        truth = lstar.Dfa(entry["alphabet"], entry["transitions"], entry["accepting"])
        boxes.append(Box(name, _function(entry), entry["alphabet"], entry["examples"], truth))
    return boxes


def _function(entry):
    if "parser" in entry:
        return oracles.parses(pkgutil.resolve_name(entry["parser"]))
    if "regex" in entry:
        return re.compile(entry["regex"]).fullmatch
    predicate = pkgutil.resolve_name(entry["predicate"])
    return lambda word: predicate(entry["join"].join(word))


def explore(alphabet, start, step, accepts):
    """The DFA of a step function. None is the dead state."""
    number, states, transitions = {start: 0}, [start], []
    for state in states:
        targets = [None if state is None else step(state, symbol) for symbol in alphabet]
        for target in targets:
            if target not in number:
                number[target] = len(states)
                states.append(target)
        transitions.append([number[target] for target in targets])
    accepting = [state is not None and bool(accepts(state)) for state in states]
    return lstar.Dfa(alphabet, transitions, accepting).minimize()


def stepped(name, alphabet, examples, start, step, accepts):
    truth = explore(alphabet, start, step, accepts)
    return Box(name, behind_table(truth), alphabet, examples, truth)


def behind_table(truth):
    """A box that gives nothing away, and rejects symbols that it does not know."""
    return lambda word: all(map(truth.alphabet.__contains__, word)) and truth.accepts(word)


def regex(name, pattern, alphabet, examples):
    machine = interegular.parse_pattern(pattern).to_fsm()
    truth = explore(
        alphabet,
        machine.initial,
        lambda state, symbol: machine.map.get(state, {}).get(machine.alphabet[symbol]),
        machine.finals.__contains__,
    )
    return Box(name, re.compile(pattern).fullmatch, alphabet, examples, truth)


def _luhn(state, digit):
    place, total = state
    value = sum(divmod(2 * int(digit), 10)) if place % 2 == 0 else int(digit)
    return (place + 1, (total + value) % 10) if place < 6 else None


def _nesting(depth, symbol):
    depth += {"(": 1, ")": -1}.get(symbol, 0)
    return depth if 0 <= depth <= 6 else None


def _password(state, symbol):
    length, kinds = state
    kind = "digit" if symbol.isdigit() else "upper" if symbol.isupper() else "lower"
    return None if symbol == " " else (min(length + 1, 8), kinds | {kind})


def own_boxes() -> list[Box]:
    return [
        stepped(
            "multiple of 13",
            DIGITS,
            ["26"],
            0,
            lambda rest, digit: (10 * rest + int(digit)) % 13,
            lambda rest: rest == 0,
        ),
        stepped("nesting to 6", "()x", ["(x(x))"], 0, _nesting, lambda depth: depth == 0),
        stepped("Luhn, 6 digits", DIGITS, ["123455"], (0, 0), _luhn, lambda s: s == (6, 0)),
        stepped(
            "password",
            "abcXYZ012 ",
            ["abXY01ca"],
            (0, frozenset()),
            _password,
            lambda state: state[0] == 8 and len(state[1]) == 3,
        ),
        regex(
            "time of day",
            r"([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]{1,6})?)?(Z|[+-](0[0-9]|1[0-4]):[03]0)?",
            DIGITS + ":.Z+-",
            ["12:30", "23:59:59.123Z", "08:00:00+05:30"],
        ),
        regex(
            "UUID",
            r"[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}",
            DIGITS + "abcdefg-",
            ["123e4567-e89b-42d3-a456-426614174000"],
        ),
        regex(
            "keywords",
            r"{0}( (and|or) {0})*".format("(true|false|null|none|yes|no|on|off)"),
            "abcdefghijklmnopqrstuvwxyz ",
            ["true and false", "null or none", "yes", "no", "on or off"],
        ),
        regex(
            "duration",
            r"P([0-9]+W|([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\.[0-9]+)?S)?)?)",
            DIGITS + "PYMWDTHS.",
            ["P1Y2M3DT4H5M6.5S", "P2W"],
        ),
        regex(
            "URL",
            r"(https?|ftp)://([a-z]+(:[a-z0-9]+)?@)?[a-z]+(\.[a-z]+)*(:[0-9]{1,5})?(/[a-z0-9]*)*(\?[a-z]+=[a-z0-9]*(&[a-z]+=[a-z0-9]*)*)?(#[a-z]*)?",
            "abcdefghijklmnopqrstuvwxyz0123456789:/@.?=&#",
            ["https://me:pw1@a.org:80/x/y?k=1&j=2#top", "ftp://host"],
        ),
        regex(
            "Roman numeral",
            r"M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})",
            "IVXLCDM",
            ["MCMXCIV", "XLII"],
        ),
    ]
