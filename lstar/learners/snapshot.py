"""An observation table at one moment, in the user's symbols, to read and to print."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Literal, TypeAlias

from lstar.core.alphabet import Alphabet, Integers, Symbols, Word, brief
from lstar.core.notebook import html_table
from lstar.core.prefixes import PrefixTree
from lstar.errors import InputError
from lstar.render.labels import output_label, word_label

Breach: TypeAlias = tuple[Literal["closedness", "consistency"], Integers]
"""Rows that kept the table from being closed or consistent, until that was mended."""

_NOTEBOOK_ROWS, _NOTEBOOK_COLUMNS = 200, 40


@dataclass(frozen=True, eq=False, repr=False)
class TableSnapshot:
    _alphabet: Alphabet
    _tree: PrefixTree
    _short: Integers
    _suffixes: Sequence[Word]
    _cells: Integers
    _outputs: Sequence[Hashable]
    _breaches: Sequence[Breach]

    @property
    def S(self) -> list[Symbols]:
        """The prefixes, in the order in which they were added."""
        return [self._spell(row) for row in self._short.tolist()]

    @property
    def E(self) -> list[Symbols]:
        """The suffixes, in the order in which they were added."""
        return [self._alphabet.decode(suffix) for suffix in self._suffixes]

    @property
    def T(self) -> dict[tuple[Symbols, Symbols], Hashable]:
        """`T[s, e]` is the target's output for s·e, for s in S or S·A and e in E."""
        suffixes = self.E
        return {
            (prefix, suffix): output
            for prefix in self._rows
            for suffix, output in zip(suffixes, self.row(prefix), strict=True)
        }

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._cells), len(self._suffixes)

    def row(self, word: Symbols) -> tuple[Hashable, ...]:
        row = self._rows.get(self._alphabet.decode(self._alphabet.encode(word)))
        if row is None:
            raise InputError(f"{brief(word)} is neither in S nor in S·A")
        return tuple(self._outputs[code] for code in self._cells[row].tolist())

    def breaches_since(self, earlier: TableSnapshot | None) -> dict[int, str]:
        """For each row that broke a property after an earlier snapshot, that property."""
        seen = len(earlier._breaches) if earlier and earlier._tree is self._tree else 0
        latest = sorted(self._breaches[seen:], key=lambda breach: breach[0])
        return {row: name for name, rows in latest for row in rows.tolist()}

    def row_order(self, most: int | None = None) -> list[int]:
        """S, then the rest of S·A."""
        rest = (row for row in range(len(self._cells)) if row not in self._positions)
        return list(islice(chain(self._positions, rest), most))

    def rank(self, row: int) -> tuple[int, int]:
        """A key that sorts rows into that order."""
        return (0, self._positions[row]) if row in self._positions else (1, row)

    def grid(self, rows: Iterable[int], columns: Sequence[int]) -> list[list[str]]:
        """The texts of some rows and columns, with their headings."""
        shown = [output_label(int(o) if isinstance(o, bool) else o) for o in self._outputs]
        head = ["T", *(word_label(self._alphabet.decode(self._suffixes[c])) for c in columns)]
        return [head] + [
            [word_label(self._spell(row)), *(shown[self._cells[row, c]] for c in columns)]
            for row in rows
        ]

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {row: position for position, row in enumerate(self._short.tolist())}

    @cached_property
    def _rows(self) -> dict[Symbols, int]:
        return {self._spell(row): row for row in self.row_order()}

    def _spell(self, row: int) -> Symbols:
        return self._alphabet.decode(self._tree.word(row))

    def __str__(self) -> str:
        """As in the paper: E across the top, S above the line, and S·A below it."""
        grid = self.grid(self.row_order(), range(len(self._suffixes)))
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = [
            f"{label:{widths[0]}} | {'  '.join(map(str.ljust, cells, widths[1:]))}".rstrip()
            for label, *cells in grid
        ]
        rule = "-" * (widths[0] + 1) + "+" + "-" * (sum(widths[1:]) + 2 * len(widths) - 3)
        end_of_s = 1 + len(self._short)
        return "\n".join([lines[0], rule, *lines[1:end_of_s], rule, *lines[end_of_s:]])

    def _repr_html_(self) -> str:
        height, width = self.shape
        head, *body = self.grid(self.row_order(_NOTEBOOK_ROWS), range(width)[:_NOTEBOOK_COLUMNS])
        table = html_table([head], body[: len(self._short)], body[len(self._short) :])
        is_cut = height > _NOTEBOOK_ROWS or width > _NOTEBOOK_COLUMNS
        return table + is_cut * f"<p>A part of {height:,} rows × {width:,} columns.</p>"
