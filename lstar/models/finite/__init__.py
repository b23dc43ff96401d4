"""Immutable automata on integer tables, and the algorithms on them."""

from lstar.models.finite.base import Automaton
from lstar.models.finite.machines import Dfa, Mealy, Moore

__all__ = ["Automaton", "Dfa", "Mealy", "Moore"]
