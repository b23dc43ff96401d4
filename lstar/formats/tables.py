"""The CSV reader: labelled examples, as spreadsheets and people write them.

`readings` finds the separator, and a `Table` its width and named columns. What tells a title or a
header from an example depends on the examples: `read_labelled` has the rules for numbers, and
`lstar.passive.columns` those for words.
"""

from __future__ import annotations

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lstar.core.alphabet import brief
from lstar.errors import FormatError, InputError
from lstar.formats.files import read_text

_LABELS = dict.fromkeys(["1", "1.0", "+1", "+", "true", "yes", "positive", "accepted"], True)
_LABELS |= dict.fromkeys(["accept", "valid"], True) | dict.fromkeys(["reject", "invalid"], False)
_LABELS |= dict.fromkeys(
    ["0", "0.0", "-1", "-1.0", "-", "false", "no", "negative", "rejected"], False
)
_BITS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_QUOTED = re.compile(r'(?<![^\s,])"(?:[^"]|"")*+"')
# A comma that stands alone, or the only one, at an end of tokens between blanks.
_COMMA_AS_TOKEN = re.compile(r"(?<!\S),(?!\S)|^(?=\s*\S+\s+\S)(\s*,[^,]*|[^,]*,\s*)$")
LABEL_NAMES = ("label", "class", "target", "accepted")


class Row(NamedTuple):
    line: int
    cells: list[str]


class LabelledTable(NamedTuple):
    path: Path
    names: list[str]
    """Of the columns other than the label; empty without a header."""
    rows: list[Row]
    labels: list[bool]


class Table:
    """The rows that are not blank, under one separator."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
        self.filled = [
            i for i in range(self.width) if any("".join(cells[i : i + 1]) for _, cells in rows)
        ]
        """The columns that hold something. Spreadsheets pad rows with others."""

    def skip_titles(self, count: int) -> None:
        """Drop the first rows. All others must be of one width, but for padding."""
        del self.rows[:count]
        width, needed = self.width, max(self.filled, default=0) + 1
        for line, cells in self.rows:
            if len(cells) < needed or (len(cells) > width and "".join(cells[width:]).strip()):
                raise FormatError(f"line {line}: {len(cells)} values instead of {width}")

    @property
    def headings(self) -> list[str]:
        """The first row, for comparing with names. It may be an example, and no header."""
        return [cell.strip().casefold() for cell in self.rows[0].cells[: self.width]]

    def column(self, given: str | None, usual: Iterable[str]) -> int | None:
        """The one with the given heading, which must exist; or else one with a usual heading."""
        name = pick_name(self.headings, given, usual)
        if given and not name:
            raise FormatError(
                f"it has no column {brief(given)}; it has {brief(self.rows[0].cells)}"
            )
        return self.headings.index(name) if name else None


def readings(
    text: str,
    separators: str,
    *,
    strict: bool = True,
    literal_quotes: bool = False,
    pace: Callable[[Iterable[Row]], Iterable[Row]] = iter,
) -> Iterator[Table]:
    """A table for each separator that splits most rows. A cell may have any length.

    With `literal_quotes`, quotes between tabs are text. The rows pass through `pace`.
    """
    _allow_cells(len(text))
    failures, is_read = {}, False
    for separator in filter(text.__contains__, separators):
        quotes = None if literal_quotes and separator == "\t" else '"'
        reader = csv.reader(io.StringIO(text), delimiter=separator, quotechar=quotes, strict=strict)
        try:
            rows = list(pace(Row(reader.line_num, c) for c in reader if "".join(c).strip()))
        except csv.Error as error:
            failures[separator] = f"line {reader.line_num}: {error}"
            continue
        if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
            is_read = True
            yield Table(rows)
    if failures and strict and not is_read:
        raise FormatError(failures[max(failures, key=text.count)])


def pick_name(names: Collection[str], given: str | None, usual: Iterable[str]) -> str | None:
    return next((n for n in ([given.casefold()] if given else usual) if n in names), None)


def in_file(path: Path, error: FormatError) -> FormatError:
    return FormatError(f"{path}{', ' if str(error).startswith('line') else ': '}{error}")


def _allow_cells(length: int) -> None:
    # The limit is the whole process's, so it is only ever raised. It is a C long.
    csv.field_size_limit(max(csv.field_size_limit(), min(length, 2**31 - 1)))


def parse_tokens(text: str) -> tuple[str, ...]:
    """Tokens between commas, quoted as in CSV where need be; without a comma, between blanks."""
    if "," not in text and '"' not in text:
        return tuple(text.split())
    unquoted = _QUOTED.sub("q", text)
    if _COMMA_AS_TOKEN.search(unquoted):
        raise InputError(
            f"in {brief(text)} a comma may be a token or a separator; write the token as "
            '",", or put commas between all tokens and no blank before them'
        )
    _allow_cells(len(text))
    try:
        separator = "," if "," in unquoted else " "
        [fields] = csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True)
    except csv.Error as error:
        raise InputError(f"cannot split {brief(text)} into tokens: {error}") from None
    return tuple(filter(None, fields))


def truth_value(text: str) -> bool | None:
    """What a label says, in any of its usual spellings."""
    return _LABELS.get(text.strip().casefold().replace(",", ".").replace("−", "-"))


def read_truth(line: int, label: object, advice: str) -> bool:
    if (truth := truth_value(str(label))) is None:
        raise FormatError(
            f"line {line}: the label {brief(label)} is not 1 or 0, true or false, or yes or no; "
            + advice
        )
    return truth


def read_labelled(path: Path, label: str | None = None) -> LabelledTable:
    """The label is the named column, or one with a usual name, or else the last."""
    text = read_text(path)
    try:
        for table in readings(text, "\t;|,"):  # the comma last, since numbers may hold it too
            return _labelled(path, table, label)
    except FormatError as error:
        raise in_file(path, error) from None
    raise FormatError(f"{path} has no rows with an example and a label")


def _labelled(path: Path, table: Table, label: str | None) -> LabelledTable:
    # No number is blank, so here blank cells at the end of a row are always padding.
    table = Table([Row(line, _trimmed(cells)) for line, cells in table.rows])
    width = table.width
    table.skip_titles(
        next(n for n, row in enumerate(table.rows) if not _is_title(row.cells, width))
    )
    first, column = table.headings, table.column(label, LABEL_NAMES)
    # A row with numbers is data, however bad its label, so that a typo never drops it.
    has_header = column is not None or (
        first[-1] not in _LABELS and not any(x in _BITS or _is_number(x) for x in first)
    )
    column = width - 1 if column is None else column
    kept = [i for i in range(width) if i != column and (first[i] or i or not has_header)]
    names = [table.rows[0].cells[i].strip() for i in kept] if has_header else []
    if not (rows := table.rows[has_header:]):
        raise FormatError("it has no examples")
    labels = [read_truth(n, cells[column], "label= names another column") for n, cells in rows]
    return LabelledTable(path, names, [Row(n, [c[i] for i in kept]) for n, c in rows], labels)


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: next(n for n in range(len(cells), 0, -1) if cells[n - 1].strip())]


def _is_title(cells: list[str], width: int) -> bool:
    return len(cells) < width and truth_value(cells[-1]) is None and not any(map(_is_number, cells))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*[+-]?[.,]?\d[\d.,eE+-]*\s*", cell))


def numbers(table: LabelledTable, columns: Sequence[int]) -> NDArray[np.float64]:
    """A decimal comma is read as one, unless the file leaves open whether it groups thousands."""
    cells = [row[column] for _, row in table.rows for column in columns]
    distinct = {cell: _number(cell) for cell in dict.fromkeys(cells)}

    def place(cell: str) -> str:
        return f"{table.path}, line {table.rows[cells.index(cell) // len(columns)].line}"

    with_comma = [cell for cell in distinct if "," in cell]
    if with_comma and (
        any("." in cell for cell in distinct)
        or all(re.fullmatch(r"\s*[+-]?[1-9]\d{0,2},\d{3}\s*", cell) for cell in with_comma)
    ):
        raise FormatError(
            f"{place(with_comma[0])}: the comma in {brief(with_comma[0])} may mark decimals or "
            "thousands; write numbers with a decimal point, and no grouping"
        )
    if bad := [cell for cell, value in distinct.items() if not math.isfinite(value)]:
        raise FormatError(
            f"{place(bad[0])}: {brief(bad[0])} is not a number; features= picks columns"
        )
    values = np.fromiter(map(distinct.__getitem__, cells), float, len(cells))
    return values.reshape(len(table.rows), len(columns))


def _number(cell: str) -> float:
    try:
        return float(_BITS.get(cell.strip().lower()) or cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
