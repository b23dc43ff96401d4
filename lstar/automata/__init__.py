"""Immutable automata on integer tables, and the algorithms on them."""

from lstar.automata.base import Automaton
from lstar.automata.machines import Dfa, Mealy, Moore

__all__ = ["Automaton", "Dfa", "Mealy", "Moore"]
