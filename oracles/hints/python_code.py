"""The strings, sets and patterns that a Python function's code can reach.

The code is read, never run or traced. So no debugger, profiler or worker notices, and the hints do
not depend on which words were asked or on what the cache already holds.
"""

from __future__ import annotations

import dis
import functools
import inspect
import linecache
import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import EnumType
from itertools import islice
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, NamedTuple

from oracles.hints.secrets import Environment, is_secret_name

MAX_OBJECTS = 20_000
MAX_FUNCTIONS = 300
MAX_ITEMS = 1000  # of one collection
_LOG_SIZE = 200  # items from which a collection may be a log of queries
_NEAR_OBJECTS = 10  # docstrings of classes and built-ins count only so close to the function
_COLLECTIONS = (tuple, list, set, frozenset)
_DESCRIPTORS = (GetSetDescriptorType, MemberDescriptorType)
_ALWAYS_RUN = ("__call__", "__new__", "__init__", "__post_init__", "__contains__", "_missing_")
# Every program uses these, and they say nothing about its language.
_PLUMBING = frozenset(
    re.findall(
        r"\w+",
        """abc asyncio builtins collections concurrent contextlib copy dataclasses enum functools
        genericpath getpass importlib inspect io itertools logging lstar netrc ntpath numpy operator
        oracles os pathlib platform posix posixpath random re secrets shutil site socket ssl
        subprocess sys sysconfig tempfile threading traceback types typing warnings""",
    )
)


class Text(NamedTuple):
    value: str
    flags: int | None = None
    """Those of a compiled pattern."""
    is_doc: bool = False


def texts_in(function: Any, was_asked: Callable[[str], bool]) -> list[Text]:
    """The nearest to `function` first."""
    return _Reader().read(function, was_asked)


class _Reader:
    def __init__(self) -> None:
        self._waiting: deque[Any] = deque()
        self._seen: dict[int, Any] = {}  # holds the objects, so that their ids stay theirs
        self._names = dict.fromkeys(_ALWAYS_RUN)
        self._attributes: dict[str, list[Any]] = defaultdict(list)
        """Of the modules, classes and objects so far, under names that no code has used yet."""
        self._files: dict[str, None] = {}
        self._functions = 0
        self._texts: dict[Text, bool] = {}
        """With whether each is written in the code, as opposed to held in a variable."""

    def read(self, function: Any, was_asked: Callable[[str], bool]) -> list[Text]:
        self._add([function])
        while self._waiting:
            with suppress(Exception):  # such as another thread's change; no hint is worth a run
                self._visit(self._waiting.popleft())
        source = "".join(line for name in self._files for line in linecache.getlines(name))
        environment = Environment()

        def is_own(text: str) -> bool:
            """Not from the environment, and not one of our own queries in a log or a memo."""
            if was_asked(text):
                return False
            return text not in environment or f'"{text}"' in source or f"'{text}'" in source

        return [text for text, written in self._texts.items() if written or is_own(text.value)]

    def _add(self, values: Iterable[Any]) -> None:
        for value in values:
            if id(value) not in self._seen and len(self._seen) < MAX_OBJECTS:
                self._seen[id(value)] = value
                self._waiting.append(value)

    def _add_named(self, pairs: Iterable[tuple[Any, Any]]) -> None:
        """A function called `check_password` is no secret, but a string called `password` is."""
        for name, value in pairs:
            if callable(value) or not (type(name) is str and is_secret_name(name)):
                self._add([value])

    def _visit(self, value: Any) -> None:
        kind = type(value)  # `isinstance` would run a proxy's `__class__`
        if _is_log(value):
            return
        if issubclass(kind, str):
            self._texts.setdefault(Text(str.__str__(value)), False)
        elif kind is bytes:
            self._texts.setdefault(Text(value.decode("latin-1")), False)
        elif kind is re.Pattern:
            text = value.pattern if type(value.pattern) is str else value.pattern.decode("latin-1")
            self._texts.setdefault(Text(text, value.flags), False)
        elif base := next((each for each in _COLLECTIONS if issubclass(kind, each)), None):
            self._add(_in_order(base, value))
        elif issubclass(kind, dict) or kind is MappingProxyType:
            mapping: Any = kind if kind is MappingProxyType else dict
            items = [*islice(mapping.items(value), MAX_ITEMS)]
            self._add(key for key, _ in items)
            self._add_named(items)
        elif kind is FunctionType:
            self._read_function(value)
        elif kind in (MethodType, staticmethod, classmethod):
            self._add([value.__func__, getattr(value, "__self__", None)])
        elif issubclass(kind, BuiltinFunctionType | MethodWrapperType):
            self._add([] if type(value.__self__) is ModuleType else [value.__self__])
            self._add_doc(value.__doc__, len(self._seen) < _NEAR_OBJECTS)
        elif kind is functools.partial:
            self._add([value.func, *value.args])
            self._add_named(value.keywords.items())
        elif kind is property:
            self._add([value.fget])
        else:
            self._read_namespace(value)

    def _read_namespace(self, value: Any) -> None:
        """Of a module, class or object, only the attributes that the code names are read."""
        kind = type(value)
        attributes = _attributes(value)
        if issubclass(kind, type):
            self._add(type.__getattribute__(value, "__mro__"))
            self._add_doc(attributes.get("__doc__"), len(self._seen) < _NEAR_OBJECTS)
            if issubclass(kind, EnumType):
                self._add([attributes.get("_value2member_map_"), attributes.get("_member_names_")])
        elif not issubclass(kind, ModuleType):
            self._add([kind, attributes.get("__wrapped__")])
        home = attributes.get("__name__" if issubclass(kind, ModuleType) else "__module__")
        if home is None and not issubclass(kind, type):
            home = type.__getattribute__(kind, "__module__")
        if _is_plumbing(home):
            self._add([attributes.get("function")])  # what one of our own wrappers holds
            return
        if type(file := attributes.get("__file__")) is str and file.endswith(".py"):
            self._files[file] = None
        for name, attribute in attributes.items():
            if name in self._names:
                self._add_named([(name, attribute)])
            else:
                self._attributes[name].append(attribute)

    def _read_function(self, function: FunctionType) -> None:
        code, cells = function.__code__, function.__closure__ or ()
        for name, cell in zip(code.co_freevars, cells, strict=True):
            with suppress(ValueError):  # not assigned yet
                self._add_named([(name, cell.cell_contents)])
        if _is_plumbing(function.__globals__.get("__name__")) or self._functions == MAX_FUNCTIONS:
            return
        self._functions += 1
        self._files[code.co_filename] = None
        self._add_doc(function.__doc__, True)
        names = code.co_varnames[: code.co_argcount]
        self._add_named(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
        self._add_named((function.__kwdefaults__ or {}).items())
        for inner in _nested(code):
            self._read_code(inner, function.__globals__)

    def _read_code(self, code: CodeType, namespace: dict[str, Any]) -> None:
        steps = list(dis.get_instructions(code))
        secret_lines = {
            line for step in steps if _names_secret(step, code) for line in _lines(step)
        }
        for step in steps:
            if step.opcode in dis.hasconst and not secret_lines.intersection(_lines(step)):
                for text in _strings(step.argval) if step.opname != "KW_NAMES" else ():
                    self._texts[Text(text)] = True
            elif step.opname == "IMPORT_NAME":
                name, package = step.argval, namespace.get("__package__")
                homes = name, name.partition(".")[0], f"{package}.{name}".rstrip(".")
                self._add(map(sys.modules.get, homes))
            elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                self._add_named([(step.argval, namespace.get(step.argval))])
            elif step.opcode in dis.hasname and step.argval not in self._names:
                self._names[step.argval] = None
                self._add_named((step.argval, v) for v in self._attributes.pop(step.argval, ()))

    def _add_doc(self, doc: object, wanted: bool) -> None:
        if wanted and type(doc) is str:
            self._texts[Text(doc, is_doc=True)] = True


def _attributes(value: Any) -> dict[str, Any]:
    """By the interpreter's own descriptors alone: a proxy's `__dict__` is code."""
    if issubclass(type(value), type):
        return dict(type.__getattribute__(value, "__dict__"))
    attributes = {}
    for base in type.__getattribute__(type(value), "__mro__"):
        for name, slot in type.__getattribute__(base, "__dict__").items():
            with suppress(AttributeError):
                if name == "__dict__" and type(slot) in _DESCRIPTORS:
                    attributes.update(slot.__get__(value))
                elif type(slot) is MemberDescriptorType:
                    attributes[name] = slot.__get__(value)
    return attributes


def _is_plumbing(module: object) -> bool:
    return type(module) is str and module.partition(".")[0].lstrip("_") in _PLUMBING


def _is_log(value: Any) -> bool:
    """Whether a collection seems to hold an earlier run's queries, of which "" is the first."""
    base: Any = next((each for each in (list, set, dict) if issubclass(type(value), each)), None)
    if base is None or base.__len__(value) < _LOG_SIZE:
        return False
    return any(type(item) is str and not item for item in base.__iter__(value))


def _in_order(base: Any, collection: Any) -> list[Any]:
    """A set's own order changes between processes, and equal seeds must give equal runs."""
    if base in (tuple, list):
        return [*islice(base.__iter__(collection), MAX_ITEMS)]
    if base.__len__(collection) > MAX_OBJECTS:
        return []
    return sorted(item for item in base.__iter__(collection) if type(item) is str)[:MAX_ITEMS]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in filter(inspect.iscode, code.co_consts):
        yield from _nested(constant)


def _strings(constant: Any) -> Iterator[str]:
    if type(constant) in (str, bytes):
        yield constant if type(constant) is str else constant.decode("latin-1")
    elif type(constant) in _COLLECTIONS:
        for item in _in_order(type(constant), constant):
            yield from _strings(item)


def _lines(step: dis.Instruction) -> range:
    place = step.positions
    return range(place.lineno, (place.end_lineno or 0) + 1) if place and place.lineno else range(0)


def _names_secret(step: dis.Instruction, code: CodeType) -> bool:
    """Whether a step names a variable, attribute, keyword or key that may hold a secret."""
    is_constant = step.opcode in dis.hasconst
    named = code.co_consts[step.arg or 0] if is_constant else step.argval
    names = (name for name in _strings(named) if name.replace("-", "_").isidentifier())
    assigned = is_constant or step.opname.startswith("STORE")
    return any(is_secret_name(name, assigned) for name in names)
