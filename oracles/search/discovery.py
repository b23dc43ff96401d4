"""Strategies that look for forms which the hypothesis lacks altogether.

They draw nothing at random, and build on access words, which seldom change. So each word is paid
for once in a run, however many hypotheses are searched.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, product, starmap, takewhile

from lstar.alphabet import Word
from oracles.search.scene import Scene
from oracles.search.vocabulary import BRACKETS, FORMATS, QUOTES, TOKENS

_ALL_PAIRS = 12_000  # enough for the default alphabet
_LONGER_WORDS = 600
_LONGEST_ITEM = 12
_SYMBOLS = 128
_NEAR = 4
_LONGEST_RUN = 64


def short_words(scene: Scene) -> Iterator[Word]:
    """Every word of up to two symbols, and longer ones if the alphabet is small."""

    def affordable(length: int) -> bool:
        allowed = scene.scaled(_ALL_PAIRS if length == 2 else _LONGER_WORDS)
        return length == 1 or max(scene.width, 2) ** length <= allowed

    for length in takewhile(affordable, count(1)):
        yield from product(range(scene.width), repeat=length)


def extensions(scene: Scene) -> Iterator[Word]:
    """Each symbol where it is not expected, then a digit, a letter, a field or a whole word."""
    return islice(_extensions(scene), scene.scaled(min(4000, 40 * scene.width)))


def _extensions(scene: Scene) -> Iterator[Word]:
    fillers, again = _fillers(scene), _shortest_accepted(scene)
    marks = _marks(scene)
    known = [s for group in scene.classes if scene.usual_after(group[0]) for s in group[:2]]
    for rank, state in enumerate(_open_states(scene)):
        access, ending = scene.access[state], scene.completion[state]
        # The first states get all symbols. Later, most that matter have shown up somewhere.
        symbols = _affordable(scene) if rank < scene.scaled(3) else dict.fromkeys(marks + known)
        for symbol in symbols:
            if scene.leads_on(state, symbol):
                continue
            tails = [*fillers, again]
            if symbol in marks and not ending:
                tails += [filler * width for filler in fillers for width in (2, 3, 4)]
                tails += [(symbol, *again)]
            for tail in dict.fromkeys(tails):
                yield (*access, symbol, *tail, *(ending if state else ()))


def lists(scene: Scene) -> Iterator[Word]:
    """Earlier counterexamples after a word and a mark: what is special first may be so later."""
    if first := _shortest_accepted(scene):
        items = [word for word in scene.counterexamples if 1 < len(word) <= _LONGEST_ITEM]
        most = scene.scaled(5)
        for item, mark in product(items[:most] + items[most:][-most:], _marks(scene)):
            yield (*first, mark, *item)


def insertions(scene: Scene) -> Iterator[Word]:
    """Each symbol before each way to begin a word, and after each way to end one."""
    starts = [(symbol, *scene.completion[t]) for state, symbol, t in scene.arrows if not state]
    ends = [scene.access[state] for state in scene.live if not scene.completion[state]]
    most = scene.scaled(6)
    for symbol in _affordable(scene):
        yield from ((symbol, *word) for word in starts[:most])
        yield from ((*word, symbol) for word in ends[:most])


def substitutions(scene: Scene) -> Iterator[Word]:
    """Each mark in the place of each other, and each letter in the other case."""
    alphabet, marks = scene.hypothesis.alphabet, _marks(scene)

    def words(state: int, symbol: int, target: int) -> Iterator[Word]:
        others = (
            marks if symbol in marks else chain(*scene.spelled(str(alphabet[symbol]).swapcase()))
        )
        unexpected = (other for other in others if not scene.leads_on(state, other))
        return ((*scene.access[state], other, *scene.completion[target]) for other in unexpected)

    return islice(chain(*starmap(words, scene.arrows)), scene.scaled(1500))


def widths(scene: Scene) -> Iterator[Word]:
    """Each step left out and taken twice, and each field of a fixed width made twice as wide."""
    for state, symbol, target in scene.arrows:
        before, after = scene.access[state], scene.completion[target]
        yield before + after
        if (*before, symbol) != scene.access[target]:
            for place in range(len(after))[:_NEAR]:
                yield (*before, symbol, *after[:place], *after[place + 1 :])
        yield (*before, symbol, symbol, *after)
        if (run := len([*takewhile(scene.sort_of(symbol).__contains__, after)])) > 1:
            yield before + after[run:]
            yield before + after[:run] + after


def wrappings(scene: Scene) -> Iterator[Word]:
    """Brackets and quotes around a word, a digit, a letter or nothing."""
    insides = dict.fromkeys([(), *_fillers(scene), _shortest_accepted(scene)])
    pairs = scene.spelled([*BRACKETS, *(2 * quote for quote in QUOTES)])
    for state in _open_states(scene)[: scene.scaled(4)] or [0]:
        for (left, right), inside in product(pairs, insides):
            word = (*scene.access[state], left, *inside, right)
            yield word
            yield word + scene.completion.get(state, ())


def common_words(scene: Scene) -> Iterator[Word]:
    """Well-known formats and tokens, and runs of one digit or letter."""
    yield from scene.spelled(FORMATS)
    yield from scene.spelled(case(t) for t in TOKENS for case in (str.lower, str.title, str.upper))
    yield from placed(scene, scene.spelled(TOKENS), scene.scaled(500))
    for filler in _fillers(scene):
        yield from (filler * length for length in range(_LONGEST_RUN + 1))


def placed(scene: Scene, tokens: Sequence[Word], most: int) -> Iterator[Word]:
    """Tokens after the open states, with the endings that might suit."""

    def words(state: int, token: Word) -> Iterator[Word]:
        start, reached = scene.access[state] + token, scene.hypothesis.walk(token, state)
        if reached in scene.completion:  # it may be reserved
            yield start + scene.completion[reached]
        else:
            yield start + scene.completion[state]
            if not token or scene.sort_of(token[-1]) == [token[-1]]:  # a prefix, such as a scheme
                yield from (start + filler for filler in _fillers(scene))
            elif scene.completion[state]:
                yield start

    places = product(_open_states(scene), tokens)
    return islice((word for place in places for word in words(*place)), most)


def reserved(scene: Scene, tokens: Sequence[Word], most: int) -> Iterator[Word]:
    """Accepted words with a token at the start of a field, where it might be reserved."""
    marks = set(_marks(scene))
    starts = dict.fromkeys([0, *(target for _, symbol, target in scene.arrows if symbol in marks)])
    ends = ((s, token, scene.hypothesis.walk(token, s)) for token in tokens for s in starts)
    words = (
        scene.access[s] + t + scene.completion[end] for s, t, end in ends if end in scene.distance
    )
    return islice(words, most)


def _affordable(scene: Scene) -> Sequence[int]:
    """All symbols, or the first of a large alphabet and one of each class."""
    return [*dict.fromkeys([*range(scene.width)[: scene.scaled(_SYMBOLS)], *scene.representatives])]


def _marks(scene: Scene) -> list[int]:
    """The symbols that are neither letters nor digits."""
    return [s for s, sort in enumerate(scene.sorts) if isinstance(sort, tuple)][:_SYMBOLS]


def _fillers(scene: Scene) -> list[Word]:
    return scene.spelled("1a")


def _shortest_accepted(scene: Scene) -> Word:
    """Other than the empty word."""
    words = ((a, *scene.completion[t]) for state, a, t in scene.arrows if not state)
    return min(words, key=len, default=())


def _open_states(scene: Scene) -> list[int]:
    """Where an unknown form is likeliest to branch off: seldom in the middle of a keyword."""

    states = [state for state in scene.live if state == 0 or not scene.is_forced(state)]
    return sorted(states, key=lambda state: bool(state and scene.distance[state]))
