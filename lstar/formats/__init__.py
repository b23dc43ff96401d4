"""`save` and `load`: the format follows the file's extension."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lstar.alphabet import brief
from lstar.automata import Automaton
from lstar.errors import FormatError, InputError
from lstar.formats.files import check_writable, read_text, write_atomically
from lstar.formats.json_model import from_json, to_json
from lstar.render.dot import to_dot
from lstar.render.layout import draw

_WRITERS: dict[str, Callable[[Automaton, bool], bytes]] = {
    ".json": lambda automaton, _: to_json(automaton).encode(),
    ".dot": lambda automaton, show_dead: to_dot(automaton, show_dead).encode(),
    ".gv": lambda automaton, show_dead: to_dot(automaton, show_dead).encode(),
    ".svg": partial(draw, "svg"),
    ".png": partial(draw, "png"),
    ".pdf": partial(draw, "pdf"),
}
_READERS: dict[str, Callable[[str], Automaton]] = {".json": from_json}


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


def load(path: str | os.PathLike[str]) -> Automaton:
    path = Path(path)
    if path.suffix.lower() not in _READERS:
        raise FormatError(f"cannot read {path}: its extension must be {', '.join(_READERS)}")
    text = read_text(path)
    try:
        return _READERS[path.suffix.lower()](text)
    except (FormatError, InputError) as error:
        raise FormatError(f"cannot read {path}: {error}") from None
