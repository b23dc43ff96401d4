"""Make one strategy of several."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

from lstar.core.alphabet import Word
from oracles.search.scene import Scene

Strategy: TypeAlias = Callable[[Scene], Iterable[Word]]

_PATIENCE = 4  # times the most words that a counterexample has needed
_MAX_REPEATS = 3


def interleave(*strategies: Strategy) -> Strategy:
    """One new word from each in turn, so that the one that suits the fault finds it early."""
    return partial(_interleaved, strategies)


def in_order(*strategies: Strategy) -> Strategy:
    """Each only after those before it have found nothing."""
    return partial(_in_order, strategies)


def at_effort(share: float, strategy: Strategy) -> Strategy:
    """The strategy with a share of the usual effort. Use it in order, not interleaved."""
    return partial(_at_effort, share, strategy)


def persistent(strategy: Strategy) -> Strategy:
    """Repeat a random strategy until it has gone on far longer than it ever needed to succeed."""
    return partial(_persistent, strategy)


def _interleaved(strategies: Iterable[Strategy], scene: Scene) -> Iterator[Word]:
    streams = deque(filter(scene.is_new, strategy(scene)) for strategy in strategies)
    while streams:
        if (word := next(streams[0], None)) is None:
            streams.popleft()
        else:
            streams.rotate(-1)
            yield word


def _in_order(strategies: Iterable[Strategy], scene: Scene) -> Iterator[Word]:
    for strategy in strategies:
        yield from strategy(scene)


def _at_effort(share: float, strategy: Strategy, scene: Scene) -> Iterator[Word]:
    usual, scene.effort = scene.effort, scene.effort * share
    yield from strategy(scene)
    scene.effort = usual


def _persistent(strategy: Strategy, scene: Scene) -> Iterator[Word]:
    needed = scene.history.setdefault(strategy, [])
    wanted = _PATIENCE * max(needed, default=0)
    needed.append(0)  # it stays if the search ends here
    for _ in range(_MAX_REPEATS):
        for word in filter(scene.is_new, strategy(scene)):
            needed[-1] += 1
            yield word
        if needed[-1] >= wanted:
            break
    needed.pop()
