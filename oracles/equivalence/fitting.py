"""Find limits on length from a few long words, instead of counting to them state by state.

A long word that the hypothesis accepts and the target rejects is cut down by bisection, until one
cycle less is accepted. Limits are then fitted to all such words. They only excuse the hypothesis
from them: the learner sees the true answers, and gets any word that no limit explains.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lstar.core.alphabet import Integers, Word
from lstar.models.finite import Dfa
from lstar.models.finite.analysis import access_words, component, dead_states
from lstar.models.finite.limits import CLOSES, RELEASES, Limit, Outline, encoded_sizes

MIN_LIMIT = 16
"""Fewer repeats than this cost little as states, and read better so."""
MAX_LIMITS = 12
MAX_WORDS = 1000


class LimitFinder:
    def __init__(self) -> None:
        self.outline: Outline | None = None
        self.unexplained: list[Word] = []
        """Long words that the hypothesis accepts, the target rejects, and no limit covers."""
        self._answers: dict[Word, bool] = {}

    def follow(self, core: Dfa) -> None:
        """Carry the limits over to a new hypothesis."""
        limits = []
        if old := self.outline:
            access, dead = access_words(old.core), dead_states(core)
            for limit in old.limits:
                if starts := frozenset(core.walk(access[s]) for s in limit.starts) - dead:
                    limits.append(replace(limit, starts=starts))
        self.outline, self.unexplained = Outline(core, tuple(limits)), []

    @property
    def is_full(self) -> bool:
        return len(self._answers) > MAX_WORDS

    def add(self, rejected: Iterable[Word], accepted: list[Word]) -> None:
        assert self.outline
        self._answers |= dict.fromkeys(rejected, False)
        self._answers |= dict.fromkeys(accepted, True)
        core = self.outline.core
        words = {word: answer for word, answer in self._answers.items() if core.predict(word)}
        limits, self.unexplained = _fit(core, words)
        self.outline = Outline(core, limits)


def _fit(core: Dfa, answers: dict[Word, bool]) -> tuple[tuple[Limit, ...], list[Word]]:
    """Greedily: for the shortest word left, the limit that explains most of the others too."""
    accepted = _Fields(core, [word for word, answer in answers.items() if answer])
    left = sorted((word for word, answer in answers.items() if not answer), key=len)
    starts: dict[Limit, set[int]] = defaultdict(set)
    unexplained = []
    while left:
        rejected = _Fields(core, left)
        fits = (_best_start(weights, accepted, rejected) for weights in _weightings(core, left[0]))
        best = max(filter(None, fits), key=lambda fit: fit.score, default=None)
        if best is None or len(starts) == MAX_LIMITS:
            unexplained.append(left.pop(0))
        else:
            starts[replace(best.limit, starts=frozenset())] |= best.limit.starts
            left = [word for word in left if best.limit.allows(word, core.successors)]
    limits = (replace(limit, starts=frozenset(states)) for limit, states in starts.items())
    return tuple(limits), unexplained


class _Fields:
    """Words end to end, each followed by a symbol for its end, with the state at each place."""

    def __init__(self, core: Dfa, words: list[Word]) -> None:
        end = len(core.alphabet)
        self.states = np.array([state for word in words for state in core.path(word)], np.intp)
        self.words = np.repeat(np.arange(len(words)), [len(word) + 1 for word in words])
        self._symbols = np.array([symbol for word in words for symbol in (*word, end)], np.intp)
        self.size = core.size
        self.classes = np.append(np.unique(core.transitions, axis=1, return_inverse=True)[1], end)

    def measure(self, weights: Integers) -> tuple[Integers, Integers]:
        """For a field that begins at each place: its weight, and the class of what ends it."""
        each = np.append(weights, CLOSES)[self._symbols]
        stops = np.flatnonzero(each < 0)
        ends = np.repeat(stops, np.diff(stops, prepend=-1))
        totals = np.cumsum(each) - each
        return totals[ends] - totals, self.classes[self._symbols[ends]]


class _Fit(NamedTuple):
    limit: Limit
    score: tuple[Any, ...]


def _best_start(weights: Integers, accepted: _Fields, rejected: _Fields) -> _Fit | None:
    """The limit with these weights that allows all accepted words, and not the first rejected."""
    longest = np.zeros((accepted.size, len(weights) + 1), np.intp)
    lengths, closers = accepted.measure(weights)
    np.maximum.at(longest, (accepted.states, closers), lengths)

    lengths, closers = rejected.measure(weights)
    states, words = rejected.states, rejected.words
    over = (words == 0) & (lengths > (seen := longest[states, closers])) & (seen >= MIN_LIMIT // 2)
    if not over.any():
        return None
    too_long = np.zeros(accepted.size, np.intp)
    np.maximum.at(too_long, states[over], lengths[over])
    closing = longest < too_long[:, None]
    most = (longest * closing).max(axis=1)
    refused = closing[states, closers] & (lengths > most[states])
    pairs = np.unique(words[refused] * accepted.size + states[refused])
    explained = np.bincount(pairs % accepted.size, minlength=accepted.size)

    def score(state: int) -> tuple[Any, ...]:
        return explained[state], -np.count_nonzero(~closing[state]), most[state] - too_long[state]

    start = max(dict.fromkeys(states[over].tolist()), key=score)  # of equals, the earliest
    *closes, at_end = closing[start, accepted.classes].tolist()
    marks = np.where(weights < 0, np.where(closes, CLOSES, RELEASES), weights)
    limit = Limit(frozenset([start]), tuple(marks.tolist()), int(most[start]), at_end)
    # Of equals, the plainest to read: one for the whole word, or else for the narrowest field.
    is_whole = start == 0 and weights.min() > 0
    return _Fit(limit, (*score(start), -weights.max(), weights.all(), is_whole, -limit.most))


def _weightings(core: Dfa, word: Word) -> Iterator[Integers]:
    """What a limit on this word might count, the plainest first."""
    table, path = core.transitions, core.path(word)
    everything = np.ones(len(core.alphabet), np.intp)
    in_words = np.array([len(str(s)) == 1 and str(s).isalnum() for s in core.alphabet])

    def separates(label: Integers) -> bool:
        return not in_words[label].any()

    looping = [state for state, count in enumerate(np.bincount(path)) if count > 1]
    fields: list[Any] = [everything]
    counted = []
    for states in dict.fromkeys(frozenset(component(core, state)) for state in looping):
        inside = np.isin(table[list(states)], list(states)).any(axis=0)
        visited = states.intersection(path)
        labels = _distinct(table[s] == t for s in sorted(visited) for t in sorted(states))
        fields += [inside, *(inside & ~label for label in labels if separates(label)), *labels]
        counted += [(field, label) for field in (everything, inside) for label in labels]
    steps = dict.fromkeys(pairwise(path))
    fields += [~label for s, target in steps if separates(label := table[s] == target)]

    def weightings() -> Iterator[Integers]:
        for sizes in _distinct([everything, *map(np.array, encoded_sizes(core.alphabet).values())]):
            yield from (np.where(field, sizes, CLOSES) for field in _distinct(fields))
        yield from (np.where(field, label, CLOSES) for field, label in counted)

    return iter(_distinct(weightings()))


def _distinct(arrays: Iterable[Integers]) -> list[Integers]:
    return list({a.astype(np.intp).tobytes(): a for a in arrays if a.max() > 0}.values())
