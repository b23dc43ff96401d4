"""Directed search for counterexamples.

A strategy is a function from a `Scene` to finitely many encoded words. `interleave` and `in_order`
make one strategy of several. The teacher asks only those words that are new.
"""

from oracles.search.combine import Strategy, at_effort, in_order, interleave, persistent
from oracles.search.discovery import (
    common_words,
    extensions,
    insertions,
    lists,
    short_words,
    substitutions,
    widths,
    wrappings,
)
from oracles.search.guesses import (
    class_words,
    detours,
    edits,
    example_pieces,
    first_words,
    gaps,
    lookalikes,
    runs,
    splices,
)
from oracles.search.hinted import hinted_words, leads
from oracles.search.lengths import long_loops, longest_loops
from oracles.search.limits import extremes, short_loops
from oracles.search.scene import Scene
from oracles.search.systematic import (
    analogies,
    merges,
    paths,
    stand_ins,
    transition_pairs,
    transitions,
    walks,
)

NEAR: Strategy = interleave(
    class_words,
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
)
"""Random words in and around the hypothesis."""

DEFAULT: Strategy = in_order(
    at_effort(0.05, NEAR),
    hinted_words,
    common_words,
    paths,
    merges,
    analogies,
    wrappings,
    substitutions,
    widths,
    extensions,
    insertions,
    lists,
    leads,
    short_words,
    leads,
    long_loops,
    first_words,
    persistent(NEAR),
    longest_loops,
)
