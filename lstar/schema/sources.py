"""Find the documents, and open them."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from lstar.core.alphabet import brief
from lstar.errors import FormatError, InputError

Source: TypeAlias = str | os.PathLike[str] | bytes
"""A file, a folder of .xml files, or a document itself."""
Sources: TypeAlias = Source | Iterable[Source]


def documents(sources: Sources) -> list[Path | bytes]:
    """Each once, and in an order that does not depend on the one given."""
    files: dict[str, Path] = {}
    texts = set()
    for source in [sources] if isinstance(sources, str | bytes | os.PathLike) else sources:
        if isinstance(source, bytes):
            texts.add(source)
        elif not isinstance(source, str | os.PathLike) or str(source).lstrip().startswith("<"):
            raise InputError(f"a document is a path or bytes, not {brief(source)}")
        elif (path := Path(source)).is_dir():
            found = [
                Path(folder, name)
                for folder, _, names in os.walk(path)
                for name in names
                if name.lower().endswith(".xml") and not name.startswith("._")
            ]
            if not found:
                raise InputError(f"{path} has no .xml files; name files with other extensions")
            files.update((str(each), each) for each in found)
        else:
            files[str(path)] = path
    if not (files or texts):
        raise InputError("no documents were given")
    return [*(files[key] for key in sorted(files)), *sorted(texts)]


def title(document: Path | bytes) -> str:
    return str(document) if isinstance(document, Path) else f"the document {brief(document)}"


@contextmanager
def opened(document: Path | bytes) -> Iterator[IO[bytes]]:
    """As a file that can be read more than once, which a pipe cannot."""
    try:
        with (
            io.BytesIO(document) if isinstance(document, bytes) else document.open("rb", 0) as file
        ):
            if file.seekable():
                yield file
                return
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                yield copy
    except OSError as error:
        raise FormatError(f"cannot read {title(document)}: {error.strerror}") from None
