"""The observation table (S, E, T) of Angluin, "Learning regular sets from queries and
counterexamples" (1987).

It departs from the paper in two ways. T holds any output, not just 0 or 1, and E starts with the
kind's own suffixes, so that one table serves DFAs, Moore and Mealy machines. And `close` moves all
missing rows into S at once, so that the teacher is asked in blocks.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from lstar.core.alphabet import Codebook, Integers, Symbols, Word, brief
from lstar.core.arrays import row_keys, with_room
from lstar.core.prefixes import PrefixTree
from lstar.errors import InputError
from lstar.learners.snapshot import Breach, TableSnapshot
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle, Teacher, as_oracle

_NONE = -1


class Inconsistency(NamedTuple):
    """row(first) = row(second), yet T(first·symbol·suffix) ≠ T(second·symbol·suffix)."""

    first: Symbols
    second: Symbols
    symbol: Hashable
    suffix: Symbols


class ObservationTable:
    """Rows are the words of S and S·A, columns the words of E. Only changing it asks queries."""

    def __init__(self, teacher: Teacher | MembershipOracle) -> None:
        self._oracle = as_oracle(teacher)
        self._alphabet = self._oracle.alphabet
        self._codebook = Codebook(self._oracle.kind.fixed_values)
        self._suffixes = self._oracle.kind.own_suffixes(len(self._alphabet))
        self._own_columns = list(range(len(self._suffixes)))

        # A row is a node of the tree. S is known by positions: `_short[position]` is a row, and
        # `_extensions[position, a]` is that row followed by a.
        self._tree = PrefixTree()
        self._short: Integers = np.empty(0, np.int32)
        self._extensions: Integers = np.empty((0, len(self._alphabet)), np.int32)
        self._cells: Integers = np.empty((0, 0), np.uint8)
        # `_match[row]` is the first position in S with the same cells. It makes closedness and
        # consistency array comparisons, and a new column revisits only the rows that it splits.
        self._match: Integers = np.empty(0, np.int32)
        self._position_of_cells: dict[bytes, int] = {}
        self._breaches: list[Breach] = []

        self._fill_rows(range(1))
        self._move_to_s(np.zeros(1, np.int32))

    @property
    def S(self) -> list[Symbols]:
        return self.snapshot().S

    @property
    def E(self) -> list[Symbols]:
        return self.snapshot().E

    @property
    def T(self) -> dict[tuple[Symbols, Symbols], Hashable]:
        return self.snapshot().T

    def row(self, word: Symbols) -> tuple[Hashable, ...]:
        return self.snapshot().row(word)

    def is_closed(self) -> bool:
        """Whether every row of S·A also stands in S."""
        return not self._unmatched().size

    def unclosed(self) -> list[Symbols]:
        """The words of S·A whose rows are missing from S."""
        return [self._spell(row) for row in self._unmatched().tolist()]

    def close(self) -> None:
        """Move one word for each missing row into S. Their extensions may be missing in turn."""
        rows = self._unmatched()[::-1]  # reversed, so that the earliest of equal rows wins
        if rows.size:
            firsts = dict(zip(self._keys(rows), rows.tolist(), strict=True))
            missing = np.sort(np.fromiter(firsts.values(), np.int32))
            self._breaches.append(("closedness", missing))
            self._move_to_s(missing)

    def is_consistent(self) -> bool:
        """Whether equal rows of S stay equal after every symbol."""
        return self.inconsistency() is None

    def inconsistency(self) -> Inconsistency | None:
        if not (found := self._find_inconsistency()):
            return None
        rows, (symbol, *suffix) = found
        first, second = map(self._spell, rows.tolist())
        return Inconsistency(first, second, self._alphabet[symbol], self._alphabet.decode(suffix))

    def _find_inconsistency(self) -> tuple[Integers, Word] | None:
        """Two equal rows of S, and the a·e that tells them apart."""
        if len(self._position_of_cells) == len(self._short):
            return None
        cells = self._cells[:, : len(self._suffixes)]
        earlier = self._match[self._short]
        repeats = np.flatnonzero(earlier != np.arange(len(earlier)))
        ones, others = self._extensions[earlier[repeats]], self._extensions[repeats]
        suspects = (self._match[ones] != self._match[others]) | (self._match[ones] == _NONE)
        for index, symbol in np.argwhere(suspects).tolist():
            columns = np.flatnonzero(cells[ones[index, symbol]] != cells[others[index, symbol]])
            if columns.size:
                rows = self._short[[earlier[repeats[index]], repeats[index]]]
                return rows, (symbol, *self._suffixes[columns[0]])
        return None

    def make_consistent(self) -> None:
        """Mend one inconsistency, if there is any, by adding symbol·suffix to E."""
        if found := self._find_inconsistency():
            self._breaches.append(("consistency", found[0]))
            self.add_suffix(self._alphabet.decode(found[1]))

    def add_prefix(self, word: Symbols) -> None:
        """Add a word and all its prefixes to S."""
        position = 0
        for symbol in self._alphabet.encode(word):
            row = self._extensions[position, symbol]
            if row not in self._short:
                self._move_to_s(np.array([row]))
            position = int((self._short == row).argmax())

    def add_suffix(self, word: Symbols) -> None:
        """Add a word to E."""
        suffix = self._alphabet.encode(word)
        if len(suffix) < self._oracle.kind.lag:
            raise InputError(f"a {self._oracle.kind.name} has no output for {brief(word)}")
        if suffix in self._suffixes:
            return
        rows, column = self._tree.size, len(self._suffixes)
        self._fill(range(rows), [suffix], column)
        self._suffixes.append(suffix)
        self._index_s()
        answers, match = self._cells[:rows, column].copy(), self._match[:rows]
        self._look_up(np.flatnonzero((match == _NONE) | (answers != answers[self._short][match])))

    def add_symbol(self) -> None:
        """Extend S·A, and E if need be, after the oracle's alphabet has grown by one symbol."""
        symbol, self._alphabet = len(self._alphabet), self._oracle.alphabet
        added = self._tree.add(self._short, np.full(len(self._short), symbol))
        self._extensions = np.column_stack([self._extensions, np.array(added, np.int32)])
        self._fill_rows(added)
        for suffix in self._oracle.kind.own_suffixes(symbol + 1)[len(self._own_columns) :]:
            self._own_columns.append(len(self._suffixes))
            self.add_suffix(self._alphabet.decode(suffix))

    def hypothesis(self) -> Automaton:
        """The machine whose states are the distinct rows of S."""
        if not self.is_closed():
            raise InputError(f"the table is not closed: S lacks row({self.unclosed()[0]!r})")
        if found := self.inconsistency():
            raise InputError(f"the table is not consistent: {found}")
        positions = np.fromiter(self._position_of_cells.values(), np.int32)
        state_at = np.empty(len(self._short), np.int32)
        state_at[positions] = np.arange(len(positions))
        self._state_rows = self._short[positions]
        return self._oracle.kind.from_codes(
            self._alphabet,
            state_at[self._match[self._extensions[positions]]],
            self._cells[self._state_rows[:, None], self._own_columns],
            self._codebook.outputs,
        )

    def access_word(self, state: int) -> Word:
        """The encoded word in S that stands for a state of the last hypothesis."""
        return self._tree.word(self._state_rows.item(state))

    def snapshot(self) -> TableSnapshot:
        """The table as it is now. Cells are only ever appended, so nothing is copied."""
        cells = self._cells[: self._tree.size, : len(self._suffixes)]
        suffixes, outputs, breaches = self._suffixes[:], self._codebook.outputs, self._breaches[:]
        return TableSnapshot(
            self._alphabet, self._tree, self._short, suffixes, cells, outputs, breaches
        )

    def __str__(self) -> str:
        return str(self.snapshot())

    def _repr_html_(self) -> str:
        return self.snapshot()._repr_html_()

    def _move_to_s(self, rows: Integers) -> None:
        for position, key in enumerate(self._keys(rows), len(self._short)):
            self._position_of_cells.setdefault(key, position)
        self._oracle.budget.allow_states(len(self._position_of_cells))
        self._short = np.concatenate([self._short, rows])
        self._look_up(self._unmatched())
        width = len(self._alphabet)
        added = self._tree.add(np.repeat(rows, width), np.tile(np.arange(width), len(rows)))
        block = np.arange(added.start, added.stop, dtype=np.int32).reshape(-1, width)
        self._extensions = np.concatenate([self._extensions, block])
        self._fill_rows(added)

    def _fill_rows(self, rows: range) -> None:
        self._fill(rows, self._suffixes, 0)
        self._match = with_room(self._match, rows.stop)
        self._look_up(np.arange(rows.start, rows.stop))

    def _fill(self, rows: range, suffixes: list[Word], first_column: int) -> None:
        codes = self._oracle.ask_table(self._tree, rows, suffixes, self._codebook)
        if len(self._codebook) > 1 << (8 * self._cells.itemsize):
            self._cells = self._cells.astype(np.min_scalar_type(len(self._codebook)))
            self._index_s()
        last_column = first_column + len(suffixes)
        self._cells = with_room(self._cells, rows.stop, last_column)
        self._cells[rows.start : rows.stop, first_column:last_column] = codes

    def _index_s(self) -> None:
        index = self._position_of_cells = {}
        if self._short.size:
            for position, key in enumerate(self._keys(self._short)):
                index.setdefault(key, position)

    def _look_up(self, rows: Integers) -> None:
        positions = map(self._position_of_cells.get, self._keys(rows), repeat(_NONE))
        self._match[rows] = np.fromiter(positions, np.int32, len(rows))

    def _keys(self, rows: Integers) -> list[bytes]:
        return row_keys(self._cells[rows, : len(self._suffixes)])

    def _unmatched(self) -> Integers:
        return np.flatnonzero(self._match[: self._tree.size] == _NONE)

    def _spell(self, row: int) -> Symbols:
        return self._alphabet.decode(self._tree.word(row))


def table_of(learner: object) -> ObservationTable | None:
    """A user's learner may keep anything else under that name."""
    table = getattr(learner, "table", None)
    return table if isinstance(table, ObservationTable) else None
