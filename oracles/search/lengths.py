"""Strategies for limits on length: whether there is one, and whether it is the right one."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from lstar.core.alphabet import Word
from lstar.learners.counterexamples import find_flip
from lstar.models.finite.limits import Outline
from oracles.search.scene import Scene, T

USUAL_LIMIT = 300  # past 64, 100, 255 and 256
MAX_LIMIT = 10_000
_PACKED = 8  # symbols whose weights one word tests
_LONG_CYCLES, _LONGEST_CYCLES = 60, 24  # how many are pumped: fewer where the words are longer
_BOUNDARY_CYCLES, _ARROWS, _STEPS, _CYCLE_PAIRS = 20, 400, 150, 60  # how many `boundaries` tries


class _Pump(NamedTuple):
    before: Word
    cycle: Word
    after: Word

    def word(self, times: int) -> Word:
        return self.before + self.cycle * times + self.after


def long_loops(scene: Scene) -> Iterator[Word]:
    """Each cycle taken for 300 symbols: finds the usual limits on a length or a count."""
    return _pumped(scene, USUAL_LIMIT, _LONG_CYCLES)


def longest_loops(scene: Scene) -> Iterator[Word]:
    """Each cycle taken for 10,000 symbols."""
    return _pumped(scene, MAX_LIMIT, _LONGEST_CYCLES)


def _pumped(scene: Scene, length: int, number: int) -> Iterator[Word]:
    for state, cycle in _cycles(scene, number):
        pump = _Pump(scene.access[state], cycle, scene.completion[state])
        if not scene.outline or scene.outline.allows(pump.word(length // len(cycle))):
            yield pump.word(1 + length // len(cycle))
            # A field that may end the word may have another limit where more follows, or none.
            ways = (_leaving(scene, state, arrow) for arrow in scene.arrows if arrow[0] == state)
            for after in ways if length == USUAL_LIMIT and len(cycle) == 1 else ():
                yield pump._replace(after=after).word(1 + length)


def _cycles(scene: Scene, number: int) -> list[tuple[int, Word]]:
    """A state and a shortest cycle through one of its arrows. Those with one symbol come first."""
    loops = [(state, (symbol,)) for state, symbol, target in scene.arrows if state == target]
    others = _some([arrow for arrow in scene.arrows if arrow[0] != arrow[2]], 4 * number)
    longer = {
        (state, (symbol, *way))
        for state, symbol, target in others
        if (way := scene.ways_from(target).get(state))
    }
    most = scene.scaled(number)
    return _some(loops, most) + sorted(longer, key=lambda each: (len(each[1]), each))[:most]


def _some(items: list[T], most: int) -> list[T]:
    """The same choice each time, so that the next hypothesis finds most answers in the cache."""
    return items if len(items) <= most else Random(0).sample(items, most)


def _leaving(scene: Scene, state: int, arrow: tuple[int, int, int]) -> Word:
    source, symbol, target = arrow
    return (*scene.ways_from(state)[source], symbol, *scene.completion[target])


def boundaries(scene: Scene) -> Iterator[Word]:
    """Words that just meet the limits and words that just pass them, by all ways in and out."""
    outline = scene.outline
    if outline and outline.limits:
        for pump in _pumps_to_test(scene, outline):
            times = _most_times(pump, outline)
            yield pump.word(times)
            yield pump.word(times + 1)


def _most_times(pump: _Pump, outline: Outline) -> int:
    """How often the limits allow the cycle, or more often than any of them if they all do."""
    enough = max(limit.most for limit in outline.limits) + 2
    if outline.allows(pump.word(enough)):
        return enough
    return find_flip(0, enough, lambda times: outline.allows(pump.word(times)))


def _pumps_to_test(scene: Scene, outline: Outline) -> Iterator[_Pump]:
    access, completion, ways_from = scene.access, scene.completion, scene.ways_from
    if not (cycles := _cycles(scene, _BOUNDARY_CYCLES)):
        return
    rng = Random(0)
    for state, cycle in cycles:
        pump = _Pump(access[state], cycle, completion[state])
        yield pump
        yield pump._replace(cycle=cycle * 7)  # well past the limit, in case it counts in a circle
        staying = [s for group, target in scene.exits[state] if target == state for s in group]
        for start in range(0, len(staying), _PACKED) if len(cycle) == 1 else ():
            yield pump._replace(before=pump.before + tuple(staying[start : start + _PACKED]))
    loops = [each for each in cycles if len(each[1]) == 1] or cycles
    # Symbols that the hypothesis treats alike may still lead to different limits.
    steps = [(s, a, t) for s, group, t in scene.steps for a in group if s != t]
    for arrow in _some(scene.arrows, scene.scaled(_ARROWS)) + _some(steps, scene.scaled(_STEPS)):
        source, symbol, target = arrow
        onward = ways_from(target)
        for state, cycle in _nearest_and_any(loops, onward, rng):
            yield _Pump((*access[source], symbol, *onward[state]), cycle, completion[state])
        earlier = {s: ways_from(s)[source] for s, _ in loops if source in ways_from(s)}
        for state, cycle in _nearest_and_any(loops, earlier, rng):
            yield _Pump(access[state], cycle, _leaving(scene, state, arrow))
    # Two fields that are both long show whether they share a limit.
    pairs = [(one, two) for one in cycles for two in cycles if two[0] in ways_from(one[0])]
    for (first, filling), (second, cycle) in _some(pairs, scene.scaled(_CYCLE_PAIRS)):
        way = ways_from(first)[second]
        pump = _Pump(access[first], filling, way + completion[second])
        times = _most_times(pump, outline) * rng.choice([2, 3]) // 3
        yield _Pump(access[first] + filling * times + way, cycle, completion[second])


def _nearest_and_any(
    loops: list[tuple[int, Word]], ways: dict[int, Word], rng: Random
) -> list[tuple[int, Word]]:
    near = [loop for loop in loops if loop[0] in ways]
    return near and [min(near, key=lambda loop: len(ways[loop[0]])), rng.choice(near)]
