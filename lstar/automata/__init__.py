"""Immutable automata on integer tables, and the algorithms on them."""

from lstar.automata.machines import Automaton, Dfa, Mealy, Moore

__all__ = ["Automaton", "Dfa", "Mealy", "Moore"]
