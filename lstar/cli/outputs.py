"""The files that a command writes when it has learned something."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from lstar.automata import Automaton
from lstar.errors import FormatError, LstarError
from lstar.formats import IMAGES, MODELS, check_destination, save


def check_outputs(
    paths: Iterable[Path] | None,
    inputs: Iterable[Path | str | None],
    extensions: Sequence[str] = MODELS + IMAGES,
) -> list[Path]:
    """Fail before the work, and never write over what is being read."""
    outputs = list(dict.fromkeys(paths or ()))
    endings = tuple(path.suffix for path in outputs)
    read = {Path(path).resolve() for path in inputs if path and str(path).endswith(endings)}
    for path in outputs:
        check_destination(path, extensions)
        if path.resolve() in read:
            raise FormatError(f"{path} cannot be both an output and an input or the cache")
    return outputs


def write_model(
    automaton: Automaton, paths: Iterable[Path], show_dead: bool
) -> tuple[list[Path], list[LstarError]]:
    """Write every output that can be written. A failed picture must not lose the model."""
    written, problems = [], []
    for path in paths:
        try:
            save(automaton, path, show_dead=show_dead)
            written.append(path)
        except LstarError as error:
            problems.append(error)
    if problems and not any(path.suffix.lower() == ".json" for path in written):
        try:
            save(automaton, spare := spare_file(".json"))
            written.append(spare)
        except LstarError:
            spare.unlink()
    return written, problems


def spare_file(suffix: str) -> Path:
    descriptor, name = tempfile.mkstemp(suffix, prefix="lstar-")
    os.close(descriptor)
    return Path(name)
