"""`save` and `load`: the format follows the file's extension."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from lstar.core.alphabet import brief
from lstar.errors import FormatError, InputError, TooLargeError
from lstar.formats.dot_reader import from_dot
from lstar.formats.files import check_writable, read_bytes, read_text, write_atomically
from lstar.formats.jflap import from_jflap, to_jflap
from lstar.formats.json_model import from_json, header, to_json
from lstar.formats.plain_dot import to_plain_dot
from lstar.models.finite import Automaton
from lstar.models.kinds import KINDS
from lstar.models.protocol import Model
from lstar.render.dot import drawing_checksum, to_dot
from lstar.render.layout import draw

DOT = (".dot", ".gv")
MODELS = (".json", *DOT, ".jff")
IMAGES = (".svg", ".png", ".pdf")


def check_destination(path: Path, extensions: Sequence[str] = MODELS + IMAGES) -> None:
    """Fail now if writing would fail later because of the name or the place."""
    if path.suffix.lower() not in extensions:
        raise FormatError(f"cannot write {path}: its extension must be {', '.join(extensions)}")
    check_writable(path)


def save(
    automaton: Model,
    path: str | os.PathLike[str],
    *,
    show_dead: bool = False,
    around: Iterable[int] | None = None,
    plain: bool = False,
) -> None:
    """Write a model or a picture, atomically.

    A picture omits a DFA's dead state unless `show_dead`, and with `around` shows only the
    neighbourhood of those states. `plain` DOT is the dialect that other tools read.
    """
    if not isinstance(automaton, Model):
        raise InputError(
            f"save needs an automaton, such as result.automaton, not {brief(automaton)}"
        )
    path = Path(path)
    check_destination(path)
    suffix = path.suffix.lower()
    if around is not None and suffix not in IMAGES:
        raise InputError(f"a model file holds all states, so only {', '.join(IMAGES)} take around=")
    try:
        data = _encode(automaton.storable(), suffix, show_dead, around, plain)
    except FormatError as error:
        raise FormatError(f"cannot write {path}: {error}") from None
    write_atomically(path, data)


def _encode(
    model: Model, suffix: str, show_dead: bool, around: Iterable[int] | None, plain: bool
) -> bytes:
    if suffix in IMAGES:
        return draw(suffix[1:], model.picture(show_dead, around))
    if suffix == ".json":
        return to_json(model).encode()
    if suffix in DOT and not plain:
        fields, picture = header(model), model.picture(show_dead, exact=True)
        if not model.drawn_fields:  # the reader needs only the header, and would miss an edit
            fields["drawing"] = drawing_checksum(picture)
        return to_dot(picture, fields).encode()
    if not isinstance(model, Automaton):
        raise FormatError(f"JFLAP files and plain DOT hold finite automata, not a {model.name}")
    return to_plain_dot(model).encode() if suffix in DOT else to_jflap(model)


def load(
    path: str | os.PathLike[str],
    *,
    kind: type[Model] | None = None,
    split_labels: bool | None = None,
    start: str | None = None,
) -> Model:
    """Read a model. The options settle what another tool's file leaves ambiguous."""
    path = Path(path)
    suffix = path.suffix.lower()
    if kind not in (None, *KINDS.values()):
        *others, last = (each.__name__ for each in KINDS.values())
        raise InputError(f"kind must be lstar.{', '.join(others)} or {last}, not {brief(kind)}")
    if suffix not in MODELS:
        raise FormatError(f"cannot read {path}: its extension must be {', '.join(MODELS)}")
    content = read_bytes(path) if suffix == ".jff" else read_text(path)
    try:
        if isinstance(content, bytes):
            model: Model = from_jflap(content, split_labels)
        elif suffix in DOT:
            model = from_dot(content, kind, split_labels, start)
        else:
            model = from_json(content)
    except (FormatError, InputError) as error:
        raise FormatError(f"cannot read {path}: {error}") from None
    except TooLargeError as error:
        raise TooLargeError(f"cannot read {path}: {error}") from None
    if kind and not isinstance(model, kind):
        raise FormatError(f"{path} holds a {model.name}, not a {kind.name}")
    return model
