"""Find the functions and exceptions that options name."""

import os
import pkgutil
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from lstar.errors import InputError


def find_callable(name: str) -> Any:
    if not callable(found := find_object(name)):
        raise InputError(f"{name} is not a function")
    return found


def find_object(name: str) -> Any:
    """`module:function`, where the module may be in the current folder, or `path.py:function`."""
    module, _, attributes = name.rpartition(":")
    if not (module and attributes):
        raise InputError(f"{name!r} must be MODULE:FUNCTION, such as builtins:int")
    folder = Path()
    if module.endswith(".py"):
        folder, module = Path(module).parent, Path(module).stem
    if (folder / f"{module}.py").is_file() and module in sys.modules:
        loaded = getattr(sys.modules[module], "__file__", None) or os.devnull
        if not (folder / f"{module}.py").samefile(loaded):
            raise InputError(f"{module}.py has the name of a module that lstar uses; rename it")
    sys.path.insert(0, str(folder.absolute()))
    try:
        return reduce(getattr, attributes.split("."), import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {name}: {type(error).__name__}: {error}") from error


def find_exception(name: str, parser: str) -> type[BaseException]:
    """A built-in exception, one in the parser's module, or one named with its own module."""
    home = parser.rpartition(":")[0]
    home = Path(home).stem if home.endswith(".py") else home
    for candidate in (f"builtins:{name}", f"{home}:{name}", name):
        try:
            found = pkgutil.resolve_name(candidate)
        except (ImportError, AttributeError, ValueError):
            continue
        if isinstance(found, type) and issubclass(found, BaseException):
            return found
    raise InputError(f"--rejects {name}: no such exception; name it as MODULE:EXCEPTION")
