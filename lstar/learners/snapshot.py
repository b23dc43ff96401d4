"""An observation table at one moment, in the user's symbols, to read and to print."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property

from lstar.alphabet import Alphabet, Integers, Symbols, Word, brief
from lstar.errors import InputError
from lstar.prefixes import PrefixTree
from lstar.render.labels import output_label, word_label


class TableSnapshot:
    def __init__(
        self,
        alphabet: Alphabet,
        tree: PrefixTree,
        short: Integers,
        suffixes: Sequence[Word],
        cells: Integers,
        outputs: Sequence[Hashable],
    ) -> None:
        self._alphabet = alphabet
        self._tree = tree
        self._short = short
        self._suffixes = tuple(suffixes)
        self._cells = cells
        self._outputs = outputs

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

    def row(self, word: Symbols) -> tuple[Hashable, ...]:
        row = self._rows.get(self._alphabet.decode(self._alphabet.encode(word)))
        if row is None:
            raise InputError(f"{brief(word)} is neither in S nor in S·A")
        return tuple(self._outputs[code] for code in self._cells[row].tolist())

    @cached_property
    def _rows(self) -> dict[Symbols, int]:
        """S, then the rest of S·A."""
        rows = dict.fromkeys([*self._short.tolist(), *range(len(self._cells))])
        return {self._spell(row): row for row in rows}

    def _spell(self, row: int) -> Symbols:
        return self._alphabet.decode(self._tree.word(row))

    def __str__(self) -> str:
        """As in the paper: E across the top, S above the line, and S·A below it."""
        grid = [["T", *map(word_label, self.E)]]
        for word in self._rows:
            cells = [int(cell) if isinstance(cell, bool) else cell for cell in self.row(word)]
            grid.append([word_label(word), *map(output_label, cells)])
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = [
            f"{label:{widths[0]}} | {'  '.join(map(str.ljust, cells, widths[1:]))}".rstrip()
            for label, *cells in grid
        ]
        rule = "-" * (widths[0] + 1) + "+" + "-" * (sum(widths[1:]) + 2 * len(widths) - 3)
        end_of_s = 1 + len(self._short)
        return "\n".join([lines[0], rule, *lines[1:end_of_s], rule, *lines[end_of_s:]])
