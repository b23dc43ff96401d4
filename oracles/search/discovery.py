"""Strategies that look for forms which the hypothesis lacks altogether.

They draw nothing at random, and build on access words, which seldom change. So for later
hypotheses the cache answers most of their words. A mark is a symbol that is no letter or digit.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, dropwhile, groupby, islice, product, starmap, takewhile

from lstar.core.alphabet import Word
from oracles.search.scene import Scene
from oracles.search.vocabulary import BRACKETS, FORMATS, QUOTES, SEPARATORS, TOKENS

_ALL_PAIRS = 12_000  # enough for the default alphabet
_LONGER_WORDS = 600
_MIN_COST_PER_SYMBOL = 8  # bounds the length where the alphabet has one symbol
_EXTENSIONS, _PLACED_TOKENS, _FIELDS, _FIELDS_PER_STATE = 1200, 500, 800, 30  # budgets
_SUBSTITUTIONS, _SUBSTITUTIONS_PER_STATE = 100, 20
# How many of each are combined with every symbol, mark or pair of brackets:
_FIRST_STATES, _WRAPPED_STATES, _WORD_ENDS, _RESERVED_WORDS, _LIST_ITEMS = 2, 4, 4, 3, 5
_MAX_ITEM_LENGTH, _MAX_RUN_LENGTH = 12, 64
_MAX_SYMBOLS = 128  # all of ASCII, but not all of a large alphabet
_NEAR = 4  # symbols after a transition that are each left out in turn


def short_words(scene: Scene) -> Iterator[Word]:
    """Every word of up to two symbols, and longer ones if the alphabet is small."""

    def affordable(length: int) -> bool:
        allowed = scene.scaled(_ALL_PAIRS if length == 2 else _LONGER_WORDS)
        return length == 1 or max(scene.width**length, _MIN_COST_PER_SYMBOL * length) <= allowed

    for length in takewhile(affordable, count(1)):
        yield from product(range(scene.width), repeat=length)


def extensions(scene: Scene) -> Iterator[Word]:
    """Each symbol where it is not expected, then a digit, a letter or a whole word."""
    tails = dict.fromkeys([*fillers(scene), _shortest_accepted(scene)])
    known = _known_symbols(scene)

    def words(rank: int, state: int) -> Iterator[Word]:
        # The first states get all symbols. Later, most that matter have shown up somewhere.
        for symbol in _affordable(scene) if rank < scene.scaled(_FIRST_STATES) else known:
            for tail in () if scene.leads_on(state, symbol) else tails:
                yield (*scene.access[state], symbol, *tail, *scene.completion[state] * bool(state))

    states = enumerate(_open_states(scene))
    return islice(chain(*starmap(words, states)), scene.scaled(_EXTENSIONS))


def fields(scene: Scene) -> Iterator[Word]:
    """One more field with its separator: first, last, between two, or instead of the next."""
    marks, usual = _marks(scene), set(chain(*scene.spelled(SEPARATORS)))
    narrow = [*fillers(scene), *scene.spelled(["11", "A"])]
    wide = scene.spelled(c * width for width in (2, 3, 4) for c in "1aA")

    def words(state: int, separators: Iterable[int], contents: list[Word]) -> Iterator[Word]:
        access, ending = scene.access[state], scene.completion[state]
        for mark, content in product(separators, contents):
            if not access or access[-1] in marks:
                yield (*access, *content, mark, *ending)
            elif not scene.leads_on(state, mark):
                yield (*access, mark, *content, *ending)
                if ending and ending[0] in marks and mark in usual:
                    rest = dropwhile(lambda symbol: symbol not in marks, ending[1:])
                    yield (*access, mark, *content, *rest)

    edges = _field_edges(scene)
    common, rare = sorted(usual), [mark for mark in marks if mark not in usual]
    steps = chain(
        ((state, marks, narrow) for state in edges[:2]),
        ((state, common, narrow + wide) for state in edges),
        ((state, rare, narrow[:2]) for state in edges[2:]),
    )
    budget = scene.scaled(_FIELDS + _FIELDS_PER_STATE * len(scene.live))
    return islice(chain(*starmap(words, steps)), budget)


def _field_edges(scene: Scene) -> list[int]:
    """The start, and states where a field ends: one for each sequence of sorts that leads there."""
    edges: dict[object, int] = {}
    for state in scene.live[1:]:
        before, ending = scene.access[state], scene.completion[state]
        if not ending or scene.sorts[before[-1]] != scene.sorts[ending[0]]:
            shape = tuple(sort for sort, _ in groupby(scene.sorts[symbol] for symbol in before))
            edges.setdefault((shape, not ending), state)
    return scene.live[:1] + sorted(edges.values(), key=lambda state: bool(scene.distance[state]))


def lists(scene: Scene) -> Iterator[Word]:
    """Lists of two items: an accepted word, a mark, and a reserved word or early counterexample."""
    if first := _shortest_accepted(scene):
        items = [word for word in scene.counterexamples if 1 < len(word) <= _MAX_ITEM_LENGTH]
        reserved, marks = _exceptions(scene), _marks(scene)
        known = [mark for mark in _known_symbols(scene) if mark in marks]
        few = reserved[: scene.scaled(_RESERVED_WORDS)] + items[: scene.scaled(_LIST_ITEMS)]
        for item, mark in chain(product(few, marks), product(reserved, known)):
            yield (*first, mark, *item)


def _exceptions(scene: Scene) -> list[Word]:
    """Rejected words whose prefixes are all accepted, as those of a reserved word are."""
    return [
        word
        for state in scene.live
        if scene.distance[state] == 1 and len(word := scene.access[state]) > 1
        if all(
            scene.distance.get(scene.hypothesis.walk(word[:n])) == 0 for n in range(1, len(word))
        )
    ]


def insertions(scene: Scene) -> Iterator[Word]:
    """Each symbol before each way to begin a word, and after each way to end one."""
    starts = _openings(scene)
    ends = [scene.access[state] for state in scene.live if not scene.completion[state]]
    most = scene.scaled(_WORD_ENDS)
    for symbol in _affordable(scene):
        yield from ((symbol, *word) for word in starts[:most])
        yield from ((*word, symbol) for word in ends[:most])


def substitutions(scene: Scene) -> Iterator[Word]:
    """Each mark in the place of another or of a class, and each letter in the other case."""
    alphabet, marks = scene.hypothesis.alphabet, _marks(scene)

    def words(state: int, symbol: int, target: int) -> Iterator[Word]:
        others = [*chain(*scene.spelled(str(alphabet[symbol]).swapcase()))]
        if symbol in marks or scene.successors[state].count(target) > len("aA"):
            others += marks
        unexpected = (other for other in others if not scene.leads_on(state, other))
        return ((*scene.access[state], other, *scene.completion[target]) for other in unexpected)

    arrows = sorted(scene.arrows, key=lambda arrow: arrow[1] not in marks)
    budget = scene.scaled(_SUBSTITUTIONS + _SUBSTITUTIONS_PER_STATE * len(scene.live))
    return islice(chain(*starmap(words, arrows)), budget)


def widths(scene: Scene) -> Iterator[Word]:
    """Accepted words with a symbol or a field left out or doubled, or several fields left out."""
    marks = set(_marks(scene))
    for state, symbol, target in scene.arrows:
        before, after = scene.access[state], scene.completion[target]
        yield before + after
        if (*before, symbol) != scene.access[target]:
            for place in range(len(after))[:_NEAR]:
                yield (*before, symbol, *after[:place], *after[place + 1 :])
        yield (*before, symbol, symbol, *after)
        if symbol in marks:
            yield from (before + after[i:] for i, later in enumerate(after) if later in marks)
        if (run := len([*takewhile(scene.sort_of(symbol).__contains__, after)])) > 1:
            yield before + after[run:]
            yield before + after[:run] + after


def wrappings(scene: Scene) -> Iterator[Word]:
    """Brackets and quotes around a word, a digit, a letter or nothing."""
    insides = dict.fromkeys([(), *fillers(scene), _shortest_accepted(scene)])
    pairs = scene.spelled([*BRACKETS, *(2 * quote for quote in QUOTES)])
    for state in _open_states(scene)[: scene.scaled(_WRAPPED_STATES)] or [0]:
        for (left, right), inside in product(pairs, insides):
            word = (*scene.access[state], left, *inside, right)
            yield word
            yield word + scene.completion.get(state, ())


def common_words(scene: Scene) -> Iterator[Word]:
    """Well-known formats and tokens, and runs of one digit or letter."""
    yield from scene.spelled(FORMATS)
    yield from scene.spelled(case(t) for t in TOKENS for case in (str.lower, str.title, str.upper))
    yield from placed(scene, scene.spelled(TOKENS), scene.scaled(_PLACED_TOKENS))
    yield from scene.spelled(map("".join, product("1a", SEPARATORS, "1a")))
    for filler in fillers(scene):
        yield from (filler * length for length in range(_MAX_RUN_LENGTH + 1))


def placed(scene: Scene, tokens: Sequence[Word], most: int) -> Iterator[Word]:
    """Each token after each state that is not inside a keyword, then an ending that may fit."""

    def words(state: int, token: Word) -> Iterator[Word]:
        start, reached = scene.access[state] + token, scene.hypothesis.walk(token, state)
        if reached in scene.completion:  # it may be reserved
            yield start + scene.completion[reached]
        else:
            yield start + scene.completion[state]
            if not token or scene.sort_of(token[-1]) == [token[-1]]:  # a prefix, such as a scheme
                yield from (start + filler for filler in fillers(scene))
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
    return [
        *dict.fromkeys([*range(scene.width)[: scene.scaled(_MAX_SYMBOLS)], *scene.representatives])
    ]


def _known_symbols(scene: Scene) -> list[int]:
    return [symbol for symbol in scene.representatives if scene.usual_after(symbol)]


def _marks(scene: Scene) -> list[int]:
    return [s for s, sort in enumerate(scene.sorts) if isinstance(sort, tuple)][:_MAX_SYMBOLS]


def fillers(scene: Scene) -> list[Word]:
    """A digit and a letter, as the content of a field."""
    return scene.spelled("1a")


def _openings(scene: Scene) -> list[Word]:
    """A shortest accepted word for each arrow from the start."""
    return [(symbol, *scene.completion[t]) for state, symbol, t in scene.arrows if not state]


def _shortest_accepted(scene: Scene) -> Word:
    """A shortest accepted word that is not empty, if there is one."""
    return min(_openings(scene), key=len, default=())


def _open_states(scene: Scene) -> list[int]:
    """Where an unknown form is likeliest to branch off: seldom in the middle of a keyword."""
    states = [state for state in scene.live if state == 0 or not scene.is_forced(state)]
    return sorted(states, key=lambda state: bool(state and scene.distance[state]))
