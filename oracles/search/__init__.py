"""Directed search for counterexamples.

A strategy is a function from a `Scene` to finitely many encoded words. `interleave` and `in_order`
make one strategy of several. The teacher asks only those words that are new.
"""

from oracles.search.combine import Strategy, in_order, interleave
from oracles.search.guesses import (
    detours,
    edits,
    example_pieces,
    first_words,
    gaps,
    lookalikes,
    runs,
    short_words,
    splices,
)
from oracles.search.limits import extremes, long_loops, short_loops
from oracles.search.scene import Scene
from oracles.search.systematic import stand_ins, transition_pairs, transitions, walks

DEFAULT: Strategy = in_order(
    interleave(
        short_words,
        first_words,
        transitions,
        transition_pairs,
        walks,
        stand_ins,
        extremes,
        short_loops,
        example_pieces,
        runs,
        gaps,
        lookalikes,
        detours,
        edits,
        splices,
    ),
    long_loops,  # last, since a long counterexample is costly where a short one would do
)

__all__ = [
    "DEFAULT",
    "Scene",
    "Strategy",
    "detours",
    "edits",
    "example_pieces",
    "extremes",
    "first_words",
    "gaps",
    "in_order",
    "interleave",
    "long_loops",
    "lookalikes",
    "runs",
    "short_loops",
    "short_words",
    "splices",
    "stand_ins",
    "transition_pairs",
    "transitions",
    "walks",
]
