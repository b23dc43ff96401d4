"""Teachers for `lstar`: they answer its queries and look for counterexamples."""

from oracles import samplers, search
from oracles.blackbox import BlackBoxTeacher
from oracles.exact import ExactTeacher
from oracles.pac import PacTeacher
from oracles.predicates import parses
from oracles.programs import Command, LineProcess
from oracles.system_teacher import SystemTeacher

__all__ = [
    "BlackBoxTeacher",
    "Command",
    "ExactTeacher",
    "LineProcess",
    "PacTeacher",
    "SystemTeacher",
    "parses",
    "samplers",
    "search",
]
