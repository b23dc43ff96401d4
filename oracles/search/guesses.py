"""Strategies that look outside the hypothesis, for accepted words that it has no path for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count, groupby, islice, product

from lstar.alphabet import Word
from oracles.search.scene import Scene


def class_words(scene: Scene) -> Iterator[Word]:
    """All single symbols, then the shortest words over the classes."""
    yield from product(range(scene.width))
    firsts = scene.representatives
    if len(firsts) == 1:
        yield from ((0,) * length for length in range(scene.scaled(64)))
    else:
        words = (word for length in count(2) for word in product(firsts, repeat=length))
        yield from islice(words, scene.scaled(200))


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


def example_pieces(scene: Scene) -> Iterator[Word]:
    """The tails of examples after other states, and their middles before other endings."""
    if not scene.examples:
        return
    examples = scene.members(scene.examples, 50)
    tails = list(
        dict.fromkeys(word[-n:] for word in examples for n in range(1, len(word) + 1)[:60])
    )
    pairs = scene.shuffled_product(scene.live, tails)
    for state, tail in islice(pairs, scene.scaled(15 * scene.weight)):
        yield scene.access[state] + tail
        if scene.rng.random() < 0.3:
            middle = tail[: scene.rng.randint(1, len(tail))]
            yield scene.access[state] + middle + scene.completion[scene.plausible_after(state)]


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


def detours(scene: Scene) -> Iterator[Word]:
    """A state, two or three symbols, and an ending of some live state."""
    for _ in range(scene.scaled(2 * scene.weight * min(len(scene.classes), 10))):
        state = scene.pick(scene.live)
        middle = [scene.symbol() for _ in range(scene.pick([2, 2, 3]))]
        yield (*scene.route_to(state), *middle, *_any_ending(scene, state))


def edits(scene: Scene) -> Iterator[Word]:
    """Accepted words, examples and earlier counterexamples, after one or two edits."""
    for _ in range(_usual_number(scene)):
        word = scene.edited(_notable_word(scene, 0.3))
        yield scene.edited(word) if scene.rng.random() < 0.3 else word


def splices(scene: Scene) -> Iterator[Word]:
    """The start of one word with the end of another."""
    rng = scene.rng
    for _ in range(_usual_number(scene)):
        head, tail = _notable_word(scene, 0.2), _notable_word(scene, 0.7)
        cut = rng.randint(0, len(head))
        yield head[:cut] + tail[cut if rng.random() < 0.5 else rng.randint(0, len(tail)) :]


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
