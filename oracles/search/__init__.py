"""Strategies that answer an equivalence query by a directed search for counterexamples.

A strategy is a function from a `Scene` to finitely many encoded words. `interleave` and `in_order`
make one strategy of several. Only words that are new become membership queries.

The strategies' budgets and probabilities were found by trial. A budget is a number of words at
effort 1, which `Scene.scaled` multiplies by the effort.
"""

from oracles.search.combine import Strategy, at_effort, in_order, interleave, persistent
from oracles.search.corner_cases import extremes, short_loops
from oracles.search.discovery import (
    common_words,
    extensions,
    fields,
    insertions,
    lists,
    short_words,
    substitutions,
    widths,
    wrappings,
)
from oracles.search.guesses import edits, first_words, gaps, lookalikes, runs
from oracles.search.hinted import hinted_words, leads
from oracles.search.lengths import long_loops, longest_loops
from oracles.search.scene import Scene
from oracles.search.systematic import (
    analogies,
    dead_ends,
    merges,
    rivals,
    stand_ins,
    transition_pairs,
    transitions,
    walks,
)

NEAR: Strategy = interleave(
    transitions,
    transition_pairs,
    walks,
    stand_ins,
    extremes,
    short_loops,
    runs,
    gaps,
    lookalikes,
    edits,
)
"""Random words in and around the hypothesis."""

# A random strategy asks new words for each hypothesis, while the others mostly hit the cache. So a
# brief random search takes the easy counterexamples, and the full one comes near the end.
_BRIEF_EFFORT = 0.05
DEFAULT: Strategy = in_order(
    at_effort(_BRIEF_EFFORT, NEAR),
    hinted_words,
    common_words,
    rivals,
    merges,
    analogies,
    wrappings,
    substitutions,
    widths,
    extensions,
    fields,
    insertions,
    lists,
    leads,
    short_words,
    leads,
    dead_ends,
    long_loops,
    first_words,
    persistent(NEAR),
    longest_loops,
)

__all__ = [
    "DEFAULT",
    "NEAR",
    "Scene",
    "Strategy",
    "analogies",
    "at_effort",
    "common_words",
    "dead_ends",
    "edits",
    "extensions",
    "extremes",
    "fields",
    "first_words",
    "gaps",
    "hinted_words",
    "in_order",
    "insertions",
    "interleave",
    "leads",
    "lists",
    "long_loops",
    "longest_loops",
    "lookalikes",
    "merges",
    "persistent",
    "rivals",
    "runs",
    "short_loops",
    "short_words",
    "stand_ins",
    "substitutions",
    "transition_pairs",
    "transitions",
    "walks",
    "widths",
    "wrappings",
]
