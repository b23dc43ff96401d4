"""Labelled examples in CSV files, as spreadsheets and people write them."""

from __future__ import annotations

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lstar.alphabet import brief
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


def csv_rows(text: str, separator: str, **dialect: Any) -> Iterator[Row]:
    """The rows that are not blank. A cell may have any length."""
    _allow_cells(len(text))
    dialect.setdefault("strict", True)
    reader = csv.reader(io.StringIO(text), delimiter=separator, **dialect)
    try:
        yield from (Row(reader.line_num, cells) for cells in reader if "".join(cells).strip())
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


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


def read_labelled(path: Path, label: str | None = None) -> LabelledTable:
    """The label is the named column, or one with a usual name, or else the last."""
    rows = _rows(path)
    first = [cell.strip() for cell in rows[0].cells]
    folded = [cell.casefold() for cell in first]
    wanted = LABEL_NAMES if label is None else [label.casefold()]
    column = next((folded.index(name) for name in wanted if name in folded), None)
    if column is None and label is not None:
        raise FormatError(f"{path} has no column {brief(label)}; it has {', '.join(first)}")
    # A row with numbers is data, however bad its label, so that a typo never drops it.
    has_header = column is not None or (
        folded[-1] not in _LABELS and not any(x in _BITS or _is_number(x) for x in folded)
    )
    column = len(first) - 1 if column is None else column
    kept = [i for i in range(len(first)) if i != column and (first[i] or i or not has_header)]
    rows, labels = rows[has_header:], []
    if not rows:
        raise FormatError(f"{path} has no examples")
    for line, cells in rows:
        if (truth := truth_value(cells[column])) is None:
            raise FormatError(
                f"{path}, line {line}: the label {brief(cells[column])} is not 1 or 0, true or "
                "false, or yes or no; --label names another column"
            )
        labels.append(truth)
    names = [first[i] for i in kept] if has_header else []
    return LabelledTable(path, names, [Row(n, [c[i] for i in kept]) for n, c in rows], labels)


def _rows(path: Path) -> list[Row]:
    """Rows of one width, without blank rows, empty last columns, comments or a title."""
    text = read_text(path)
    best: list[Row] = []
    for separator in "\t;|,":  # the comma last, since numbers may hold it too
        try:
            rows = list(csv_rows(text, separator))
        except FormatError as error:
            if separator == ",":
                raise FormatError(f"{path}, {error}") from None
            continue
        if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
            best = rows
            break
    if not best:
        raise FormatError(f"{path} has no rows with an example and a label")
    width = Counter(map(_filled, best)).most_common(1)[0][0]
    while _filled(best[0]) < width and not any(map(_is_number, best[0].cells)):
        if best[0].cells[_filled(best[0]) - 1].strip().casefold() in _LABELS:
            break
        del best[0]
    for row in best:
        if _filled(row) != width:
            raise FormatError(f"{path}, line {row.line}: {_filled(row)} values instead of {width}")
    return [Row(line, cells[:width]) for line, cells in best]


def _filled(row: Row) -> int:
    """The number of cells up to the last that holds something."""
    return next(n for n in range(len(row.cells), 0, -1) if row.cells[n - 1].strip())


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
            f"{place(bad[0])}: {brief(bad[0])} is not a number; --features picks columns"
        )
    values = np.fromiter(map(distinct.__getitem__, cells), float, len(cells))
    return values.reshape(len(table.rows), len(columns))


def _number(cell: str) -> float:
    try:
        return float(_BITS.get(cell.strip().lower()) or cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
