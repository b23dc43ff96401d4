"""The one representation of `Dfa`, `Moore` and `Mealy`, on which the algorithms work.

Each kind gives one output for a word: a DFA its verdict, a Moore machine the output of the state
reached, a Mealy machine the output of the last transition. Algorithms see only that function and
`own_suffixes`, the suffixes that reveal a state's own outputs, so none needs to know the kind.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lstar.core.alphabet import Alphabet, Integers, Word
from lstar.models.finite.minimize import minimal_tables


class Table:
    """A complete deterministic machine that starts in state 0.

    `transitions[state, i]` is the state after `alphabet[i]`. `values[codes[state, j]]` is the
    output for `own_suffixes(...)[j]` read from that state.
    """

    alphabet: Alphabet
    transitions: Integers
    codes: Integers
    values: tuple[Hashable, ...]

    name: ClassVar[str]
    is_acceptor: ClassVar[bool] = False
    lag: ClassVar[int] = 0
    """The length of an own suffix: how many symbols a state must read to show an output."""

    fixed_values: ClassVar[tuple[Hashable, ...]] = ()
    """Outputs whose codes are the same in every machine of this kind."""

    @classmethod
    def own_suffixes(cls, symbol_count: int) -> list[Word]:
        return [()]

    @classmethod
    def from_codes(
        cls, alphabet: Alphabet, transitions: Integers, codes: Integers, values: Iterable[Hashable]
    ) -> Self:
        """Build from tables that an algorithm made, without checking them."""
        machine = object.__new__(cls)
        machine._store(alphabet, transitions, codes, values)
        return machine

    def _store(
        self, alphabet: Alphabet, transitions: Integers, codes: Integers, values: Iterable[Hashable]
    ) -> None:
        vars(self).update(
            alphabet=alphabet,
            transitions=read_only(np.array(transitions, np.int32, order="C")),
            codes=read_only(np.array(codes, np.int32, order="C").reshape(len(transitions), -1)),
            values=tuple(values),
        )

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.transitions)

    @property
    def goals(self) -> list[int]:
        """The accepting states of a DFA, and all states of the other kinds."""
        return list(range(self.size))

    @cached_property
    def successors(self) -> list[list[int]]:
        """`transitions` as lists, which are several times faster to walk one step at a time."""
        rows: list[list[int]] = self.transitions.tolist()
        return rows

    @cached_property
    def code_rows(self) -> list[list[int]]:
        """`codes` as lists."""
        rows: list[list[int]] = self.codes.tolist()
        return rows

    def walk(self, word: Iterable[int], state: int = 0) -> int:
        """The state after an encoded word."""
        successors = self.successors
        for symbol in word:
            state = successors[state][symbol]
        return state

    def path(self, word: Iterable[int], state: int = 0) -> list[int]:
        """The states before and after each symbol of an encoded word."""
        target = self.transitions.item  # a hypothesis may be walked once: no lists are built
        return [state, *[state := target(state, symbol) for symbol in word]]

    def predict(self, word: Word, state: int = 0) -> Hashable:
        """The output for an encoded word."""
        return self.values[self.codes.item(self.walk(word, state))]

    def trace(self, word: Word, state: int = 0) -> tuple[Hashable, ...]:
        """All that one query of an encoded word shows. It ends with the word's own output."""
        return (self.values[self.codes.item(self.path(word, state)[-1])],)

    def traces(self, words: Iterable[Word]) -> list[tuple[Hashable, ...]]:
        """`trace` for a machine that runs many words: it builds lists first, and walks those."""
        successors, shown, traces = self.successors, self._shown, []
        for word in words:
            state = 0
            for symbol in word:
                state = successors[state][symbol]
            traces.append(shown[state])
        return traces

    @cached_property
    def _shown(self) -> list[tuple[Hashable, ...]]:
        return list(map(tuple, self._output_table.tolist()))

    def minimize(self) -> Self:
        """The smallest equivalent machine, its states numbered by their shortlex-first words."""
        transitions, codes = minimal_tables(self.transitions, self.codes)
        return self.from_codes(self.alphabet, transitions, codes, self.values)

    def over(self, symbols: Sequence[int]) -> Self:
        """The same machine with only these of its symbols."""
        codes = self.codes[:, symbols] if self.lag else self.codes
        alphabet = self.alphabet.select(symbols)
        return self.from_codes(alphabet, self.transitions[:, symbols], codes, self.values)

    @cached_property
    def _output_table(self) -> NDArray[Any]:
        return read_only(np.fromiter(self.values, object, len(self.values))[self.codes])

    def __eq__(self, other: object) -> bool:
        """The same tables. Equivalent machines are equal once minimised."""
        return (
            type(other) is type(self)
            and self.alphabet == other.alphabet
            and np.array_equal(self.transitions, other.transitions)
            and self._output_table.tolist() == other._output_table.tolist()
        )

    def __hash__(self) -> int:
        return hash((self.alphabet, self.transitions.tobytes()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {self.name} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a {self.name} is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_codes, (self.alphabet, self.transitions, self.codes, self.values)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.size} states, {len(self.alphabet)} symbols>"


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array
