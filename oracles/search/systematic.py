"""Strategies that cover the hypothesis: each transition, each pair of them, each symbol."""

from __future__ import annotations

import heapq
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import chain, islice, product, starmap

from lstar.core.alphabet import Word
from lstar.models.finite.analysis import separator
from oracles.search.scene import Scene

# Budgets.
_RIVALS_PER_STATE, _PAIRS_PER_STATE, _ANALOGIES_PER_STATE, _WALKS_PER_STATE = 100, 120, 70, 50
_MERGES, _MERGES_PER_STATE, _DEAD_ENDS, _STAND_INS, _TRANSITION_PASSES = 200, 40, 15_000, 500, 2
_TESTED_PER_CLASS, _WALKED_PER_CLASS = 6, 12  # symbols; a walk tests many in one word
_SIMILAR_STATES, _MERGE_ENDINGS, _ANALOGY_DEPTH, _WALK_LENGTH = 6, 3, 1, 12
_FEW_SYMBOLS = 3  # a class this small is tried symbol by symbol
_MANY_SYMBOLS = 64  # too many to try each dead transition
_STRAY_DETOURS = 0.2  # keeps the ending after a dead transition short


def transitions(scene: Scene) -> Iterator[Word]:
    """Each live transition, with suffixes that tell where it really leads; and some dead ones."""
    steps = [(s, a) for s, group, _ in scene.steps for a in scene.members(group, _TESTED_PER_CLASS)]
    for repeat in range(scene.scaled(_TRANSITION_PASSES)):
        for state, symbol in islice(scene.shuffled(steps), scene.scaled(len(steps))):
            route = scene.route_to(state) if repeat else scene.access[state]
            target = scene.successors[state][symbol]
            suffixes = scene.identifiers(target)
            if scene.distance[target] >= scene.distance[state] > 0:  # it may be a shortcut too
                suffixes = [*suffixes, scene.completion[state][1:]]
            for suffix in [scene.pick(suffixes)] if repeat else suffixes:
                yield (*route, symbol, *suffix)
            if not scene.leads_on(state, stray := scene.symbol()):
                ending = scene.ending_from(scene.plausible_after(state), _STRAY_DETOURS)
                yield (*route, stray, *ending)


def rivals(scene: Scene) -> Iterator[Word]:
    """Each live transition, told apart from where its symbol leads from other states."""
    machine = scene.hypothesis

    @cache
    def suffix(target: int, rival: int) -> Word:
        return separator(machine, target, rival, scene.representatives)

    words = (
        (*scene.access[state], group[0], *suffix(target, rival))
        for state, group, target in scene.steps
        for rival in scene.usual_after(group[0])[:_SIMILAR_STATES]
        if rival != target and scene.distance[rival] == scene.distance[target]
    )
    return islice(words, scene.scaled(_RIVALS_PER_STATE * scene.weight))


def dead_ends(scene: Scene) -> Iterator[Word]:
    """Each dead transition with the ending of each state, if the symbols are mostly unalike.

    In text, a symbol's class tells where it may stand. Among tokens nothing does.
    """
    if scene.width > min(2 * len(scene.classes), _MANY_SYMBOLS):
        return
    dead = [(s, a) for s in scene.live for a in range(scene.width) if not scene.leads_on(s, a)]
    endings = list(dict.fromkeys(scene.completion.values()))
    if len(scene.classes) >= scene.width - 1:  # then also by way of one unknown state
        endings += [(symbol, *ending) for ending in endings for symbol in range(scene.width)]
    for ending, (state, symbol) in islice(product(endings, dead), scene.scaled(_DEAD_ENDS)):
        yield (*scene.access[state], symbol, *ending)


def transition_pairs(scene: Scene) -> Iterator[Word]:
    """Each live transition and each class after it: finds a state that hides behind one arrow."""
    starts = _joins(scene)  # the other transitions have been followed by everything already
    pairs = scene.shuffled_product(starts, scene.classes)
    most = min(len(starts) * len(scene.classes), _PAIRS_PER_STATE * scene.weight)
    for (start, middle), second in islice(pairs, scene.scaled(most)):
        if scene.leads_on(middle, second[0]):
            for suffix in scene.identifiers(scene.successors[middle][second[0]]):
                yield (*start, second[-1], *suffix)
        else:
            usual = scene.usual_after(second[0]) or [scene.plausible_after(middle)]
            yield (*start, second[-1], *scene.completion[scene.pick(usual)])


def merges(scene: Scene) -> Iterator[Word]:
    """Where two paths join and go on as one, each unexpected class at the end of that stretch."""

    def words(word: Word, state: int) -> Iterator[Word]:
        while scene.is_forced(state):
            step = scene.completion[state][0]
            word, state = (*word, step), scene.successors[state][step]
        for stray in scene.representatives:
            if not scene.leads_on(state, stray):
                for usual in scene.usual_after(stray)[:_MERGE_ENDINGS]:
                    yield (*word, stray, *scene.completion[usual])

    joins = [(word, state) for word, state in _joins(scene) if scene.is_forced(state)]
    joins.sort(
        key=lambda join: scene.successors[scene.hypothesis.walk(join[0][:-1])].count(join[1])
    )
    budget = scene.scaled(_MERGES + _MERGES_PER_STATE * scene.weight)
    return islice(chain(*starmap(words, joins)), budget)


def _joins(scene: Scene) -> list[tuple[Word, int]]:
    """Each live transition that is not the last of an access word, as a word and its state."""
    words = (
        ((*scene.access[state], symbol), target)
        for state, group, target in scene.steps
        for symbol in (group if len(group) <= _FEW_SYMBOLS else group[:1])
    )
    return [(word, target) for word, target in words if word != scene.access[target]]


def analogies(scene: Scene) -> Iterator[Word]:
    """After each arrow, what a similar state accepts and the arrow's target does not."""
    live = {s: frozenset(group[0] for group, _ in exits) for s, exits in scene.exits.items()}

    @cache
    def lacking(state: int) -> list[Word]:
        def likeness(other: int) -> float:
            shared = len(live[state] & live[other]) / (1 + len(live[state] | live[other]))
            return shared + (scene.access[state][-2:] == scene.access[other][-2:]) / 2

        others = (other for other in scene.live if other != state and live[state] & live[other])
        similar = heapq.nlargest(_SIMILAR_STATES, others, key=likeness)
        return [*dict.fromkeys(chain(*(_only_after(scene, other, state) for other in similar)))]

    arrows = sorted(
        scene.arrows, key=lambda arrow: scene.is_forced(arrow[0]) and scene.is_forced(arrow[2])
    )
    rows = (
        [(*scene.access[state], symbol, *suffix) for suffix in lacking(target)]
        for state, symbol, target in arrows
    )
    return islice(chain.from_iterable(rows), scene.scaled(_ANALOGIES_PER_STATE * scene.weight))


def _only_after(scene: Scene, richer: int, poorer: int) -> Iterator[Word]:
    """Words that `richer` accepts, and that take `poorer` to a dead state within a few symbols."""
    pairs: dict[tuple[int, int], Word] = {(richer, poorer): ()}
    for one, other in (queue := list(pairs)):
        word, ending, own = pairs[one, other], scene.completion[one], scene.completion[other]
        # What the poorer state needs to end may be a unit or a closing bracket.
        closings = dict.fromkeys([(), own[-1:], own[1:], own] if len(own) >= len(ending) else [()])
        for target, symbol in {
            t: g[0] for g, t in scene.exits[one] if not scene.leads_on(other, g[0])
        }.items():
            yield from ((*word, symbol, *scene.completion[target], *end) for end in closings)
        for group, target in scene.exits[one] if len(word) < _ANALOGY_DEPTH else ():
            pair = target, scene.successors[other][group[0]]
            if pair[1] in scene.distance and pair[0] != pair[1] and pair not in pairs:
                pairs[pair] = (*word, group[0])
                queue.append(pair)


def walks(scene: Scene) -> Iterator[Word]:
    """Accepted words that cover pairs of live transitions symbol by symbol, many in each word."""
    successors = scene.successors
    steps = {
        state: [symbol for group, _ in exits for symbol in scene.members(group, _WALKED_PER_CLASS)]
        for state, exits in scene.exits.items()
    }
    uncovered: dict[tuple[int, int], list[int]] = {}

    def seconds(state: int, symbol: int) -> list[int]:
        if (state, symbol) not in uncovered:
            uncovered[state, symbol] = list(scene.shuffled(steps[successors[state][symbol]]))
        return uncovered[state, symbol]

    starts = [(state, symbol) for state in scene.live for symbol in steps[state]]
    allowance = scene.scaled(_WALKS_PER_STATE * scene.weight)
    while starts := [start for start in starts if start not in uncovered or uncovered[start]]:
        for state, symbol in scene.shuffled(starts):
            if not seconds(state, symbol):
                continue
            word = [*scene.route_to(state), symbol]
            for _ in range(_WALK_LENGTH):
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
    trials = scene.shuffled_product(symbols, places)
    for symbol, (before, after) in islice(trials, scene.scaled(_STAND_INS)):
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
