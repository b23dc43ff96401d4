"""Tell from what a Python program printed whether it rejected a word or crashed.

Both end with status 1. As for a parser, a `ValueError` or a subclass of it is a rejection. The
program's own classes are looked up in its source text, which is never imported.
"""

from __future__ import annotations

import pkgutil
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_FRAME = re.compile(r'^ *File "(.+)", line \d+', re.MULTILINE)
_EXCEPTION = re.compile(r"^([A-Za-z_][\w.<>]*)(?::.*)?$", re.MULTILINE)
_NO_MODULE = re.compile(r"\A\S*python[\d.]*: (No module named|Error while finding module)")
_MAX_BASES = 20
_MAX_SOURCE = 1 << 20  # characters


def exception_in(stderr: str) -> re.Match[str] | None:
    """The line that names the last exception."""
    frames = list(_FRAME.finditer(stderr))
    return _EXCEPTION.search(stderr, frames[-1].end()) if frames else None


def shows_crash(stderr: str, word_file: str | None) -> bool:
    if not (exception := exception_in(stderr)):
        return bool(_NO_MODULE.match(stderr))
    files = tuple(dict.fromkeys(_FRAME.findall(stderr)))
    if "Traceback (most recent call last):" not in stderr:
        # Code that does not compile. If that code is the word, this is a verdict.
        return files[-1] not in (word_file, "<stdin>", "<string>")
    return not _is_value_error(exception[1], tuple(f for f in files if f != word_file))


@lru_cache(maxsize=64)
def _is_value_error(exception: str, files: tuple[str, ...]) -> bool:
    source, names = "\n".join(_sources(exception, files)), [exception]
    for name in names:
        module, _, own = name.rpartition(".")
        if (module or "builtins").partition(".")[0] in sys.stdlib_module_names:
            with suppress(ImportError, AttributeError, ValueError, TypeError):
                if issubclass(pkgutil.resolve_name(f"{module or 'builtins'}:{own}"), ValueError):
                    return True
        if len(names) < _MAX_BASES:
            for bases in re.findall(
                rf"^\s*class {re.escape(own)}\(([^)]*)\)", source, re.MULTILINE
            ):
                names += re.findall(r"[\w.]+", bases)
    return False


def _sources(exception: str, files: tuple[str, ...]) -> Iterator[str]:
    """The files of the traceback, and the exception's module if it lies beside or above them."""
    paths = [Path(file) for file in files]
    if module := exception.rpartition(".")[0].replace(".", "/"):
        folders = dict.fromkeys(folder for path in paths for folder in path.absolute().parents)
        paths += (f / (module + end) for f in folders for end in (".py", "/__init__.py"))
    for path in paths:
        with suppress(OSError, ValueError):
            if path.is_file():
                yield path.read_text("utf-8")[:_MAX_SOURCE]
