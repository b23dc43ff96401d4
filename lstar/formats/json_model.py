"""The JSON model format. docs/formats.md describes it."""

from __future__ import annotations

import json
from typing import Any

from lstar.alphabet import Alphabet, brief
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.errors import FormatError
from lstar.formats.values import from_plain, to_plain

FORMAT = "lstar-automaton"
VERSION = 1

_KINDS: dict[str, tuple[type[Dfa | Moore | Mealy], str]] = {
    "dfa": (Dfa, "accepting"),
    "moore": (Moore, "outputs"),
    "mealy": (Mealy, "outputs"),
}


def to_json(automaton: Automaton) -> str:
    kind, field = next((k, f) for k, (cls, f) in _KINDS.items() if isinstance(automaton, cls))
    values = [to_plain(value) for value in automaton.values]
    rows = [[values[code] for code in row] for row in automaton.codes.tolist()]
    document = {
        "format": FORMAT,
        "version": VERSION,
        "kind": kind,
        "words": "text" if automaton.alphabet.is_text else "tuples",
        "alphabet": [to_plain(symbol) for symbol in automaton.alphabet],
        "transitions": automaton.transitions.tolist(),
        field: rows if automaton.lag else [output for (output,) in rows],
    }
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def from_json(text: str) -> Automaton:
    try:
        return _build(_parse(text))
    except RecursionError:
        raise FormatError("it is nested too deeply") from None


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise FormatError(f"it is not valid JSON: {error}") from None


def _build(document: Any) -> Automaton:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FormatError(f'it is not an lstar model, which has "format": "{FORMAT}"')
    if (version := _field(document, "version", int)) != VERSION:
        raise FormatError(f"its format version is {version}, and this lstar reads {VERSION}")
    cls, field = _KINDS[_choice(document, "kind", list(_KINDS))]
    symbols: Any = from_plain(_field(document, "alphabet", list))
    if _choice(document, "words", ["text", "tuples"]) == "text":
        if not all(isinstance(symbol, str) and len(symbol) == 1 for symbol in symbols):
            raise FormatError('"words" is "text", so each symbol must be one character')
        symbols = "".join(symbols)
    outputs: Any = from_plain(_field(document, field, list))
    if cls.lag and not all(isinstance(row, tuple) for row in outputs):
        raise FormatError('"outputs" must hold one list per state')
    return cls(Alphabet(symbols), _field(document, "transitions", list), outputs)


def _field(document: dict[str, Any], name: str, expected: type) -> Any:
    if name not in document:
        raise FormatError(f'"{name}" is missing')
    if type(document[name]) is not expected:
        raise FormatError(f'"{name}" must be {expected.__name__}, not {brief(document[name])}')
    return document[name]


def _choice(document: dict[str, Any], name: str, options: list[str]) -> str:
    value: str = _field(document, name, str)
    if value not in options:
        raise FormatError(f'"{name}" must be {" or ".join(options)}, not {brief(value)}')
    return value
