"""An equivalence query, and the chain of oracles that answers it."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from random import Random
from typing import Any, TypeAlias

from lstar.core.alphabet import Symbols, Word, brief
from lstar.core.budget import Budget
from lstar.core.result import Guarantee
from lstar.errors import InputError, TeacherError
from lstar.models.finite import Automaton
from lstar.pac.sources import seeded
from oracles.membership.cache import Cache
from oracles.membership.tree import TreeCache
from oracles.membership.words import WordCache
from oracles.search import Scene

Verdict: TypeAlias = Word | Guarantee | None
EquivalenceOracle: TypeAlias = Callable[["Query"], Verdict]


class Context:
    """What the equivalence oracles of one teacher share, from one query to the next."""

    def __init__(self, cache: Cache[Any], examples: Iterable[Symbols], seed: int | None) -> None:
        self.cache = cache
        self.examples = [*dict.fromkeys(cache.alphabet.encode(w, "the example") for w in examples)]
        self.counterexamples: list[Word] = []
        self.generator = seeded(seed)
        self.rng = Random(int(self.generator.integers(2**63)))
        self.history: dict[object, list[int]] = {}
        self.budget = Budget()
        self.max_states = math.inf
        """The user's limit. That of the budget may be a teacher's own."""

    @property
    def word_cache(self) -> WordCache:
        if not isinstance(self.cache, WordCache):
            raise InputError("Search tests a function; for a system, use TourSearch")
        return self.cache

    @property
    def tree_cache(self) -> TreeCache:
        if not isinstance(self.cache, TreeCache):
            raise InputError("TourSearch tests a system; for a function, use Search")
        return self.cache


class Query:
    """Is the hypothesis equivalent to the target?"""

    def __init__(self, context: Context, hypothesis: Automaton) -> None:
        self.context, self.cache, self.hypothesis = context, context.cache, hypothesis
        self.model = hypothesis
        """What is tested: the hypothesis, with any limits on length that have been found."""
        self.excused: Collection[Word] = ()
        """Known counterexamples that wait for a limit to explain them."""
        self.guarantee = Guarantee()
        """The last that an oracle of the chain has given."""

    @cached_property
    def minimal(self) -> Automaton:
        return self.hypothesis.minimize()

    @cached_property
    def scene(self) -> Scene:
        """The minimal hypothesis of a function, as search strategies see it."""
        shared, cache = self.context, self.context.word_cache
        scene = Scene(
            self.minimal, shared.rng, shared.examples, shared.counterexamples, cache.is_worth_asking
        )
        scene.swept, scene.hints, scene.history = cache.swept, cache.hints, shared.history
        return scene


class Chain:
    """Equivalence oracles in order, up to the first counterexample."""

    def __init__(self, *oracles: EquivalenceOracle) -> None:
        if not all(callable(oracle) and not isinstance(oracle, type) for oracle in oracles):
            raise InputError("an equivalence oracle is a function or an instance, such as Search()")
        self._oracles = oracles

    def begin(self, context: Context) -> None:
        for oracle in self._oracles:
            if hasattr(oracle, "begin"):
                oracle.begin(context)

    def __call__(self, query: Query) -> Word | None:
        for oracle in self._oracles:
            if isinstance(verdict := oracle(query), Guarantee):
                query.guarantee = verdict
            elif verdict is not None:
                symbols = range(len(query.cache.alphabet))
                if not (isinstance(verdict, tuple) and all(map(symbols.__contains__, verdict))):
                    raise TeacherError(
                        f"an equivalence oracle gave {brief(verdict)}, which is no encoded word; "
                        "use query.cache.alphabet.encode"
                    )
                return verdict
        return None


class Confirmed(Chain):
    """A chain whose counterexamples are asked again, so that none rests on one flaky answer."""

    def __init__(
        self, *oracles: EquivalenceOracle, when: Callable[[Word, Query], bool] = lambda *_: True
    ) -> None:
        super().__init__(*oracles)
        self._when = when

    def __call__(self, query: Query) -> Word | None:
        if (word := super().__call__(query)) is not None and self._when(word, query):
            query.cache.confirm([word])
        return word


def known_answers(query: Query) -> Word | None:
    """The shortest word already asked that the model gets wrong."""
    return next((w for w in query.cache.conflicts(query.model) if w not in query.excused), None)


def stored_answers(query: Query) -> Word | None:
    """The same for a cache file. Put it last, so that a resumed run repeats the first's choices."""
    return query.cache.stored_conflict(query.model)
