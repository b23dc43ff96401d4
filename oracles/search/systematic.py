"""Strategies that cover the hypothesis: each transition, each pair of them, each symbol."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice

from lstar.alphabet import Word
from oracles.search.scene import Scene


def transitions(scene: Scene) -> Iterator[Word]:
    """Each transition of each live state, then suffixes that tell where it really leads."""
    steps = [
        (state, symbol)
        for state in scene.live
        for group in scene.classes
        for symbol in scene.members(group, 12 if scene.leads_on(state, group[0]) else 4)
    ]
    for repeat in range(scene.scaled(3)):
        for state, symbol in scene.shuffled(steps):
            route = scene.route_to(state) if repeat else scene.access[state]
            if scene.leads_on(state, symbol):
                suffixes = scene.identifiers(state, symbol)
                for suffix in [scene.pick(suffixes)] if repeat else suffixes:
                    yield (*route, symbol, *suffix)
            else:
                yield (*route, symbol, *scene.ending_from(scene.plausible_after(state), 0.2))


def transition_pairs(scene: Scene) -> Iterator[Word]:
    """Each live transition and each class after it: finds a state that hides behind one arrow."""
    arrows = [(state, *way) for state in scene.live for way in scene.exits[state]]
    for _ in range(scene.scaled(1)):
        for (state, first, middle), second in scene.shuffled_product(arrows, scene.classes):
            start = (*scene.access[state], first[0], second[-1])
            if scene.leads_on(middle, second[0]):
                for suffix in scene.identifiers(middle, second[0]):
                    yield start + suffix
            else:
                endings = dict.fromkeys(scene.completion[t] for t in scene.usual_after(second[0]))
                if endings:
                    yield start + scene.pick(list(endings))
                if not endings or scene.rng.random() < 0.5:
                    yield start + scene.completion[scene.plausible_after(middle)]


def walks(scene: Scene) -> Iterator[Word]:
    """Accepted words that cover pairs of live transitions symbol by symbol, many in each word."""
    successors = scene.successors
    steps = {
        state: [symbol for group, _ in exits for symbol in scene.members(group, 12)]
        for state, exits in scene.exits.items()
    }
    uncovered: dict[tuple[int, int], list[int]] = {}

    def seconds(state: int, symbol: int) -> list[int]:
        if (state, symbol) not in uncovered:
            uncovered[state, symbol] = list(scene.shuffled(steps[successors[state][symbol]]))
        return uncovered[state, symbol]

    starts = [(state, symbol) for state in scene.live for symbol in steps[state]]
    allowance = scene.scaled(60 * len(scene.live))
    while starts := [start for start in starts if start not in uncovered or uncovered[start]]:
        for state, symbol in scene.shuffled(starts):
            if not seconds(state, symbol):
                continue
            word = [*scene.route_to(state), symbol]
            for _ in range(12):
                if not (waiting := seconds(state, symbol)):
                    break
                state, symbol = successors[state][symbol], waiting.pop()
                word.append(symbol)
            yield (*word, *scene.ending_from(successors[state][symbol]))
            if not (allowance := allowance - 1):
                return


def stand_ins(scene: Scene) -> Iterator[Word]:
    """Each symbol in the place of each other class: finds a symbol that is in the wrong group.

    This is the cost that grows with the alphabet, so a few places that cover all classes serve
    for every symbol, and places that have been swept before come first.
    """
    places = [
        (scene.access[state], scene.completion[target])
        for state in scene.live
        for target in dict.fromkeys(target for _, target in scene.exits[state])
    ]
    symbols = [symbol for group in scene.classes for symbol in group[1:]]
    for symbol, (before, after) in islice(
        scene.shuffled_product(symbols, places), scene.scaled(500)
    ):
        yield (*before, symbol, *after)
    rows = {place: _outputs_by_class(scene, *place) for place in [*scene.swept, *places]}
    for index, group in enumerate(scene.classes):
        if len(group) == 1:
            continue
        told_apart = {
            place: {other for other, output in enumerate(row) if output != row[index]}
            for place, row in rows.items()
        }
        swept = [place for place, members in scene.swept.items() if group[-1] in members]
        left = set(range(len(scene.classes) + 1)).difference(*map(told_apart.__getitem__, swept))
        while True:
            before, after = max(
                told_apart, key=lambda p: len(told_apart[p] & left), default=((), ())
            )
            if not (covered := told_apart.get((before, after), set()) & left):
                break
            left -= covered
            yield from ((*before, symbol, *after) for symbol in group)


def _outputs_by_class(scene: Scene, before: Word, after: Word) -> list[Hashable]:
    row = scene.successors[scene.hypothesis.walk(before)]
    output = {t: scene.hypothesis.predict(after, t) for t in {row[g[0]] for g in scene.classes}}
    # The last entry is for a symbol that is rejected everywhere, which no class may be so far.
    return [*(output[row[group[0]]] for group in scene.classes), False]
