"""Strategies that look outside the hypothesis, for accepted words that it has no path for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, groupby, islice, product

from lstar.core.alphabet import Word
from oracles.search.scene import MEAN_LENGTH, Scene

# Budgets.
_FIRST_WORDS, _FIRST_WORDS_IF_EMPTY, _RUNS_PER_STATE = 2000, 20_000, 10
_GAP_PASSES, _HOLES, _VARIANTS = 2, 6, 10  # enough variants for every check digit
_LOOKALIKES, _DEEPEST_STATES, _EDITS, _EDITS_PER_STATE = 400, 3, 150, 20
# Probabilities. A "known" word is an example or a counterexample.
_ANY_SYMBOLS, _FEW_SYMBOLS, _EQUAL_FIELDS = 0.2, 0.4, 0.6  # cumulative, for a first word's style
_SORT_ENDS, _LEADING_SYMBOL, _NO_ENDING, _VARY_LAST = 0.2, 0.4, 0.25, 0.6
_IMITATE_KNOWN, _STRETCH_WORD, _STRETCH_RUN, _EDIT_KNOWN, _EDIT_AGAIN = 0.5, 0.15, 0.7, 0.3, 0.3
_REPLACED_SHARES = (0.3, 1)
_RUN_LENGTHS = (2, 2, 3, 3, 4, 4, 5, 6, 8)  # short fields are the commonest


def first_words(scene: Scene) -> Iterator[Word]:
    """While nothing is accepted: words over a few symbols, in runs and repeating patterns."""
    if scene.live and len(scene.access) > 1:
        return
    rng = scene.rng
    sorts = list(scene.symbols_by_sort.values())
    fields = [sort for sort in sorts if len(sort) > 1] or sorts
    for _ in range(scene.scaled(_FIRST_WORDS if scene.live else _FIRST_WORDS_IF_EMPTY)):
        few = [scene.pick(scene.pick(fields)) for _ in range(rng.randint(1, 2))]
        if rng.random() < _SORT_ENDS:  # a range within a sort most often has one of its ends
            few = [sort[-rng.randint(0, 1)] for sort in fields[:4]]
        few += [scene.pick(scene.pick(sorts)) for _ in range(rng.randint(0, 2))]
        length = 1 + int(rng.expovariate(1 / MEAN_LENGTH))
        style = rng.random()
        word: list[int] = []
        if style < _ANY_SYMBOLS:
            word = rng.choices(range(scene.width), k=length)
        elif style < _FEW_SYMBOLS:
            word = rng.choices(few, k=length)
        elif style < _EQUAL_FIELDS:
            field = [few[0]] * rng.randint(1, 4)
            word = ([*field, few[-1]] * rng.randint(2, 6))[:-1]
        else:
            for _ in range(rng.randint(1, 3)):
                word += [scene.pick(few[:2])] * rng.randint(1, 4) + [scene.pick(few)]
            word = word[: -rng.randint(0, 1) or None]
        yield tuple(word)


def runs(scene: Scene) -> Iterator[Word]:
    """One symbol several times where it is not expected: a field of some other fixed width."""
    fields = [sort for sort in scene.symbols_by_sort.values() if len(sort) > 1]
    shapes = list(product(fields, (2, 3, 4)))
    places = scene.shuffled_product(scene.live, shapes)
    for state, (sort, width) in islice(places, scene.scaled(len(shapes) * scene.weight)):
        word = scene.access[state] + (scene.pick(sort),) * width
        yield word
        yield word + scene.completion[scene.plausible_after(state)]
    for _ in range(scene.scaled(_RUNS_PER_STATE * scene.weight)):
        state = scene.pick(scene.live)
        lead = (scene.symbol(),) if scene.rng.random() < _LEADING_SYMBOL else ()
        run = (scene.symbol(),) * scene.pick(_RUN_LENGTHS)
        stops = scene.rng.random() < _NO_ENDING
        ending = () if stops else scene.completion[scene.plausible_after(state)]
        yield scene.access[state] + lead + run + ending


def gaps(scene: Scene) -> Iterator[Word]:
    """Where a third or more of a sort's symbols lead on, the others, with similar endings.

    A check digit makes every known ending fail after it, so the endings are varied within sorts.
    """
    holes = [
        (state, symbol, live)
        for state in scene.live
        for live in scene.exits_by_sort(state).values()
        if 3 * len(live) >= len(scene.sort_of(live[0]))
        for symbol in scene.members(
            [s for s in scene.sort_of(live[0]) if not scene.leads_on(state, s)], _HOLES
        )
    ]
    for _ in range(scene.scaled(_GAP_PASSES)):
        for state, symbol, live in scene.shuffled(holes):
            ending = scene.ending_from(scene.successors[state][scene.pick(live)], 0)
            if ending:
                is_last = scene.rng.random() < _VARY_LAST
                place = len(ending) - 1 if is_last else scene.rng.randrange(len(ending))
                before = (*scene.access[state], symbol, *ending[:place])
                for other in scene.members(scene.sort_of(ending[place]), _VARIANTS):
                    yield (*before, other, *ending[place + 1 :])


def lookalikes(scene: Scene) -> Iterator[Word]:
    """Words of the same shape as accepted ones: other digits and letters, or longer runs."""
    rng = scene.rng
    for state in scene.live[-_DEEPEST_STATES:]:
        yield _stretched(scene.access[state] + scene.completion[state], scene, 1)
    for _ in range(scene.scaled(_LOOKALIKES) if scene.live else 0):
        word = _notable_word(scene, _IMITATE_KNOWN)
        if rng.random() < _STRETCH_WORD:
            yield _stretched(word, scene, _STRETCH_RUN)
        else:
            share = scene.pick(_REPLACED_SHARES)
            yield tuple(scene.pick(scene.sort_of(s)) if rng.random() < share else s for s in word)


def edits(scene: Scene) -> Iterator[Word]:
    """Accepted words, examples and earlier counterexamples, after one or two edits."""
    for _ in range(scene.scaled(_EDITS + _EDITS_PER_STATE * scene.weight) if scene.live else 0):
        word = scene.edited(_notable_word(scene, _EDIT_KNOWN))
        yield scene.edited(word) if scene.rng.random() < _EDIT_AGAIN else word


def _stretched(word: Word, scene: Scene, share: float) -> Word:
    """The word with a share of its runs one symbol longer."""
    runs = ([*run, *[symbol] * (scene.rng.random() < share)] for symbol, run in groupby(word))
    return tuple(chain(*runs))


def _notable_word(scene: Scene, share: float) -> Word:
    known = scene.pick([scene.examples, scene.counterexamples])
    return scene.pick(known) if known and scene.rng.random() < share else scene.accepted_word()
