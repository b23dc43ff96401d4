"""The three kinds of automaton."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lstar.core.alphabet import Alphabet, Symbols, Word, brief
from lstar.core.values import to_plain
from lstar.errors import InputError, TooLargeError
from lstar.models.finite import combine, language
from lstar.models.finite.analysis import dead_states
from lstar.models.finite.base import Automaton
from lstar.models.finite.limits import Limit, Outline
from lstar.models.finite.table import read_only
from lstar.models.protocol import required
from lstar.render.labels import output_label

_VERSION_WITH_LIMITS = 2  # so that a reader of version 1 does not take the core for the model
_SHOWN_WORDS = 5  # they fit on a line


class Dfa(Automaton):
    """A deterministic finite automaton. `accepting` has one truth value per state."""

    name = "DFA"
    key = "dfa"
    answer_key = "accepted"
    versions = (1, _VERSION_WITH_LIMITS)
    drawn_fields = ("transitions", "accepting")
    is_acceptor = True
    fixed_values = (False, True)

    def __init__(
        self, alphabet: Iterable[Hashable], transitions: ArrayLike, accepting: Iterable[Any]
    ) -> None:
        flags = _listed(accepting, "accepting")
        if not all(flag in (False, True) for flag in flags):
            raise InputError("accepting must be one True or False per state")
        super().__init__(alphabet, transitions, flags)

    @classmethod
    def from_outline(cls, outline: Outline) -> Dfa:
        """The minimal DFA of an outline. Its table is written out when it is first needed."""
        if not outline.limits:
            return cast(Dfa, outline.core).minimize()
        dfa = object.__new__(cls)
        vars(dfa).update(alphabet=outline.core.alphabet, values=cls.fixed_values, outline=outline)
        return dfa

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in ("transitions", "codes") or not self.outline:
                raise AttributeError(f"a DFA has no attribute {name!r}")
            self._store(self.alphabet, *self.outline.tables, self.values)
            return vars(self)[name]

    @cached_property
    def accepting(self) -> NDArray[np.bool_]:
        return read_only(self.codes[:, 0].astype(bool))

    def accepts(self, word: Symbols) -> bool:
        return bool(self.predict(self.alphabet.encode(word)))

    def classify(self, words: Iterable[Symbols]) -> NDArray[np.bool_]:
        """`accepts` for many words at once."""
        if self.outline and not isinstance(words, str):
            given = list(words)
            verdicts = cast(Dfa, self.core).classify(given)
            for index in verdicts.nonzero()[0]:
                verdicts[index] = self.outline.allows(self.alphabet.encode(given[index]))
            return verdicts
        return self.accepting[self._end_states(words)]

    def predict(self, word: Word, state: int = 0) -> Hashable:
        if self.outline and not state:
            return self.outline.accepts(word)
        return super().predict(word, state)

    def traces(self, words: Iterable[Word]) -> list[tuple[Hashable, ...]]:
        return [*zip(map(self.outline.accepts, words))] if self.outline else super().traces(words)

    def minimize(self) -> Self:
        return self if self.outline else super().minimize()

    def __reduce__(self) -> tuple[Any, ...]:
        return (self.from_outline, (self.outline,)) if self.outline else super().__reduce__()

    def __repr__(self) -> str:
        if not self.outline:
            return super().__repr__()
        states, limits = self.outline.core.size, len(self.outline.limits)
        noun = "limit" if limits == 1 else "limits"
        return f"<Dfa: {states} states and {limits} {noun} on length, {len(self.alphabet)} symbols>"

    @property
    def goals(self) -> list[int]:
        states: list[int] = self.accepting.nonzero()[0].tolist()
        return states

    def complement(self) -> Dfa:
        """The other words over the same alphabet."""
        return Dfa.from_codes(self.alphabet, self.transitions, 1 - self.codes, self.values)

    def union(self, other: Dfa) -> Dfa:
        return self._product(other, operator.or_)

    def intersection(self, other: Dfa) -> Dfa:
        return self._product(other, operator.and_)

    def difference(self, other: Dfa) -> Dfa:
        return self._product(other, operator.gt)

    __invert__, __or__, __and__, __sub__ = complement, union, intersection, difference

    def _product(self, other: Dfa, accept: Callable[[bool, bool], bool]) -> Dfa:
        if not isinstance(other, Dfa):
            raise InputError(f"a DFA combines with another DFA, not with {brief(other)}")
        return Dfa.from_codes(*combine.product(self, other, accept), self.values).minimize()

    def is_empty(self) -> bool:
        return 0 in dead_states(self)

    def is_finite(self) -> bool:
        return language.is_finite(self)

    def count(self, length: int) -> int:
        """How many words of this length are accepted."""
        return language.count_words(self, length)

    def words(self) -> Iterator[Symbols]:
        """The accepted words, shortest first, and then in the order of the alphabet."""
        return map(self.alphabet.decode, language.accepted_words(self))

    def sample(
        self, count: int, lengths: int | range | None = None, seed: int | None = None
    ) -> list[Symbols]:
        """Accepted words: a length uniformly among those that have words, then a word uniformly.

        By default the lengths run from that of the shortest word to ten more.
        """
        if lengths is None:
            shortest = len(next(self.words(), ()))
            lengths = range(shortest, shortest + 11)
        span = range(lengths, lengths + 1) if isinstance(lengths, int) else lengths
        drawn = language.random_words(self, count, span, Random(seed))
        return [self.alphabet.decode(word) for word in drawn]

    def answers(self, words: Sequence[Symbols]) -> list[Hashable]:
        return list(self.classify(words).tolist())

    def answer_text(self, answer: Any) -> str:
        return "accepted" if answer else "rejected"

    def to_data(self) -> dict[str, Any]:
        if not self.outline:
            return super().to_data()
        limits = [limit.to_data() for limit in self.outline.limits]
        return {"version": _VERSION_WITH_LIMITS, "limits": limits} | self.core.to_data()

    @classmethod
    def from_data(cls, alphabet: Alphabet, data: dict[str, Any]) -> Dfa:
        core = cast(Dfa, super().from_data(alphabet, data))
        if data.get("version") != _VERSION_WITH_LIMITS:
            return core
        limits = (Limit.from_data(each, core) for each in required(data, "limits", list))
        return cls.from_outline(Outline(core, tuple(limits)))

    def facts(self) -> dict[str, Any]:
        if not self.outline:
            return super().facts()
        facts = self.core.facts() | {"states": None, "core_states": self.core.size}
        with suppress(TooLargeError):
            facts["states"] = self.size
        return facts | {"limits": self.limit_labels}

    def _behaviour(self) -> tuple[dict[str, str], dict[str, Any]]:
        accepted, rejected = (tuple(islice(dfa.words(), _SHOWN_WORDS)) for dfa in (self, ~self))
        yes, no = (", ".join(map(brief, words)) or "none" for words in (accepted, rejected))
        finite = self.is_finite()
        fields = {"Accepts": yes if finite else f"{yes}, and infinitely many more", "Rejects": no}
        facts = {"shortest_accepted": to_plain(accepted), "shortest_rejected": to_plain(rejected)}
        return fields, {"finite": finite} | facts

    def _state_data(self, state: int) -> dict[str, Any]:
        return {"accepting": bool(self.accepting[state])}


class Moore(Automaton):
    """A machine with one hashable output per state."""

    name = "Moore machine"
    key = "moore"

    def __init__(
        self, alphabet: Iterable[Hashable], transitions: ArrayLike, outputs: Iterable[Hashable]
    ) -> None:
        super().__init__(alphabet, transitions, _listed(outputs, "outputs"))

    @property
    def outputs(self) -> NDArray[Any]:
        return self._output_table[:, 0]

    def output(self, word: Symbols) -> Any:
        """The output of the state that the word reaches."""
        return self.predict(self.alphabet.encode(word))

    def classify(self, words: Iterable[Symbols]) -> NDArray[Any]:
        """`output` for many words at once."""
        return self.outputs[self._end_states(words)]

    def run(self, word: Symbols) -> tuple[Any, ...]:
        """The start state's output, then one output per symbol."""
        return tuple(self.outputs[self.path(self.alphabet.encode(word))])

    def answers(self, words: Sequence[Symbols]) -> list[Hashable]:
        return list(self.classify(words))

    def _state_data(self, state: int) -> dict[str, Any]:
        return {"output": self.outputs[state]}


class Mealy(Automaton):
    """A machine with one hashable output per transition: `outputs[state][i]`."""

    name = "Mealy machine"
    key = "mealy"
    answer_key = "outputs"
    lag = 1

    def __init__(
        self,
        alphabet: Iterable[Hashable],
        transitions: ArrayLike,
        outputs: Iterable[Iterable[Hashable]],
    ) -> None:
        rows = [_listed(row, "each row of outputs") for row in _listed(outputs, "outputs")]
        symbols = Alphabet(alphabet)
        if any(len(row) != len(symbols) for row in rows):
            raise InputError(f"each row of outputs needs {len(symbols)} entries, one per symbol")
        super().__init__(symbols, transitions, [output for row in rows for output in row])

    @classmethod
    def own_suffixes(cls, symbol_count: int) -> list[Word]:
        return [(symbol,) for symbol in range(symbol_count)]

    @property
    def outputs(self) -> NDArray[Any]:
        return self._output_table

    def predict(self, word: Word, state: int = 0) -> Hashable:
        return self.values[self.codes.item(self.walk(word[:-1], state), word[-1])]

    def trace(self, word: Word, state: int = 0) -> tuple[Hashable, ...]:
        code, values = self.codes.item, self.values
        steps = zip(self.path(word, state), word, strict=False)
        return tuple([values[code(step)] for step in steps])

    def traces(self, words: Iterable[Word]) -> list[tuple[Hashable, ...]]:
        successors, shown, traces = self.successors, self._shown, []
        for word in words:
            state, trace = 0, []
            for symbol in word:
                trace.append(shown[state][symbol])
                state = successors[state][symbol]
            traces.append(tuple(trace))
        return traces

    def run(self, word: Symbols) -> tuple[Any, ...]:
        """One output per symbol."""
        return self.trace(self.alphabet.encode(word))

    def answers(self, words: Sequence[Symbols]) -> list[Hashable]:
        return [self.run(word) for word in words]

    def answer_text(self, answer: Any) -> str:
        return ", ".join(map(output_label, answer))

    def _transition_data(self, state: int, index: int) -> dict[str, Any]:
        return {"symbol": self.alphabet[index], "output": self.outputs[state, index]}


def _listed(items: Iterable[Any], name: str) -> list[Any]:
    # A set or mapping iterates without complaint, but not in the order of the states.
    if isinstance(items, set | frozenset | dict) or not isinstance(items, Iterable):
        raise InputError(f"{name} must be a sequence in order, not {type(items).__name__}")
    return list(items.tolist() if isinstance(items, np.ndarray) else items)
