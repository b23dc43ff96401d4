"""The files that a command writes when it has learned something."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from lstar.errors import FormatError, LstarError
from lstar.formats import IMAGES, MODELS, check_destination, save
from lstar.formats.json_model import to_json
from lstar.models.finite import Automaton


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
        except Exception as error:
            problems.append(unwritten(path, error))
    if problems and not any(path.suffix.lower() == ".json" for path in written):
        written += rescue_model(automaton, problems)
    return written, problems


def unwritten(path: Path, error: Exception) -> LstarError:
    """Labelling an output runs the user's own `str`, which may raise anything."""
    if isinstance(error, LstarError):
        return error
    return FormatError(f"cannot write {path}: {type(error).__name__}: {error}")


def rescue_model(automaton: Automaton, problems: list[LstarError]) -> list[Path]:
    """Save it wherever there is room, and add the place to the last of the problems."""
    for folder in (None, Path()):
        with suppress(LstarError):
            spare = spare_file(".json", folder)
            try:
                save(automaton, spare)
            except LstarError:
                spare.unlink()
                raise
            problems[-1].args = (f"{problems[-1]}; the model is saved in {spare}",)
            return [spare]
    with suppress(LstarError):
        problems.append(FormatError(f"no file can be written; the model is {to_json(automaton)}"))
    return []


def spare_file(suffix: str, folder: Path | None = None) -> Path:
    try:
        descriptor, name = tempfile.mkstemp(suffix, "lstar-", folder)
    except OSError as error:
        raise FormatError(f"cannot write a temporary file: {error.strerror}") from None
    os.close(descriptor)
    return Path(name)
