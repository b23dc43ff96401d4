"""Teachers for `lstar`: they answer its queries and look for counterexamples."""

from oracles import equivalence, samplers, search
from oracles.membership.tree import TreeCache
from oracles.membership.words import WordCache
from oracles.targets.function import FunctionTarget
from oracles.targets.line_systems import ProcessSystem, TcpSystem
from oracles.targets.mapping import Mapped, read_mapping
from oracles.targets.predicates import parses
from oracles.targets.programs import Command, LineProcess
from oracles.targets.system import SystemTarget
from oracles.teachers.blackbox import BlackBoxTeacher
from oracles.teachers.composed import ComposedTeacher
from oracles.teachers.exact import ExactTeacher
from oracles.teachers.pac import PacTeacher
from oracles.teachers.system import SystemTeacher
from oracles.xml import learn_schema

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
