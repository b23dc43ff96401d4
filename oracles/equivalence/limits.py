"""Explain long counterexamples by limits on length, so that the learner need not count to them."""

from __future__ import annotations

import math

from lstar.core.alphabet import Word
from lstar.models.finite import Automaton, Dfa
from oracles.equivalence.chain import Chain, Context, EquivalenceOracle, Query
from oracles.equivalence.directed import failures
from oracles.equivalence.fitting import MIN_LIMIT, LimitFinder
from oracles.equivalence.shrinking import is_repetitive, without_cycles
from oracles.membership.words import WordCache
from oracles.search.lengths import boundaries

_SHORT = 12  # a counterexample that is not worth shrinking
_MAX_UNEXPLAINED = 4  # words that may wait for a limit, before the learner gets them
_AT_ONCE = 6  # accepted words that join a fit, whose cost grows with their length
_MAX_EFFORT = 8  # at the boundaries, which must come to an end even if the search does not


class LengthLimits:
    """Runs `search`, tests at the boundaries of the limits, `postponed`, and `conclusion`.

    A counterexample from any but `postponed` is confirmed and shrunk. If a limit then explains it,
    the oracles run again on the model with that limit.
    """

    def __init__(
        self,
        cache: WordCache,
        effort: float,
        search: Chain,
        postponed: EquivalenceOracle,
        conclusion: Chain,
    ) -> None:
        self._cache, self._effort = cache, min(effort, _MAX_EFFORT)
        self._search = Chain(search, self._boundaries)
        self._postponed, self._conclusion = Chain(postponed), conclusion
        self._finder = LimitFinder()
        cache.when_revised = self._forget

    def begin(self, context: Context) -> None:
        Chain(self._search, self._postponed, self._conclusion).begin(context)

    def __call__(self, query: Query) -> Word | None:
        while True:
            word, unexplained = self._search(query), self._finder.unexplained
            if unexplained and (word is None or len(unexplained) > _MAX_UNEXPLAINED):
                for word in unexplained:
                    quoted = self._cache.alphabet.quote(word)
                    self._cache.take_back(word, f"no count explains why {quoted} is too long")
                return unexplained[0]
            if word is None and (word := self._postponed(query)) is not None:
                return word
            if word is None and (word := self._conclusion(query)) is None:
                break
            if (word := self._analysed(word, query)) is not None:
                return word
        max_states = query.context.max_states
        if max_states < math.inf and query.model.size > max_states:
            self._forget()
            self._cache.budget.allow_states(query.model.size)
        return None

    def carry_over(self, query: Query) -> None:
        """Give a new hypothesis the limits of the last."""
        if isinstance(query.minimal, Dfa):
            self._finder.follow(query.minimal)
            self._apply(query)

    def model(self, minimal: Automaton, with_limits: bool) -> Automaton:
        """The result of a run, over the symbols that were not taken back."""
        scope, outline = self._cache.scope, self._finder.outline
        if with_limits and outline and outline.limits and outline.core == minimal:
            return Dfa.from_outline(outline.over(scope.kept_symbols()))
        return minimal.over(scope.kept_symbols()).minimize() if scope.left_out else minimal

    def _forget(self) -> None:
        self._finder = LimitFinder()

    def _apply(self, query: Query) -> None:
        outline = query.scene.outline = self._finder.outline
        query.model = Dfa.from_outline(outline) if outline and outline.limits else query.minimal
        query.excused = self._finder.unexplained

    def _boundaries(self, query: Query) -> Word | None:
        return next(failures(query, boundaries, [self._effort]), None) if self._effort else None

    def _analysed(self, word: Word, query: Query) -> Word | None:
        """The counterexample, shrunk; or None if it went to fit the limits instead."""
        cache, core, outline = self._cache, query.minimal, query.scene.outline
        cache.confirm([word])
        scope, answer = cache.scope, cache.known[word]
        if core.predict(word) == answer:  # so it is a limit that is too strict
            wronged = [*filter(cache.known.__getitem__, cache.conflicts(query.model))]
            self._finder.add([], [word, *wronged[:: len(wronged) // _AT_ONCE + 1], *wronged[-1:]])
        elif len(word) <= _SHORT:
            return word
        else:
            short, right = without_cycles(
                word, core, lambda w: not scope.withholds(w) and cache.ask([w])[0] == answer
            )
            cache.confirm([short] * (short != word))
            is_full = self._finder.is_full
            if answer or not outline or not is_repetitive(short, core, MIN_LIMIT) or is_full:
                return short
            if scope.meets_digit_guard(short):
                return None
            # One that a limit explains is new only in its long form.
            is_new = outline.allows(short) and short not in self._finder.unexplained
            right = [w for w in right if w in scope][-_AT_ONCE:]
            cache.confirm(right[-1:])
            self._finder.add([short if is_new else word], right)
        self._apply(query)
        return None
