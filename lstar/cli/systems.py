"""Build the stateful system under learning that the options name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import oracles
from lstar.cli.imports import find_object
from lstar.cli.options.targets import Target
from lstar.core.alphabet import Alphabet
from lstar.errors import InputError
from oracles.targets.driving import System, check_maker, is_maker
from oracles.targets.line_systems import LineSystem, Session
from oracles.targets.lines import check_single_line
from oracles.targets.mapping import MappingFile, read_mapping


def stateful_system(options: Target, alphabet: Alphabet | None) -> tuple[Any, Alphabet]:
    """The system, or what makes it, and its inputs."""
    mapping = read_mapping(options.mapping) if options.mapping else None
    if mapping:
        known = Alphabet(list(mapping.inputs))
        alphabet = alphabet or known
        if unmapped := [symbol for symbol in alphabet if symbol not in known]:
            raise InputError(f"{options.mapping} has no input {unmapped[0]!r}")
    if alphabet is None:
        raise InputError("a system needs its inputs: give --symbols or --mapping")

    if options.system:
        if mapping and mapping.session:
            raise InputError(f"[session] in {options.mapping} does not go with --system")
        if is_maker(system := find_object(options.system)):
            check_maker(system)
    else:
        check_single_line(mapping.inputs.values() if mapping else alphabet)
        system = _line_system(options, mapping.session if mapping else {})
    if mapping:
        system = _MappedMaker(system, mapping) if is_maker(system) else _mapped(system, mapping)
    return system, alphabet


def _line_system(options: Target, session: Session) -> _LineMaker:
    if options.system_process:
        return _LineMaker(partial(oracles.ProcessSystem, options.system_process, **session))
    host, _, port = (options.system_tcp or "").rpartition(":")
    if not (host and port.isascii() and port.isdigit()):
        raise InputError(f"--system-tcp needs HOST:PORT, not {options.system_tcp!r}")
    return _LineMaker(partial(oracles.TcpSystem, host.strip("[]"), int(port), **session))


class _LineMaker:
    def __init__(self, make: Callable[[], LineSystem]) -> None:
        self._make = make
        self.fingerprint = make().fingerprint  # making one checks the settings, and starts nothing

    def __call__(self) -> LineSystem:
        return self._make()


@dataclass(frozen=True)
class _MappedMaker:
    make: Callable[[], System]
    mapping: MappingFile

    def __call__(self) -> System:
        return _mapped(self.make(), self.mapping)


def _mapped(system: System, mapping: MappingFile) -> System:
    return oracles.Mapped(system, mapping.inputs, mapping.outputs)
