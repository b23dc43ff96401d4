"""Teachers for `lstar`."""

from oracles.exact import ExactTeacher

__all__ = ["ExactTeacher"]
