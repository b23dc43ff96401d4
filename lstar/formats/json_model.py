"""The JSON model format. docs/formats.md describes it."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from lstar.alphabet import Alphabet, brief
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.automata.limits import RELEASES, Limit, Outline
from lstar.errors import FormatError
from lstar.values import StandIns, from_plain, plain_symbols, to_plain

FORMAT = "lstar-automaton"
VERSION = 1
VERSION_WITH_LIMITS = 2  # so that a reader of version 1 does not take the core for the model
_MAX_NUMBER = 10**9

KINDS: dict[str, type[Dfa | Moore | Mealy]] = {kind.key: kind for kind in (Dfa, Moore, Mealy)}


def with_stand_ins(automaton: Automaton) -> Automaton:
    """The same machine, with numbered stand-ins if two of its outputs would be written alike."""
    if not _has_lookalikes(automaton):
        return automaton
    values = map(StandIns().storable, automaton.values)
    return automaton.from_codes(automaton.alphabet, automaton.transitions, automaton.codes, values)


def _has_lookalikes(automaton: Automaton) -> bool:
    return len({from_plain(to_plain(value)) for value in automaton.values}) < len(automaton.values)


def header(automaton: Automaton) -> dict[str, Any]:
    """The format, kind and alphabet, which our DOT files carry too."""
    if _has_lookalikes(automaton):
        raise FormatError("two different outputs would be written alike")
    outline = automaton.outline
    return {
        "format": FORMAT,
        "version": VERSION_WITH_LIMITS if outline else VERSION,
        "kind": automaton.key,
        "words": "text" if automaton.alphabet.is_text else "tuples",
        "alphabet": plain_symbols(automaton.alphabet),
    } | ({"limits": [*map(_limit_fields, outline.limits)]} if outline else {})


def _limit_fields(limit: Limit) -> dict[str, Any]:
    return asdict(limit) | {"starts": sorted(limit.starts)}


def with_limits(core: Automaton, document: dict[str, Any]) -> Automaton:
    """The model that a document describes, given the machine in its table."""
    if document["version"] == VERSION:
        return core
    if not isinstance(core, Dfa):
        raise FormatError(
            f"its format version is 2, which has limits that a {core.name} cannot have"
        )
    limits = []
    for fields in _field(document, "limits", list):
        if not isinstance(fields, dict):
            raise FormatError(f"each limit must be an object, not {brief(fields)}")
        starts, weights = _field(fields, "starts", list), _field(fields, "weights", list)
        most, at_end = _field(fields, "most", int), _field(fields, "at_end", bool)
        if not all(type(state) is int and 0 <= state < core.size for state in starts):
            raise FormatError(f'"starts" must be states from 0 to {core.size - 1}')
        in_range = (type(n) is int and RELEASES <= n <= _MAX_NUMBER for n in (*weights, most))
        if len(weights) != len(core.alphabet) or not all(in_range) or most < 0:
            raise FormatError(
                f"a limit needs a weight for each symbol, and at most {_MAX_NUMBER:,}"
            )
        limits.append(Limit(frozenset(starts), tuple(weights), most, at_end))
    return Dfa.from_outline(Outline(core, tuple(limits)))


def to_json(automaton: Automaton) -> str:
    whole = with_stand_ins(automaton)
    automaton = whole.core
    values = [to_plain(value) for value in automaton.values]
    rows = [[values[code] for code in row] for row in automaton.codes.tolist()]
    document = header(whole) | {
        "transitions": automaton.transitions.tolist(),
        _outputs_field(type(automaton)): rows if automaton.lag else [output for (output,) in rows],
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


def read_header(document: Any) -> tuple[type[Dfa | Moore | Mealy], Alphabet]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FormatError(f'it is not an lstar model, which has "format": "{FORMAT}"')
    if (version := _field(document, "version", int)) not in (VERSION, VERSION_WITH_LIMITS):
        raise FormatError(f"its format version is {version}, and this lstar reads 1 and 2")
    kind = KINDS[_choice(document, "kind", list(KINDS))]
    symbols: Any = from_plain(_field(document, "alphabet", list))
    if _choice(document, "words", ["text", "tuples"]) == "text":
        if not Alphabet(symbols).is_characters:
            raise FormatError('"words" is "text", so each symbol must be one character')
        symbols = "".join(symbols)
    return kind, Alphabet(symbols)


def _build(document: Any) -> Automaton:
    kind, alphabet = read_header(document)
    outputs: Any = from_plain(_field(document, _outputs_field(kind), list))
    if kind.lag and not all(isinstance(row, tuple) for row in outputs):
        raise FormatError('"outputs" must hold one list per state')
    return with_limits(kind(alphabet, _field(document, "transitions", list), outputs), document)


def _outputs_field(kind: type[Automaton]) -> str:
    return "accepting" if issubclass(kind, Dfa) else "outputs"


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
