"""`save` and `load`: the format follows the file's extension."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from lstar.alphabet import brief
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.errors import FormatError, InputError, TooLargeError
from lstar.formats.dot_reader import from_dot
from lstar.formats.files import check_writable, read_bytes, read_text, write_atomically
from lstar.formats.jflap import from_jflap, to_jflap
from lstar.formats.json_model import from_json, header, to_json, with_stand_ins
from lstar.formats.plain_dot import to_plain_dot
from lstar.render.dot import to_dot
from lstar.render.layout import draw
from lstar.render.view import View, neighbourhood

DOT = (".dot", ".gv")
MODELS = (".json", *DOT, ".jff")
IMAGES = (".svg", ".png", ".pdf")


def check_destination(path: Path, extensions: Sequence[str] = MODELS + IMAGES) -> None:
    """Fail now if writing would fail later because of the name or the place."""
    if path.suffix.lower() not in extensions:
        raise FormatError(f"cannot write {path}: its extension must be {', '.join(extensions)}")
    check_writable(path)


def save(
    automaton: Automaton,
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
    if not isinstance(automaton, Automaton):
        raise InputError(
            f"save needs an automaton, such as result.automaton, not {brief(automaton)}"
        )
    path = Path(path)
    check_destination(path)
    suffix = path.suffix.lower()
    if around is not None and suffix not in IMAGES:
        raise InputError(
            f"a model file holds all states, so only {', '.join(IMAGES)} take `around`"
        )
    states = None if around is None else neighbourhood(automaton.core, around, show_dead)
    try:
        data = _encode(with_stand_ins(automaton), show_dead, states, suffix, plain)
    except FormatError as error:
        raise FormatError(f"cannot write {path}: {error}") from None
    write_atomically(path, data)


def _encode(
    automaton: Automaton, show_dead: bool, states: list[int] | None, suffix: str, plain: bool
) -> bytes:
    view = View.of(automaton, show_dead, states)
    if suffix in IMAGES:
        return draw(suffix[1:], view)
    if suffix in DOT:
        return (to_plain_dot(automaton) if plain else to_dot(view, header(automaton))).encode()
    return to_jflap(automaton) if suffix == ".jff" else to_json(automaton).encode()


def load(
    path: str | os.PathLike[str],
    *,
    kind: type[Automaton] | None = None,
    split_labels: bool | None = None,
    start: str | None = None,
) -> Automaton:
    """Read a model. The options settle what another tool's file leaves ambiguous."""
    path = Path(path)
    suffix = path.suffix.lower()
    if kind not in (None, Dfa, Moore, Mealy):
        raise InputError(f"kind must be lstar.Dfa, Moore or Mealy, not {brief(kind)}")
    if suffix not in MODELS:
        raise FormatError(f"cannot read {path}: its extension must be {', '.join(MODELS)}")
    content = read_bytes(path) if suffix == ".jff" else read_text(path)
    try:
        if isinstance(content, bytes):
            automaton = from_jflap(content, split_labels)
        elif suffix in DOT:
            automaton = from_dot(content, kind, split_labels, start)
        else:
            automaton = from_json(content)
    except (FormatError, InputError) as error:
        raise FormatError(f"cannot read {path}: {error}") from None
    except TooLargeError as error:
        raise TooLargeError(f"cannot read {path}: {error}") from None
    if kind and not isinstance(automaton, kind):
        raise FormatError(f"{path} holds a {automaton.name}, not a {kind.name}")
    return automaton
