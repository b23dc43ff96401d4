"""Strategies that look outside the hypothesis, for accepted words that it has no path for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, groupby, islice, product

from lstar.core.alphabet import Word
from oracles.search.scene import Scene


def first_words(scene: Scene) -> Iterator[Word]:
    """While nothing is accepted: words over a few symbols, in runs and repeating patterns."""
    if scene.live and len(scene.access) > 1:
        return
    rng = scene.rng
    sorts = list(scene.symbols_by_sort.values())
    fields = [sort for sort in sorts if len(sort) > 1] or sorts
    for _ in range(scene.scaled(2000 if scene.live else 20_000)):
        few = [scene.pick(scene.pick(fields)) for _ in range(rng.randint(1, 2))]
        if rng.random() < 0.2:  # a range that is not a whole sort most often has one of its ends
            few = [sort[-rng.randint(0, 1)] for sort in fields[:4]]
        few += [scene.pick(scene.pick(sorts)) for _ in range(rng.randint(0, 2))]
        length = 1 + int(rng.expovariate(1 / 6))
        style = rng.random()
        word: list[int] = []
        if style < 0.2:
            word = rng.choices(range(scene.width), k=length)
        elif style < 0.4:
            word = rng.choices(few, k=length)
        elif style < 0.6:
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
    for _ in range(scene.scaled(10 * scene.weight)):
        state = scene.pick(scene.live)
        lead = (scene.symbol(),) if scene.rng.random() < 0.4 else ()
        run = (scene.symbol(),) * scene.pick([2, 2, 3, 3, 4, 4, 5, 6, 8])
        yield scene.access[state] + lead + run + _any_ending(scene, state)


def gaps(scene: Scene) -> Iterator[Word]:
    """Where most digits lead on and one does not, that one with endings that look the same.

    A check digit makes every known ending fail after it, so the endings are varied within sorts.
    """
    holes = [
        (state, symbol, live)
        for state in scene.live
        for live in scene.exits_by_sort(state).values()
        if 3 * len(live) >= len(scene.sort_of(live[0]))
        for symbol in scene.members([s for s in scene.sort_of(live[0]) if s not in live], 6)
    ]
    for _ in range(scene.scaled(2)):
        for state, symbol, live in scene.shuffled(holes):
            ending = scene.ending_from(scene.successors[state][scene.pick(live)], 0)
            if ending:
                place = (
                    len(ending) - 1
                    if scene.rng.random() < 0.6
                    else scene.rng.randrange(len(ending))
                )
                for other in scene.members(scene.sort_of(ending[place]), 10):
                    yield (
                        *scene.access[state],
                        symbol,
                        *ending[:place],
                        other,
                        *ending[place + 1 :],
                    )


def lookalikes(scene: Scene) -> Iterator[Word]:
    """Words of the same shape as accepted ones: other digits and letters, or longer runs."""
    rng = scene.rng
    for state in scene.live[-3:]:
        yield _stretched(scene.access[state] + scene.completion[state], scene, 1)
    for _ in range(scene.scaled(400) if scene.live else 0):
        word = _notable_word(scene, 0.5)
        if rng.random() < 0.15:
            yield _stretched(word, scene, 0.7)
        else:
            share = scene.pick([0.3, 1])
            yield tuple(scene.pick(scene.sort_of(s)) if rng.random() < share else s for s in word)


def edits(scene: Scene) -> Iterator[Word]:
    """Accepted words, examples and earlier counterexamples, after one or two edits."""
    for _ in range(_usual_number(scene)):
        word = scene.edited(_notable_word(scene, 0.3))
        yield scene.edited(word) if scene.rng.random() < 0.3 else word


def _stretched(word: Word, scene: Scene, share: float) -> Word:
    """The word with a share of its runs one symbol longer."""
    runs = ([*run, *[symbol] * (scene.rng.random() < share)] for symbol, run in groupby(word))
    return tuple(chain(*runs))


def _usual_number(scene: Scene) -> int:
    return scene.scaled(150 + 20 * scene.weight) if scene.live else 0


def _notable_word(scene: Scene, share: float) -> Word:
    known = scene.pick([scene.examples, scene.counterexamples])
    return scene.pick(known) if known and scene.rng.random() < share else scene.accepted_word()


def _any_ending(scene: Scene, state: int) -> Word:
    return () if scene.rng.random() < 0.25 else scene.completion[scene.plausible_after(state)]
