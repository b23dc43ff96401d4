"""`save` and `load`: the format follows the file's extension."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lstar.alphabet import brief
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.errors import FormatError, InputError, TooLargeError
from lstar.formats.dot_reader import from_dot
from lstar.formats.files import check_writable, read_text, write_atomically
from lstar.formats.json_model import from_json, header, to_json
from lstar.render.dot import to_dot
from lstar.render.layout import draw

_WRITERS: dict[str, Callable[[Automaton, bool], bytes]] = {
    ".json": lambda automaton, _: to_json(automaton).encode(),
    ".dot": lambda automaton, show_dead: to_dot(automaton, show_dead, header(automaton)).encode(),
    ".gv": lambda automaton, show_dead: to_dot(automaton, show_dead, header(automaton)).encode(),
    ".svg": partial(draw, "svg"),
    ".png": partial(draw, "png"),
    ".pdf": partial(draw, "pdf"),
}


def check_destination(path: str | os.PathLike[str]) -> None:
    """Fail now if `save` would fail later because of the name or the place."""
    path = Path(path)
    if path.suffix.lower() not in _WRITERS:
        raise FormatError(f"cannot write {path}: its extension must be {', '.join(_WRITERS)}")
    check_writable(path)


def save(automaton: Automaton, path: str | os.PathLike[str], *, show_dead: bool = False) -> None:
    """Write a model or a picture, atomically. Pictures omit a DFA's dead state by default."""
    if not isinstance(automaton, Automaton):
        raise InputError(
            f"save needs an automaton, such as result.automaton, not {brief(automaton)}"
        )
    path = Path(path)
    check_destination(path)
    write_atomically(path, _WRITERS[path.suffix.lower()](automaton, show_dead))


def load(
    path: str | os.PathLike[str],
    *,
    kind: type[Automaton] | None = None,
    split_labels: bool | None = None,
) -> Automaton:
    """Read a model. The options settle what another tool's DOT file leaves ambiguous."""
    path = Path(path)
    dot = partial(from_dot, kind=kind, split_labels=split_labels)
    readers: dict[str, Callable[[str], Automaton]] = {".json": from_json, ".dot": dot, ".gv": dot}
    if kind not in (None, Dfa, Moore, Mealy):
        raise InputError(f"kind must be lstar.Dfa, Moore or Mealy, not {brief(kind)}")
    if path.suffix.lower() not in readers:
        raise FormatError(f"cannot read {path}: its extension must be {', '.join(readers)}")
    text = read_text(path)
    try:
        automaton = readers[path.suffix.lower()](text)
    except (FormatError, InputError) as error:
        raise FormatError(f"cannot read {path}: {error}") from None
    except TooLargeError as error:
        raise TooLargeError(f"cannot read {path}: {error}") from None
    if kind and not isinstance(automaton, kind):
        raise FormatError(f"{path} holds a {automaton.name}, not a {kind.name}")
    return automaton
