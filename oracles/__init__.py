"""Teachers for `lstar`: they answer its queries and look for counterexamples."""

from oracles import samplers, search
from oracles.blackbox import BlackBoxTeacher
from oracles.exact import ExactTeacher
from oracles.line_systems import ProcessSystem, TcpSystem
from oracles.mapping import Mapped, read_mapping
from oracles.pac import PacTeacher
from oracles.predicates import parses
from oracles.programs import Command, LineProcess
from oracles.schemas import learn_schema
from oracles.system_teacher import SystemTeacher

__all__ = [
    "BlackBoxTeacher",
    "Command",
    "ExactTeacher",
    "LineProcess",
    "Mapped",
    "PacTeacher",
    "ProcessSystem",
    "SystemTeacher",
    "TcpSystem",
    "learn_schema",
    "parses",
    "read_mapping",
    "samplers",
    "search",
]
