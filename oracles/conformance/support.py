"""Membership queries to repeat, because one wrong answer to them could have shaped the model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from lstar.core.alphabet import Word
from lstar.core.observations import ObservationTree
from lstar.models.finite import Automaton
from lstar.models.finite.analysis import access_words
from oracles.conformance.suites import state_identifiers

_MAX_QUERIES = 64


def supporting_words(
    model: Automaton, tree: ObservationTree, taught: Iterable[Word]
) -> Iterator[Word]:
    """Each state, and the target of each transition, with the suffixes that identify it.

    A model that has made room for a wrong output has a state or a transition that these refute.
    Left out are words that have been run twice, and a transition's suffix seen by two other routes.
    Added are the shortest of the words `taught` to the learner, where one may hide a state.
    """
    states = tree.states(model).tolist()
    arrivals = defaultdict(list)
    for node in range(1, len(states)):
        arrivals[states[tree.parents[node]], tree.symbols[node]].append(node)

    def is_doubtful(word: Word) -> bool:
        return bool(word) and not _was_run_twice(tree, word)

    yield from sorted(filter(is_doubtful, taught), key=len)[:_MAX_QUERIES]
    identifiers = state_identifiers(model)
    for state, access in access_words(model).items():
        yield from filter(is_doubtful, (access + suffix for suffix in identifiers[state]))
        for symbol, target in enumerate(model.successors[state]):
            for suffix in ((), *identifiers[target]):
                routes = (node for node in arrivals[state, symbol] if tree.find(suffix, node))
                word = (*access, symbol, *suffix)
                if is_doubtful(word) and (tree.find(word) or len(list(islice(routes, 2))) < 2):
                    yield word


def _was_run_twice(tree: ObservationTree, word: Word) -> bool:
    """A branch in the tree at or below the word's node shows that it was."""
    if (node := tree.find(word)) is None:
        return False
    while len(below := tree.children[node]) == 1:
        [node] = below.values()
    return bool(below)
