"""The JSON model format. docs/formats.md describes it."""

import json
from typing import Any

from lstar.core.alphabet import Alphabet, brief
from lstar.core.values import from_plain, plain_symbols
from lstar.errors import FormatError
from lstar.models.kinds import KINDS
from lstar.models.protocol import Model, required

FORMAT = "lstar-automaton"


def to_document(model: Model) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": 1,
        "kind": model.key,
        "words": "text" if model.alphabet.is_text else "tuples",
        "alphabet": plain_symbols(model.alphabet),
    } | model.to_data()


def header(model: Model) -> dict[str, Any]:
    """The part of the document that our DOT files carry as it is."""
    return {
        key: value for key, value in to_document(model).items() if key not in model.drawn_fields
    }


def to_json(model: Model) -> str:
    fields = to_document(model.storable()).items()
    return "{\n" + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in fields) + "\n}\n"


def from_json(text: str) -> Model:
    try:
        document = _parse(text)
        kind, alphabet = read_header(document)
        return kind.from_data(alphabet, document)
    except RecursionError:
        raise FormatError("it is nested too deeply") from None


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise FormatError(f"it is not valid JSON: {error}") from None


def read_header(document: Any) -> tuple[type[Model], Alphabet]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FormatError(f'it is not an lstar model, which has "format": "{FORMAT}"')
    kind = KINDS[_choice(document, "kind", list(KINDS))]
    if (version := required(document, "version", int)) not in kind.versions:
        known = " and ".join(map(str, kind.versions))
        raise FormatError(
            f"its format version is {version}, and for a {kind.name} this lstar reads {known}"
        )
    symbols: Any = from_plain(required(document, "alphabet", list))
    if _choice(document, "words", ["text", "tuples"]) == "text":
        if not Alphabet(symbols).is_characters:
            raise FormatError('"words" is "text", so each symbol must be one character')
        symbols = "".join(symbols)
    return kind, Alphabet(symbols)


def _choice(document: dict[str, Any], name: str, options: list[str]) -> str:
    value: str = required(document, name, str)
    if value not in options:
        raise FormatError(f'"{name}" must be {" or ".join(options)}, not {brief(value)}')
    return value
