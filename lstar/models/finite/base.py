"""What `Dfa`, `Moore` and `Mealy` share as models: their tables, checked, saved and shown."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from lstar.core.alphabet import Alphabet, Codebook, Integers, Symbols
from lstar.core.result import counted
from lstar.core.values import StandIns, from_plain, to_plain
from lstar.errors import FormatError, InputError
from lstar.models.finite import combine, language
from lstar.models.finite.analysis import dead_states
from lstar.models.finite.batches import WordBatch
from lstar.models.finite.compare import shortest_difference
from lstar.models.finite.limits import Outline
from lstar.models.finite.table import Table
from lstar.models.finite.view import View, neighbourhood
from lstar.models.protocol import Model, required
from lstar.render.labels import output_label
from lstar.render.picture import Picture, check_drawable


class Automaton(Table, Model):
    """A complete deterministic machine that starts in state 0."""

    outline: Outline | None = None
    """A smaller DFA and limits on length, if this one was made from those."""

    drawn_fields: ClassVar[tuple[str, str]] = ("transitions", "outputs")

    def __init__(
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
    def core(self) -> Automaton:
        """The machine without its limits on length, as it is saved and drawn."""
        return self.outline.core if self.outline else self

    @property
    def limit_labels(self) -> list[str]:
        return [x.describe(self.alphabet) for x in self.outline.limits] if self.outline else []

    def separating_word(self, other: Automaton) -> Symbols | None:
        """A shortest word with different outputs, or None. The empty word is falsy: use `is`."""
        word = shortest_difference(self, other)
        return None if word is None else self.alphabet.decode(word)

    def equivalent(self, other: Automaton) -> bool:
        return shortest_difference(self, other) is None

    def differences(self, other: Automaton, count: int = 3) -> list[combine.Difference]:
        """The shortest words that differ, with both outputs: for DFAs, `count` each way."""
        return combine.differences(self, other, count)

    def covering_words(self) -> list[Symbols]:
        """A small test suite: words that together take every reachable transition."""
        return [self.alphabet.decode(word) for word in language.covering_words(self)]

    def avoiding(self, symbols: Collection[Hashable]) -> Self:
        kept = [index for index, symbol in enumerate(self.alphabet) if symbol not in symbols]
        if len(kept) in (0, len(self.alphabet)):
            return self
        smaller = self.over(kept)
        return self if 0 in dead_states(smaller) else smaller

    def storable(self) -> Self:
        if not self._has_lookalikes():
            return self
        values = map(StandIns().storable, self.values)
        return self.from_codes(self.alphabet, self.transitions, self.codes, values)

    def _has_lookalikes(self) -> bool:
        return len({from_plain(to_plain(value)) for value in self.values}) < len(self.values)

    def to_data(self) -> dict[str, Any]:
        if self._has_lookalikes():
            raise FormatError("two different outputs would be written alike")
        values = [to_plain(value) for value in self.values]
        rows = [[values[code] for code in row] for row in self.codes.tolist()]
        outputs = rows if self.lag else [output for (output,) in rows]
        return dict(zip(self.drawn_fields, (self.transitions.tolist(), outputs), strict=True))

    @classmethod
    def from_data(cls, alphabet: Alphabet, data: dict[str, Any]) -> Automaton:
        outputs: Any = from_plain(required(data, cls.drawn_fields[1], list))
        if cls.lag and not all(isinstance(row, tuple) for row in outputs):
            raise FormatError('"outputs" must hold one list per state')
        return cls(alphabet, required(data, "transitions", list), outputs)

    def picture(
        self, show_dead: bool = False, around: Iterable[int] | None = None, exact: bool = False
    ) -> Picture:
        """Limits on length are not drawn, but written below."""
        core = self.core
        only = None if around is None else neighbourhood(core, around, show_dead)
        view = View(core, show_dead, only)
        if not exact:  # refuse before the labels are made
            check_drawable(core.size if only is None else len(only), "states")
            check_drawable(len(view.arrows), "arrows")
        return view.picture(exact)._replace(footnotes=self.limit_labels)

    def describe(self, briefly: bool = False) -> str:
        if briefly and not self.outline:
            return super().describe(briefly)
        core = self.core
        dead = " (one is the dead state)" if core.size > 1 and dead_states(core) else ""
        size = f"{counted(core.size, 'state')}{dead} over {counted(len(self.alphabet), 'symbol')}"
        return "; ".join([f"a {self.name} with {size}", *self.limit_labels]) + "."

    def details(self) -> tuple[dict[str, str], dict[str, Any]]:
        (fields, facts), minimal = super().details(), self.minimize()
        if self.outline:
            fields["Model"] += f" Written out, it has {self.size:,} states."
        else:
            size = "minimal" if minimal.size == self.size else f"{minimal.size:,} when minimised"
            fields["Model"] = f"a {self.name} with {counted(self.size, 'state')} ({size})."
        more_fields, more_facts = minimal._behaviour()
        return fields | more_fields, facts | {"minimal_states": minimal.size} | more_facts

    def _behaviour(self) -> tuple[dict[str, str], dict[str, Any]]:
        """The part of `details` that depends on the kind, for a minimal machine."""
        outputs = tuple(self.values[code] for code in np.unique(self.codes))
        return {"Outputs": ", ".join(map(output_label, outputs))}, {"outputs": to_plain(outputs)}

    def _end_states(self, words: Iterable[Symbols]) -> Integers:
        if isinstance(words, str):
            raise InputError("classify takes a list of words, not one word")
        batch = WordBatch()
        batch.extend_flat(*self.alphabet.encode_many(list(words)))
        return batch.end_states(self.transitions)

    def to_networkx(self) -> Any:
        """A `MultiDiGraph`: each transition is an edge, with its symbol as key and attribute."""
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
