"""A teacher from its parts."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from lstar.core.alphabet import Symbols, Word, brief
from lstar.core.budget import Budget
from lstar.core.result import Guarantee
from lstar.errors import InputError
from lstar.models.finite import Automaton
from lstar.teacher import Oracle
from oracles.equivalence.chain import Chain, Context, EquivalenceOracle, Query
from oracles.membership.cache import Cache
from oracles.samplers import word_list


def _from(part: str, name: str) -> Any:
    """An attribute that a part of the teacher holds."""
    owner = attrgetter(part)
    return property(attrgetter(f"{part}.{name}"), lambda self, new: setattr(owner(self), name, new))


class ComposedTeacher(Oracle):
    """`cache` answers membership queries, and the `equivalence` oracles test hypotheses in order.

    The guarantee is the last that one of them gives. `examples` are asked before the first test.
    """

    alphabet = _from("cache", "alphabet")
    kind = _from("cache", "kind")
    budget = _from("cache", "budget")
    tree = _from("cache", "tree")
    ask = _from("cache", "ask")
    ask_between = _from("cache", "ask_between")
    traces = _from("cache", "traces")
    known = _from("cache", "known")
    remembered = _from("cache", "remembered")
    save_answers = _from("cache", "save_answers")
    when_stuck = _from("cache.target", "when_stuck")

    def __init__(
        self,
        cache: Cache[Any],
        *equivalence: EquivalenceOracle,
        examples: Iterable[Symbols] = (),
        seed: int | None = 0,
    ) -> None:
        if not isinstance(cache, Cache):
            raise InputError(f"{brief(cache)} is neither a WordCache nor a TreeCache")
        self.cache = cache
        self._equivalence = Chain(*equivalence)
        self._context = Context(cache, word_list(examples, "examples"), seed)
        self._passed = False

    def begin(self, budget: Budget) -> None:
        self._passed = False
        self._context.budget, self._context.max_states = budget, budget.max_states
        self._equivalence.begin(self._context)  # first, so that bad input costs no call
        self.cache.begin(budget)

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        self.cache.traces(self._context.examples)
        query = Query(self._context, hypothesis)
        if (word := self._equivalence(query)) is None:
            self._passed = True
            return query.guarantee
        self._context.counterexamples.append(word)
        return word

    def end(self) -> None:
        self.cache.end()
