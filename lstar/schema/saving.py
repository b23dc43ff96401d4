"""Write a schema in the format that a file's name asks for, or draw its content models."""

import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from lstar import formats
from lstar.core.alphabet import brief
from lstar.errors import FormatError, InputError, TooLargeError
from lstar.formats.files import read_bytes, write_atomically
from lstar.models.finite import Dfa
from lstar.schema.content import EMPTY
from lstar.schema.dtd import to_dtd
from lstar.schema.model import Schema
from lstar.schema.names import local_part
from lstar.schema.rng import to_rng
from lstar.schema.xsd import to_xsd

EXTENSIONS = (".xsd", ".dtd", ".rng")


class Written(NamedTuple):
    files: list[Path]
    notes: list[str]
    """Where the files say less than the schema."""


def save(schema: Schema, path: str | os.PathLike[str]) -> Written:
    """An XSD with several namespaces also takes NAME.1.xsd and so on, beside it."""
    if not isinstance(schema, Schema):
        raise InputError(f"save needs a schema, not {brief(schema)}")
    formats.check_destination(path := Path(path), EXTENSIONS)
    notes = [f"{label}: {kind.widened}" for label, kind in schema.types.items() if kind.widened]
    if path.suffix.lower() == ".xsd":
        files, more = to_xsd(schema, path.stem, path.suffix)
        notes += more
    elif path.suffix.lower() == ".rng":
        data, more = to_rng(schema)
        files, notes = {path.name: data}, notes + more
    else:
        data, notes = to_dtd(schema)
        files = {path.name: data}
    paths = [path.with_name(name) for name in files]
    for side in paths[:-1]:
        # The user did not name this file, so only an earlier part of the same schema may go.
        if side.exists() and f'schemaLocation="{quote(path.name)}"'.encode() not in read_bytes(
            side
        ):
            raise FormatError(f"cannot write {path}: it needs the name {side}, which is taken")
    for each in paths:
        write_atomically(each, files[each.name])
    return Written(paths[::-1], notes)


def make_folder(folder: str | os.PathLike[str]) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FormatError(f"cannot write to the folder {folder}: {error.strerror}") from None


def draw(schema: Schema, folder: str | os.PathLike[str], suffix: str = ".svg") -> Written:
    """One picture for each type that has children, named by its label."""
    make_folder(folder)
    written = Written([], [])
    for label, kind in schema.types.items():
        if kind.content == EMPTY:
            continue
        try:
            dfa = kind.content.automaton()
            if len(short := [*map(local_part, dfa.alphabet)]) == len(set(short)):
                dfa = Dfa(short, dfa.transitions, dfa.accepting)
            formats.save(dfa, path := Path(folder, label + suffix))
            written.files.append(path)
        except TooLargeError:
            written.notes.append(f"{label}: its automaton is too large to draw")
    return written
