"""Teachers for `lstar`: they answer its queries and look for counterexamples."""

from oracles import equivalence, samplers, search
from oracles.exact import ExactTeacher
from oracles.line_systems import ProcessSystem, TcpSystem
from oracles.mapping import Mapped, read_mapping
from oracles.membership.tree import TreeCache
from oracles.membership.words import WordCache
from oracles.predicates import parses
from oracles.programs import Command, LineProcess
from oracles.schemas import learn_schema
from oracles.targets.function import FunctionTarget
from oracles.targets.system import SystemTarget
from oracles.teachers.blackbox import BlackBoxTeacher
from oracles.teachers.composed import ComposedTeacher
from oracles.teachers.pac import PacTeacher
from oracles.teachers.system import SystemTeacher

__all__ = [
    "BlackBoxTeacher",
    "Command",
    "ComposedTeacher",
    "ExactTeacher",
    "FunctionTarget",
    "LineProcess",
    "Mapped",
    "PacTeacher",
    "ProcessSystem",
    "SystemTarget",
    "SystemTeacher",
    "TcpSystem",
    "TreeCache",
    "WordCache",
    "equivalence",
    "learn_schema",
    "parses",
    "read_mapping",
    "samplers",
    "search",
]
