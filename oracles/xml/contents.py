"""Learn the children that the validator allows in one place."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, islice
from random import Random
from typing import Any

from lstar.core.budget import Halt
from lstar.core.result import Guarantee, Result, Stop
from lstar.learners import LearnerFactory
from lstar.learning import learn
from lstar.models.finite import Dfa
from lstar.models.finite.analysis import access_words, distances_to
from lstar.schema.content import EMPTY, Content, any_order, element, occurring
from lstar.schema.deterministic import express
from oracles.equivalence.pac import PacSeries
from oracles.xml.neighbours import Neighbours
from oracles.xml.places import Place
from oracles.xml.validator import ChildrenTeacher, Validator

MAX_STATES = 150
_FEW_STATES = 10  # past these, the cheaper guess of `Neighbours` is tried
_MAX_EXAMPLES, _MAX_EXAMPLE_LENGTH = 30, 50  # past these, an example must show a new name
_MANY = 5  # a name that may come so often is taken to repeat freely
_MAX_PAIRS = 200  # of names, tried in an unordered content
_FIRST_PAIRS, _FIRST_DRAWS = 8, 16  # small batches, so that a wrong guess fails cheaply
_DRAWS_AT_ONCE = 1024  # a small ε asks for more than memory holds
_UNORDERED = "children in random order within the learned counts, half of them with one edit"

Children = tuple[str, ...]
Gap = tuple[Children, Children]
"""The children before and after a place where one more might stand."""


@dataclass
class Learned:
    content: Content
    guarantee: Guarantee | None = None
    widened: str | None = None
    dfa: Dfa | None = None
    """The exact language, unless the content is unordered or empty."""

    def having(self, name: str) -> Children:
        """Shortest accepted children with this name among them."""
        if self.dfa is None:
            return tuple(p.name for p in self.content.parts if p.name == name or not p.optional)
        moves = [
            [int(symbol == name) for symbol in self.dfa.alphabet],
            [1] * len(self.dfa.alphabet),
        ]
        return tuple(next((self.dfa & Dfa(self.dfa.alphabet, moves, [0, 1])).words()))

    def accepts(self, children: Children) -> bool:
        if self.dfa is None:
            return self.content.accepts(children)
        return set(children) <= set(self.dfa.alphabet) and self.dfa.accepts(children)

    @cached_property
    def hallmarks(self) -> list[Children]:
        """Children that try every name at every state, to tell whether a place is the same."""
        if self.dfa is not None:
            instead, besides = _gaps(self.dfa)
            words = [left + right for left, right in instead] + [left for left, _ in besides]
            for name in self.dfa.alphabet:
                words += [(*left, name, *right) for left, right in besides]
            return [*dict.fromkeys([*words, *map(tuple, self.dfa.covering_words())])]
        full = tuple(self.content.names)
        return [full[::-1], *(full[:i] + full[i + 1 :] for i in range(len(full))), full + full[:1]]


class ContentLearner:
    def __init__(self, place: Place, validator: Validator, settings: dict[str, Any]) -> None:
        self._place, self._validator = place, validator
        self._settings = settings
        self._rng = Random(f"{settings['seed']} {place.path}")
        name = place.node.name
        self._names = place.stock.children(name)
        self._strangers = place.stock.strangers(name)
        self._likely = set(self._strangers) if settings["effort"] > 1 else place.stock.likely(name)
        self._examples = examples_at(place)

    def _accepted(self, words: Iterable[Children]) -> list[Children]:
        asked = list(words)
        verdicts = self._validator.accepts(map(self._place.with_children, asked))
        return [word for word, verdict in zip(asked, verdicts, strict=True) if verdict]

    def learn(self) -> Learned | str:
        """The content, or why there is none."""
        if not self._names and not self._admit([((), ())], []):
            return Learned(EMPTY)
        if not (examples := self._accepted(self._examples)):
            if not self._place.node.children:
                return Learned(EMPTY)  # a value that may not be empty
            return "its children are not valid without their text"
        self._examples = examples  # `_admit` adds to it
        if learned := self._unordered():
            return learned
        while True:
            # Many states most often mean a long sequence, which TTT learns at a cubic cost.
            result = (
                self._attempt(_FEW_STATES)
                or self._attempt(MAX_STATES, partial(Neighbours, examples))
                or self._attempt(MAX_STATES)
            )
            if result is None:
                return f"its automaton has more than {MAX_STATES} states"
            dfa: Any = result.automaton
            if not self._admit(*_gaps(dfa)):
                content, widened = express(dfa)
                return Learned(content, result.guarantee, widened, dfa)

    def _halve_delta(self) -> None:
        """Before each PAC test, so that their chances of failure sum to less than the given δ."""
        self._settings["delta"] /= 2

    def _attempt(self, max_states: int, learner: LearnerFactory | None = None) -> Result | None:
        self._halve_delta()
        document, examples = self._place.with_children, self._examples
        teacher = ChildrenTeacher(
            self._validator, document, self._names, examples, **self._settings
        )
        teacher.groups_symbols = learner is None
        budget = self._validator.budget
        seconds = max(0, budget.deadline - time.monotonic())
        result = learn(teacher, learner, max_states=max_states, max_seconds=seconds)
        if result.stop in (Stop.MAX_QUERIES, Stop.MAX_SECONDS):
            budget.check_time()  # which names the limit that was given
            raise Halt(result.stop, result.reason)
        return result if result.passed else None

    def _admit(self, for_likely: list[Gap], for_all: list[Gap]) -> bool:
        """Try the names that were never seen here. Those that fit join the alphabet."""
        words = [
            (*left, name, *right)
            for name in self._strangers
            for left, right in for_all + for_likely * (name in self._likely)
        ]
        fitting = self._accepted(words)
        new = {name: word for word in fitting for name in word if name in self._strangers}
        self._names = sorted([*self._names, *new])
        self._strangers = [name for name in self._strangers if name not in new]
        self._examples += new.values()
        return bool(new)

    def _unordered(self) -> Learned | None:
        """An automaton for n names in any order has 2^n states, so look for that first."""
        base = min(self._examples, key=len)
        self._admit([], [(base, ())])
        once = list(dict.fromkeys(base))
        # Two names that may each come once, and in both orders, are the sign.
        for name in self._names:
            if len(once) < 3 and name not in once and self._accepted([(*once, name)]):
                once.append(name)
        turned = [tuple(once), tuple(once[::-1])]
        if len(once) < 2 or len(self._accepted(turned)) < 2:
            return None
        parts = []
        for name in self._names:
            rest = tuple(each for each in base if each != name)
            counts = {
                len(w) - len(rest)
                for w in self._accepted(rest + (name,) * n for n in (0, 1, _MANY))
            }
            if 1 in counts:
                parts.append(occurring(element(name), 0 in counts, _MANY in counts))
        if sum(not part.repeated for part in parts) < 2:
            return None
        if self._admit([(base[:i], base[i + 1 :]) for i in range(len(base))], []):
            return None  # a name that fits only in the place of another
        return self._tested(any_order(parts, bool(self._accepted([()]))))

    def _tested(self, content: Content) -> Learned | None:
        if not all(map(content.accepts, self._examples)):
            return None
        self._halve_delta()
        tests = PacSeries(self._settings["epsilon"], self._settings["delta"], "tight")
        base = min(self._examples, key=len)
        pairs = [base + pair for pair in islice(combinations(self._names, 2), _MAX_PAIRS)]
        draws = islice(self._draws(content), tests.begin_test())
        first = [*islice(draws, _FIRST_DRAWS)]
        if not all(self._agrees(content, words) for words in (pairs[:_FIRST_PAIRS], first, pairs)):
            return None
        accepted = sum(map(content.accepts, first))
        while words := [*islice(draws, _DRAWS_AT_ONCE)]:
            if not self._agrees(content, words):
                return None
            accepted += sum(map(content.accepts, words))
        return Learned(content, tests.passed(_UNORDERED, accepted))

    def _agrees(self, content: Content, words: list[Children]) -> bool:
        return self._accepted(words) == [*filter(content.accepts, words)]

    def _draws(self, content: Content) -> Iterator[Children]:
        rng = self._rng
        while True:
            share = rng.random()
            word = [
                part.name
                for part in content.parts
                if not part.optional or rng.random() < share
                for _ in range(rng.randint(1, 3) if part.repeated else 1)
            ]
            edit = rng.choice(["", "", "", "drop", "add", "drop add"])
            if "drop" in edit and word:
                word.remove(rng.choice(word))
            if "add" in edit:
                word.append(rng.choice(self._names))
            yield tuple(rng.sample(word, len(word)))


def examples_at(place: Place) -> list[Children]:
    return [place.node.word, *_telling(place.stock.words[place.node.name])]


def _telling(words: Iterable[Children]) -> list[Children]:
    """Short words first, each only if it shows a new name, or a new pair while there is room."""
    chosen: list[Children] = []
    seen: set[object] = set()
    for word in sorted(words, key=lambda word: (len(word), word)):
        pairs = zip(("", *word), (*word, ""), strict=True)
        has_room = len(chosen) < _MAX_EXAMPLES and len(word) < _MAX_EXAMPLE_LENGTH
        shown = {*word, *(pairs if has_room else ())}
        if shown - seen:
            chosen.append(word)
            seen.update(shown)
    return chosen


def _gaps(dfa: Dfa) -> tuple[list[Gap], list[Gap]]:
    """Where a new name might replace a transition, and where it might be inserted at a state."""
    endings: dict[int, Children] = {}
    for state, distance in distances_to(dfa, dfa.goals).items():  # the nearest come first
        steps = zip(dfa.alphabet, dfa.successors[state], strict=True)
        ways = [(name, *endings[target]) for name, target in steps if target in endings]
        endings[state] = min(ways, key=len) if distance else ()
    instead, besides = list[Gap](), list[Gap]()
    for state, access in access_words(dfa).items():
        for target in sorted({state, *dfa.successors[state]} & endings.keys()):
            gap = tuple(dfa.alphabet.decode(access)), endings[target]
            (besides if target == state else instead).append(gap)
    return instead, besides
