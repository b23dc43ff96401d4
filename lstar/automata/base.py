"""What `Dfa`, `Moore` and `Mealy` share: one representation, read in three ways.

Each kind gives one output for a word: a DFA its verdict, a Moore machine the output of the state
reached, a Mealy machine the output of the last transition. Algorithms see only that function and
`own_suffixes`, the suffixes that reveal a state's own outputs, so none needs to know the kind.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lstar.alphabet import Alphabet, Codebook, Integers, Symbols, Word
from lstar.automata import language
from lstar.automata.batches import WordBatch
from lstar.automata.compare import shortest_difference
from lstar.automata.minimize import minimal_tables
from lstar.errors import InputError

if TYPE_CHECKING:
    import networkx

    from lstar.automata.combine import Difference
    from lstar.automata.limits import Outline


class Automaton:
    """A complete deterministic machine that starts in state 0.

    `transitions[state, i]` is the state after `alphabet[i]`. `values[codes[state, j]]` is the
    output for `own_suffixes(...)[j]` read from that state.
    """

    alphabet: Alphabet
    transitions: Integers
    codes: Integers
    values: tuple[Hashable, ...]

    outline: Outline | None = None
    """A smaller DFA and limits on length, if this one was made from those."""

    name: ClassVar[str]
    key: ClassVar[str]
    """The kind, as files and options spell it."""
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

    def _check_and_store(
        self, symbols: Iterable[Hashable], transitions: ArrayLike, outputs: Sequence[Hashable]
    ) -> None:
        alphabet = Alphabet(symbols)
        table = _checked_transitions(transitions, len(alphabet))
        needed = len(table) * len(self.own_suffixes(len(alphabet)))
        if len(outputs) != needed:
            raise InputError(
                f"this {self.name} of {len(table)} states needs {needed} outputs, "
                f"not {len(outputs)}"
            )
        codebook = Codebook(self.fixed_values)
        self._store(alphabet, table, codebook.encode(outputs), codebook.outputs)

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.transitions)

    @property
    def core(self) -> Automaton:
        """The machine without its limits on length, as it is saved and drawn."""
        return self.outline.core if self.outline else self

    @property
    def goals(self) -> list[int]:
        """The states in which a word has come to something: for a DFA, the accepting ones."""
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

    def separating_word(self, other: Automaton) -> Symbols | None:
        """A shortest word with different outputs, or None. The empty word is falsy: use `is`."""
        word = shortest_difference(self, other)
        return None if word is None else self.alphabet.decode(word)

    def equivalent(self, other: Automaton) -> bool:
        return shortest_difference(self, other) is None

    def differences(self, other: Automaton, count: int = 3) -> list[Difference]:
        """The shortest words that differ, with both outputs: for DFAs, `count` each way."""
        from lstar.automata.combine import differences

        return differences(self, other, count)

    def covering_words(self) -> list[Symbols]:
        """A small test suite: words that together take every reachable transition."""
        return [self.alphabet.decode(word) for word in language.covering_words(self)]

    def _end_states(self, words: Iterable[Symbols]) -> Integers:
        if isinstance(words, str):
            raise InputError("classify takes a list of words, not one word")
        batch = WordBatch()
        batch.extend_flat(*self.alphabet.encode_many(list(words)))
        return batch.end_states(self.transitions)

    def to_networkx(self) -> networkx.MultiDiGraph:
        """One node per state, and one edge per transition with its symbol as key and attribute."""
        import networkx

        graph = networkx.MultiDiGraph(start=0, kind=self.name, alphabet=tuple(self.alphabet))
        graph.add_nodes_from((state, self._state_data(state)) for state in range(self.size))
        graph.add_edges_from(
            (state, target, self.alphabet[index], self._transition_data(state, index))
            for state, row in enumerate(self.successors)
            for index, target in enumerate(row)
        )
        return graph

    def _state_data(self, state: int) -> dict[str, Any]:
        return {}

    def _transition_data(self, state: int, index: int) -> dict[str, Any]:
        return {"symbol": self.alphabet[index]}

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

    def _repr_svg_(self) -> str | None:
        from lstar.render.notebook import inline_svg

        return inline_svg(self)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array


def _checked_transitions(transitions: ArrayLike, symbol_count: int) -> Integers:
    shape = f"transitions must be a table of integers, states × {symbol_count} symbols"
    try:
        table = np.asarray(transitions)
    except ValueError:
        raise InputError(f"{shape}; its rows differ in length") from None
    if table.ndim != 2 or table.shape[1] != symbol_count or not len(table):
        raise InputError(f"{shape}; its shape is {table.shape}")
    if table.dtype.kind not in "iu":
        raise InputError(f"{shape}; it holds other values")
    outside = table[(table < 0) | (table >= len(table))]
    if outside.size:
        raise InputError(
            f"a transition leads to {outside[0]}, but the states are 0 to {len(table) - 1}"
        )
    return table
