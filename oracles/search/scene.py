"""What a search strategy may know: the hypothesis, seen from several sides, and the examples."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import ceil, floor
from random import Random
from typing import TypeAlias, TypeVar

from lstar.core.alphabet import Symbols, Word
from lstar.core.arrays import row_keys
from lstar.models.finite import Automaton, Dfa
from lstar.models.finite.analysis import access_words, distances_to, separator
from lstar.models.finite.limits import Outline
from oracles.hints import Hints

T = TypeVar("T")
U = TypeVar("U")

Ways: TypeAlias = dict[int, list[tuple[list[int], int]]]
"""For each live state: classes of symbols, each with the live state at its other end."""

NEARBY = "45% words that the model accepts, 45% such words with one edit, 10% random words"
_RANDOM_WORD, _UNEDITED_WORD = 0.1, 0.55  # cumulative probabilities of `NEARBY`
_ANY_STATE, _SAME_STATE = 0.35, 0.55  # cumulative probabilities in `plausible_after`
MEAN_LENGTH = 6  # of a random word, before rounding down
_SPAN_RATE = 0.6  # of the exponential length of a span that an edit drops or doubles
_REPLACEMENTS_PER_DELETION = 5  # where an edit changes a symbol everywhere
_MAX_STRAYS, _MAX_REDRAWS = 8, 50  # so that drawing a word ends soon
_MAX_RIVALS, _MAX_IDENTIFIERS = 30, 4  # each identifier costs a query for each transition
_FORCED_WEIGHT, _FEW_FORCED = 0.25, 8  # states inside keywords count less, if there are many


class Scene:
    """Words here are encoded: tuples of indices into the alphabet. Looking asks no query.

    For a Moore machine, read "accepting" as "has another output than the most entered sink".
    """

    def __init__(
        self,
        hypothesis: Automaton,
        rng: Random,
        examples: Sequence[Word] = (),
        counterexamples: Sequence[Word] = (),
        is_new: Callable[[Word], bool] = lambda _: True,
    ) -> None:
        self.hypothesis = hypothesis
        self.rng = rng
        self.examples = examples
        self.counterexamples = counterexamples
        self.is_new = is_new
        self.effort = 1.0
        self.swept: dict[tuple[Word, Word], set[int]] = {}
        """Places (before, after) where the learner has tried many symbols, with those symbols."""
        self.history: dict[object, list[int]] = {}
        """What strategies want to remember from one hypothesis to the next."""
        self.hints = Hints()
        self.outline: Outline | None = None
        """The hypothesis with the limits on length that have been found."""
        self.successors = hypothesis.successors
        self.width = len(hypothesis.alphabet)

        self.access = access_words(hypothesis)
        """A shortest word for each state."""
        self.distance = distances_to(hypothesis, _accepting_states(hypothesis))
        """How far each live state is from acceptance. Other states are dead."""
        self.live = [state for state in self.access if state in self.distance]
        self.classes = list(_grouped(row_keys(hypothesis.transitions.T)).values())
        """The symbols, grouped as the hypothesis treats them."""
        self._ways: dict[int, dict[int, Word]] = {}
        self._usual_after: dict[int, list[int]] = {}
        self._identifiers: dict[int, list[Word]] = {}

    def encode(self, word: Symbols) -> Word:
        return self.hypothesis.alphabet.encode(word)

    def spelled(self, texts: Iterable[str]) -> list[Word]:
        """Those of the texts that the alphabet can spell, encoded."""
        return [*map(self.encode, filter(self._symbols.issuperset, dict.fromkeys(texts)))]

    @cached_property
    def _symbols(self) -> frozenset[Hashable]:
        return frozenset(self.hypothesis.alphabet)

    def scaled(self, count: float) -> int:
        """A strategy's usual number of words, times the effort."""
        return ceil(count * self.effort)

    # Random choices.

    def pick(self, items: Sequence[T]) -> T:
        return items[floor(self.rng.random() * len(items))]

    def symbol(self) -> int:
        """A random symbol, by class: one odd symbol is as likely as any of 26 letters."""
        return self.pick(self.pick(self.classes))

    def members(self, items: Sequence[T], usual: int) -> Sequence[T]:
        """All the items, or a sample if there are more than the effort allows."""
        most = self.scaled(usual)
        return items if len(items) <= most else self.rng.sample(items, most)

    def shuffled(self, items: Sequence[T]) -> Iterator[T]:
        return (items[index] for index in self._permutation(len(items)))

    def shuffled_product(self, firsts: Sequence[T], seconds: Sequence[U]) -> Iterator[tuple[T, U]]:
        for index in self._permutation(len(firsts) * len(seconds)):
            yield firsts[index // len(seconds)], seconds[index % len(seconds)]

    def _permutation(self, size: int) -> Iterator[int]:
        """Fisher and Yates's shuffle, done lazily: most searches end after a few words."""
        moved: dict[int, int] = {}
        for last in reversed(range(size)):
            index = int(self.rng.random() * (last + 1))
            yield moved.get(index, index)
            moved[index] = moved.get(last, last)

    # The shape of the hypothesis.

    def is_forced(self, state: int) -> bool:
        """Whether a live state rejects and has one live successor, as inside a keyword."""
        targets = {target for _, target in self.exits[state]}
        return bool(self.distance[state]) and len(targets) == 1

    @cached_property
    def weight(self) -> float:
        """The number of live states for budgets, in which those inside keywords count less."""
        forced = sum(map(self.is_forced, self.live))
        return len(self.live) - forced * (1 - _FORCED_WEIGHT) * (forced > _FEW_FORCED)

    def leads_on(self, state: int, symbol: int) -> bool:
        """Whether a transition leads to a live state."""
        return self.successors[state][symbol] in self.distance

    @cached_property
    def exits(self) -> Ways:
        return {
            s: [(g, self.successors[s][g[0]]) for g in self.classes if self.leads_on(s, g[0])]
            for s in self.live
        }

    @cached_property
    def steps(self) -> list[tuple[int, list[int], int]]:
        """The transitions between live states: source, class of symbols, and target."""
        return [(state, *way) for state, exits in self.exits.items() for way in exits]

    @cached_property
    def completion(self) -> dict[int, Word]:
        """For each live state, a shortest word that it accepts."""
        words: dict[int, Word] = {}
        for state in self.distance:
            ways = self._nearer_exits[state]
            words[state] = (ways[0][0][0], *words[ways[0][1]]) if ways else ()
        return words

    def ways_from(self, state: int) -> dict[int, Word]:
        """A shortest word from a live state to each live state that it reaches."""
        if state not in self._ways:
            words = self._ways[state] = {state: ()}
            for source in (queue := [state]):
                for group, target in self.exits[source]:
                    if target not in words:
                        words[target] = (*words[source], group[0])
                        queue.append(target)
        return self._ways[state]

    @cached_property
    def arrows(self) -> list[tuple[int, int, int]]:
        """For each pair of neighbouring live states: the first, a symbol, and the second."""
        return [
            (state, symbol, target)
            for state, exits in self.exits.items()
            for target, symbol in {t: group[0] for group, t in reversed(exits)}.items()
        ]

    def identifiers(self, state: int) -> list[Word]:
        """Suffixes that tell a live state from the dead one, and from those that are like it."""
        if state not in self._identifiers:
            machine, ending = self.hypothesis, self.completion[state]
            output = machine.predict(ending, state)
            rivals = [s for s in self.live if s != state and machine.predict(ending, s) == output]
            suffixes = [ending]
            for rival in islice(self.shuffled(rivals), _MAX_RIVALS):
                if all(machine.predict(s, rival) == machine.predict(s, state) for s in suffixes):
                    suffixes.append(separator(machine, state, rival, self.representatives))
                if len(suffixes) == _MAX_IDENTIFIERS:
                    break
            self._identifiers[state] = suffixes
        return self._identifiers[state]

    def usual_after(self, symbol: int) -> list[int]:
        """The live states that a symbol leads to, from anywhere."""
        if symbol not in self._usual_after:
            targets = dict.fromkeys(row[symbol] for row in self.successors)
            self._usual_after[symbol] = [state for state in targets if state in self.distance]
        return self._usual_after[symbol]

    def plausible_after(self, state: int) -> int:
        """Where an unexpected symbol might really lead: nowhere, one step on, or anywhere."""
        chance = self.rng.random()
        if chance < _ANY_STATE:
            return self.pick(self.live)
        exits = self.exits[state]
        return state if chance < _SAME_STATE or not exits else self.pick(exits)[1]

    @cached_property
    def sorts(self) -> list[Hashable]:
        """For each symbol, its sort: digit, small letter, capital, integer, or one of its own."""
        return [_sort_of(symbol) for symbol in self.hypothesis.alphabet]

    @cached_property
    def symbols_by_sort(self) -> dict[Hashable, list[int]]:
        by_value = self.hypothesis.alphabet.__getitem__
        return {sort: sorted(group, key=by_value) for sort, group in _grouped(self.sorts).items()}

    def sort_of(self, symbol: int) -> list[int]:
        return self.symbols_by_sort[self.sorts[symbol]]

    def exits_by_sort(self, state: int) -> dict[Hashable, list[int]]:
        """The symbols that lead on from a state, in their natural order within each sort."""
        return {
            sort: live
            for sort, symbols in self.symbols_by_sort.items()
            if (live := [symbol for symbol in symbols if self.leads_on(state, symbol)])
        }

    # Random words.

    def route_to(self, state: int, detours: float = 0.5) -> Word:
        """A random word that reaches a live state. Each step may stray with chance `detours`."""
        return self._wander(state, self._entries, self._nearer_entries, detours)[::-1]

    def ending_from(self, state: int, detours: float = 0.5) -> Word:
        """A random word that a live state accepts."""
        return self._wander(state, self.exits, self._nearer_exits, detours)

    def accepted_word(self) -> Word:
        """A random accepted word, through a live state that is chosen uniformly."""
        state = self.pick(self.live)
        return self.route_to(state) + self.ending_from(state)

    def nearby_word(self) -> Word:
        """A draw from the distribution that `NEARBY` describes."""
        chance = self.rng.random()
        if chance < _RANDOM_WORD or not self.live:
            length = int(self.rng.expovariate(1 / MEAN_LENGTH))
            return tuple(self.rng.choices(range(self.width), k=length))
        draws = (self.accepted_word() for _ in range(_MAX_REDRAWS))
        word = next(filter(self.outline.allows, draws), ()) if self.outline else next(draws)
        return word if chance < _UNEDITED_WORD else self.edited(word)

    def edited(self, word: Word) -> Word:
        """The word after one random edit."""
        start = int(self.rng.random() * (len(word) + 1))
        stop = start + 1 + int(self.rng.expovariate(_SPAN_RATE))
        match int(self.rng.random() * 10):
            case 0 | 1:
                return (*word[:start], self.symbol(), *word[start:])
            case 2 | 3:
                return (*word[:start], self.symbol(), *word[start + 1 :])
            case 4:
                return word[:start] + word[start + 1 :]
            case 5:
                return word[:start] + word[stop:]
            case 6:
                return word[:stop] + word[start:]
            case 7:
                return word[:start] + word[start : start + 2][::-1] + word[start + 2 :]
            case _:  # a separator or a quote usually has to change everywhere at once
                replacements: list[Word] = [(self.symbol(),)] * _REPLACEMENTS_PER_DELETION
                old, new = word[start : start + 1], self.pick([*replacements, ()])
                return tuple(s for symbol in word for s in (new if symbol in old else (symbol,)))

    def _wander(self, state: int, ways: Ways, nearer: Ways, detours: float) -> Word:
        random, strays = self.rng.random, 0
        symbols: list[int] = []
        while True:
            if strays < _MAX_STRAYS and random() < detours and (options := ways[state]):
                strays += len(options) > len(nearer[state])
            elif not (options := nearer[state]):
                return tuple(symbols)
            group, state = options[floor(random() * len(options))]
            symbols.append(group[floor(random() * len(group))])

    @cached_property
    def representatives(self) -> list[int]:
        """The first symbol of each class."""
        return [group[0] for group in self.classes]

    @cached_property
    def _entries(self) -> Ways:
        entries: Ways = {state: [] for state in self.live}
        for state, group, target in self.steps:
            entries[target].append((group, state))
        return entries

    @cached_property
    def _nearer_exits(self) -> Ways:
        return _downhill(self.exits, self.distance)

    @cached_property
    def _nearer_entries(self) -> Ways:
        return _downhill(self._entries, {state: len(word) for state, word in self.access.items()})


def _downhill(ways: Ways, height: dict[int, int]) -> Ways:
    return {
        s: [way for way in options if height[way[1]] < height[s]] for s, options in ways.items()
    }


def _grouped(keys: Iterable[T]) -> dict[T, list[int]]:
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key].append(index)
    return groups


def _sort_of(symbol: Hashable) -> Hashable:
    if type(symbol) is int:
        return int
    if isinstance(symbol, str) and len(symbol) == 1 and symbol.isalnum():
        return unicodedata.category(symbol)
    return (symbol,)


def _accepting_states(machine: Automaton) -> list[int]:
    outputs = machine.codes[:, 0].tolist()
    junk = 0 if isinstance(machine, Dfa) else None
    sinks = [state for state, row in enumerate(machine.successors) if set(row) == {state}]
    if junk is None and sinks and machine.size > 1:
        entered = Counter(machine.transitions.ravel().tolist())
        junk = outputs[max(sinks, key=entered.__getitem__)]
    return [state for state, output in enumerate(outputs) if output != junk]
