"""From the pairs of names that stand side by side, to an expression that has each name once.

The pairs are the single-occurrence automaton of Bex, Neven, Schwentick and Vansummeren (2010). As
in Freydenberger and Kötzing's Soa2Sore (2015), a cycle becomes a repeated group whose body is found
with the backward edges cut. The acyclic rest is split into parts in series and in parallel. Where
it does not split, or a loop has no plain body, the expression accepts more than the pairs show.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TypeAlias, TypeVar

from lstar.models.finite import Dfa
from lstar.models.finite.analysis import dead_states
from lstar.schema.content import Content, any_of, choice, element, occurring, sequence

EDGE = ""
"""Stands before the first child and after the last."""

Pairs: TypeAlias = Collection[tuple[str, str]]
Names: TypeAlias = frozenset[str]
Trust: TypeAlias = Callable[[Names], bool] | None
"""Whether these names have been seen so often that what they never did is no accident.

None means that the pairs are complete.
"""
T = TypeVar("T")


def pairs_of(dfa: Dfa) -> set[tuple[str, str]]:
    """The neighbouring names in the words of a minimal DFA."""
    dead = dead_states(dfa)
    entering: dict[int, set[str]] = {0: {EDGE}}
    leaving: dict[int, set[str]] = {state: {EDGE} for state in dfa.goals}
    for state, row in enumerate(dfa.successors):
        for name, target in zip(dfa.alphabet, row, strict=True):
            if target not in dead:
                leaving.setdefault(state, set()).add(name)
                entering.setdefault(target, set()).add(name)
    return {(a, b) for state in leaving for a in entering[state] for b in leaving[state]}


def single_occurrence(pairs: Pairs, trust: Trust = None) -> Content:
    """It accepts every word that is made of these pairs."""
    names = sorted({name for pair in pairs for name in pair} - {EDGE})
    later = followers(pairs)
    cycles = sorted(
        {frozenset({a, *(b for b in later[a] if a in later[b])}) for a in names}, key=min
    )
    content = _arranged(cycles, pairs, later, trust)
    if (EDGE, EDGE) not in pairs:
        return content
    is_plain = content.shape == "sequence" and not content.repeated
    if trust and is_plain and any(part.nullable for part in content.parts):
        return sequence(*(occurring(part, optional=True) for part in content.parts))
    return occurring(content, optional=True)


def followers(pairs: Pairs) -> dict[str, set[str]]:
    """For each name, those that can come anywhere after it (Warshall's closure)."""
    later: dict[str, set[str]] = {name: set() for pair in pairs for name in pair if name}
    for a, b in pairs:
        if a and b:
            later[a].add(b)
    for middle, beyond in later.items():
        for reached in later.values():
            if middle in reached:
                reached |= beyond
    return later


def _arranged(
    units: list[Names], pairs: Pairs, later: dict[str, set[str]], trust: Trust
) -> Content:
    """The non-empty words. Units are cycles, or single names."""
    if len(units) <= 1:
        return _loop(units[0], _within(units, pairs), trust) if units else sequence()

    def before(one: Names, other: Names) -> bool:
        return one != other and min(other) in later[min(one)]

    def ordered(one: Names, other: Names) -> bool:
        return before(one, other) or before(other, one)

    if len(ways := _connected(units, ordered)) > 1:
        return choice(*(_arranged(way, _within(way, pairs), later, trust) for way in ways))
    steps = _connected(units, lambda one, other: not ordered(one, other))
    if len(steps) == 1:
        firsts = [unit for unit in units if not any(before(other, unit) for other in units)]
        steps = [firsts, [unit for unit in units if unit not in firsts]]
    else:
        steps.sort(key=lambda step: -len(later[min(step[0])] | step[0]))
    return _in_series(steps, pairs, later, trust)


def _in_series(
    steps: list[list[Names]], pairs: Pairs, later: dict[str, set[str]], trust: Trust
) -> Content:
    place = {name: n for n, step in enumerate(steps) for unit in step for name in unit}
    jumps = {(place.get(a, -1), place.get(b, len(steps))) for a, b in pairs if a or b}
    leaps = [_tightest_leaps(step, jumps, len(steps)) for step in range(len(steps))]
    parts, first = [], 0
    while first < len(steps):
        furthest = max(b for a, b in jumps if a < first)
        ends = range(min(furthest, len(steps) - (not first)), first + 1, -1)
        end = next((e for e in ends if _is_group(first, e, leaps, steps, trust)), first + 1)
        skipped = furthest >= end
        units = [unit for step in steps[first:end] for unit in step]
        parts.append(occurring(_arranged(units, _within(units, pairs), later, trust), skipped))
        first = end
    return sequence(*parts)


def _tightest_leaps(step: int, jumps: set[tuple[int, int]], steps: int) -> tuple[int, int]:
    """The latest start and the earliest end among the jumps over a step."""
    starts, ends = zip((-1, steps), *((a, b) for a, b in jumps if a < step < b), strict=True)
    return max(starts), min(ends)


def _is_group(
    first: int, end: int, leaps: list[tuple[int, int]], steps: list[list[Names]], trust: Trust
) -> bool:
    """Whether some of these steps, which can be skipped together, cannot be skipped alone."""
    inside = range(first, end)
    needed = [step for step in inside if leaps[step][0] < first and leaps[step][1] >= end]
    if trust is None:
        return bool(needed)
    return len(needed) == len(inside) and all(trust(frozenset().union(*steps[n])) for n in inside)


def _loop(names: Names, pairs: Pairs, trust: Trust) -> Content:
    if len(names) == 1:
        [name] = names
        return occurring(element(name), repeated=(name, name) in pairs)
    firsts = {b for a, b in pairs if not a}
    lasts = {a for a, b in pairs if not b}
    # A round may also end at a name from which, short of a new start, no known end is reached.
    onward = followers([(a, b) for a, b in pairs if not a or b not in firsts])
    lasts |= {a for a, b in pairs if a and b in firsts and not onward.get(a, set()) & lasts}
    backward = {(a, b) for a, b in pairs if a in lasts and b in firsts}
    inner = {*pairs, *((a, EDGE) for a in lasts)} - backward
    if backward and _is_whole(names, inner):
        loop = occurring(single_occurrence(inner, trust), repeated=True)
        if not trust or trust(names) or len(names) == 2 or pairs_of(loop.automaton()) == set(pairs):
            return loop
    return any_of(names, optional=False)


def _is_whole(names: Names, pairs: Pairs) -> bool:
    """Whether each name still lies on a way from the start to the end."""
    later = followers(pairs)
    firsts, lasts = {b for a, b in pairs if not a}, {a for a, b in pairs if not b}
    reached = firsts.union(*(later[name] for name in firsts))
    return reached == names and all(lasts & {name, *later[name]} for name in names)


def _within(units: Iterable[Names], pairs: Pairs) -> set[tuple[str, str]]:
    """The pairs as these names see them: all else is the edge."""
    names = frozenset().union(*units)
    seen = {(a if a in names else EDGE, b if b in names else EDGE) for a, b in pairs}
    return seen - {(EDGE, EDGE)}


def _connected(items: list[T], linked: Callable[[T, T], bool]) -> list[list[T]]:
    groups, rest = [], items
    while rest:
        group, rest = rest[:1], rest[1:]
        for member in group:
            group += [item for item in rest if linked(member, item)]
            rest = [item for item in rest if not linked(member, item)]
        groups.append(group)
    return groups
