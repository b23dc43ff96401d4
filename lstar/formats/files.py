"""Reading and writing whole files, with errors that name them."""

import io
import os
import secrets
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from lstar.errors import FormatError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FormatError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise FormatError(f"cannot read {path}: it is not UTF-8 text; save it as UTF-8") from None


def check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise FormatError(f"cannot write {path}: it is a folder")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise FormatError(f"cannot write {path}: it is read-only, or not a regular file")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise FormatError(f"cannot write {path}: {error.strerror}") from None


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    target = path.resolve()  # write through a link instead of replacing it
    draft = target.with_name(f".lstar-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise FormatError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
