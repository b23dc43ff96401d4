"""Strategies for corner cases: the highest and lowest values, and loops taken several times."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from lstar.core.alphabet import Word
from oracles.search.scene import Scene

_EXTREMES, _EXTREMES_PER_STATE, _LOOPS, _LOOPS_PER_STATE = 100, 8, 20, 4  # budgets
_FROM_START, _ONE_SYMBOL, _STAY = 0.5, 0.4, 0.7  # probabilities in `extremes`
_PACKED = 32  # symbols of a self-loop that one word tests
_REPEATS = (2, 3, 4, 5, 7, 10, 17, 33)  # small counts, and just past 16 and 32


def extremes(scene: Scene) -> Iterator[Word]:
    """Accepted words that keep to the highest symbol of a sort, the lowest, or one symbol.

    Ranges end at 999, and exceptions are made for 000 or 666, which random words never reach.
    """
    if not scene.live:
        return
    exits_by_sort = cache(scene.exits_by_sort)
    longest = max(map(len, scene.access.values())) + 2
    for _ in range(scene.scaled(_EXTREMES + _EXTREMES_PER_STATE * scene.weight)):
        state = 0 if scene.rng.random() < _FROM_START else scene.pick(scene.live)
        word = list(scene.access[state])
        favourite = scene.symbol() if scene.rng.random() < _ONE_SYMBOL else None
        end = scene.pick([0, -1])
        for _ in range(scene.rng.randint(2, 2 * longest)):
            if not (sorts := exits_by_sort(state)):
                break
            if favourite is not None and scene.leads_on(state, favourite):
                symbol = favourite
            else:
                # Staying within a sort makes whole fields extreme.
                stay = word and scene.sorts[word[-1]] in sorts and scene.rng.random() < _STAY
                symbol = sorts[scene.sorts[word[-1]] if stay else scene.pick(list(sorts))][end]
            word.append(symbol)
            state = scene.successors[state][symbol]
        yield (*word, *scene.completion[state])


def short_loops(scene: Scene) -> Iterator[Word]:
    """Accepted words with a loop taken several times."""
    for state, group in ((s, group) for s, group, target in scene.steps if target == s):
        for i in range(0, len(group), _PACKED):
            yield (*scene.access[state], *group[i : i + _PACKED], *scene.completion[state])
    tries = scene.scaled(_LOOPS + _LOOPS_PER_STATE * len(scene.live))
    for _ in range(tries if scene.live else 0):
        word = scene.accepted_word()
        last_seen: dict[int, int] = {}
        spans = []
        for place, state in enumerate(scene.hypothesis.path(word)):
            if state in last_seen:
                spans.append((last_seen[state], place))
            last_seen[state] = place
        if spans:
            start, stop = scene.pick(spans)
            yield word[:start] + word[start:stop] * scene.pick(_REPEATS) + word[stop:]
