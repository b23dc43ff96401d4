"""The names under which the command and XML learning import a teacher's parts."""

from oracles.membership.cache import Cache
from oracles.options import BoxOptions as BoxOptions
from oracles.teachers.composed import ComposedTeacher

Box = ComposedTeacher | Cache
