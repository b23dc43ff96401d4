"""Abstract a system: symbols stand for messages, and outputs for kinds of reply."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lstar.core.alphabet import brief
from lstar.errors import FormatError, InputError
from lstar.formats.files import read_text
from lstar.regex.compiling import compile_pattern
from oracles.targets.driving import System, checked_system
from oracles.targets.identity import identify
from oracles.targets.line_systems import Session


class Mapped:
    """A system seen through `inputs`, from symbols to messages, and `outputs`, to patterns.

    A reply gets the first output whose pattern matches all of it, and otherwise stays as it is.
    """

    def __init__(
        self, system: System, inputs: Mapping[Any, Any], outputs: Mapping[Any, str] | None = None
    ) -> None:
        self._system = checked_system(system)
        self._inputs = dict(inputs)
        self._outputs = {
            name: compile_pattern(text, re.DOTALL) for name, text in (outputs or {}).items()
        }

    def reset(self) -> None:
        self._system.reset()

    def step(self, symbol: Any) -> Hashable:
        reply = self._system.step(self._inputs[symbol])
        text = str(reply)
        return next((name for name, p in self._outputs.items() if p.fullmatch(text)), reply)

    @property
    def waiting_for(self) -> str:
        return getattr(self._system, "waiting_for", "")

    def close(self) -> None:
        getattr(self._system, "close", lambda: None)()

    def fingerprint(self) -> tuple[str, str]:
        name, code, *_ = identify(self._system, "", False)
        patterns = {name: pattern.pattern for name, pattern in self._outputs.items()}
        return name, f"{code} {self._inputs} {patterns}"


@dataclass(frozen=True)
class MappingFile:
    inputs: dict[str, str]
    outputs: dict[str, str] = field(default_factory=dict)
    session: Session = field(default_factory=Session)


def read_mapping(path: str | os.PathLike[str]) -> MappingFile:
    """Read a TOML file with the tables `inputs`, `outputs` and `session`."""
    text = read_text(Path(path))
    try:
        return _checked(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, InputError, RecursionError) as error:
        raise FormatError(f"cannot read {path}: {error}") from None


def _checked(document: dict[str, Any]) -> MappingFile:
    for name, table in document.items():
        if name not in ("inputs", "outputs", "session") or not isinstance(table, dict):
            raise InputError(f"{brief(name)} is not one of the tables inputs, outputs and session")
        for key, value in table.items():
            if name == "session" and key not in Session.__annotations__:
                raise InputError(
                    f"[session] has {', '.join(Session.__annotations__)}, but no {key}"
                )
            if name != "session" and not isinstance(value, str):
                raise InputError(f"{key} in [{name}] must be a string, not {brief(value)}")
            if name == "outputs":
                compile_pattern(value)
    if not document.get("inputs"):
        raise InputError("it has no [inputs]")
    return MappingFile(**document)
