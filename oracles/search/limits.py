"""Strategies that look for limits: the highest and lowest values, and loops taken several times."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from lstar.core.alphabet import Word
from oracles.search.scene import Scene


def extremes(scene: Scene) -> Iterator[Word]:
    """Accepted words that keep to the highest symbol of a sort, the lowest, or one symbol.

    Ranges end at 999, and exceptions are made for 000 or 666, which random words never reach.
    """
    if not scene.live:
        return
    exits_by_sort = cache(scene.exits_by_sort)
    longest = max(map(len, scene.access.values())) + 2
    for _ in range(scene.scaled(100 + 8 * scene.weight)):
        state = 0 if scene.rng.random() < 0.5 else scene.pick(scene.live)
        word = list(scene.access[state])
        favourite = scene.symbol() if scene.rng.random() < 0.4 else None
        end = scene.pick([0, -1])
        for _ in range(scene.rng.randint(2, 2 * longest)):
            if not (sorts := exits_by_sort(state)):
                break
            if favourite is not None and scene.leads_on(state, favourite):
                symbol = favourite
            else:
                # Staying within a sort makes whole fields extreme.
                stay = word and scene.sorts[word[-1]] in sorts and scene.rng.random() < 0.7
                symbol = sorts[scene.sorts[word[-1]] if stay else scene.pick(list(sorts))][end]
            word.append(symbol)
            state = scene.successors[state][symbol]
        yield (*word, *scene.completion[state])


def short_loops(scene: Scene) -> Iterator[Word]:
    """Accepted words with a loop taken several times."""
    for state, group in _self_loops(scene):
        for start in range(0, len(group), 32):  # every symbol of the loop, many in each word
            yield (*scene.access[state], *group[start : start + 32], *scene.completion[state])
    for before, loop, after in _loops(scene, scene.scaled(20 + 4 * len(scene.live))):
        yield before + loop * scene.pick([2, 3, 4, 5, 7, 10, 17, 33]) + after


def _self_loops(scene: Scene) -> Iterator[tuple[int, list[int]]]:
    for state, exits in scene.exits.items():
        yield from ((state, group) for group, target in exits if target == state)


def _loops(scene: Scene, tries: int) -> Iterator[tuple[Word, Word, Word]]:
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
            yield word[:start], word[start:stop], word[stop:]
