"""Equivalence oracles, which `ComposedTeacher` runs in order until one has a counterexample.

Each is a callable that takes a `Query`, and returns an encoded counterexample, a `Guarantee`, or
None if it has found and established nothing. If it has `begin(context)`, that starts each run.
"""

from oracles.equivalence.chain import Chain, Query, known_answers, stored_answers
from oracles.equivalence.directed import Search, TourSearch
from oracles.equivalence.pac import PacTest
from oracles.equivalence.suite import CompleteSuite

__all__ = [
    "Chain",
    "CompleteSuite",
    "PacTest",
    "Query",
    "Search",
    "TourSearch",
    "known_answers",
    "stored_answers",
]
