"""Files that are given as lists of words, but are something else."""

import re

from lstar.formats.tables import LABEL_NAMES, Table, readings, truth_value
from lstar.passive.columns import WORD_NAMES
from lstar.passive.competitions import SNIFFED_LINES, Lines, is_abbadingo

_LOG = "an event log; put the activities of each case on one line"
_LABELLED = "a file of labelled words, which is named without positive="
_LOG_HEADING = re.compile(
    r"(case|trace|session|event|activity)\W?_?(id|name|type)?|time.?(stamp)?|.*concept:name", re.I
)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d:\d\d:\d\d")
_MAX_TITLE_ROWS = 3  # that may stand above a table
_FEW_ROWS = 5  # in so few, a first row may differ from the rest by chance


def other_form(lines: Lines, is_csv: bool, tokens: bool) -> str | None:
    """What the lines seem to be, unless it is a list."""
    texts = [line for _, line in lines[:SNIFFED_LINES]]
    if re.match(r"\s*(<\?xml.*?>\s*)?(<!--.*?-->\s*)*+<log[\s>]", "\n".join(texts), re.DOTALL):
        return f"XES: {_LOG}"
    if re.match(r'\s*\{.*"word"\s*:', texts[0]):
        return f"JSON Lines: {_LABELLED}"
    if is_abbadingo(lines) and re.match(rf"\s*{len(lines) - 1}\D", texts[0]):
        return f"Abbadingo's form: {_LABELLED}"
    if tokens and {"+", "-"} <= {text.split()[0] for text in texts} <= {"+", "-", "?"}:
        return f"StaMinA's form: {_LABELLED}"
    for table in readings("\n".join(texts), ",\t;|", strict=False):
        if form := _table_form(table, is_csv, tokens):
            return f"CSV: {form}"
    return None


def _table_form(table: Table, is_csv: bool, tokens: bool) -> str | None:
    width = table.width
    rows = [[cell.strip().casefold() for cell in row] for _, row in table.rows if len(row) == width]
    if width < 2 or len(rows) < max(2, len(table.rows) - _MAX_TITLE_ROWS):
        return None
    for index, top in enumerate(rows[:_MAX_TITLE_ROWS]):
        # Symbols come again further down, and headings do not.
        if (below := rows[index + 1 :]) and set(top).isdisjoint(c for row in below for c in row):
            if set(top) & set(LABEL_NAMES) and set(top) & set(WORD_NAMES):
                return _LABELLED
            if sum(bool(_LOG_HEADING.fullmatch(name)) for name in top) >= 2 - (is_csv or tokens):
                return _LOG
    columns = list(zip(*rows[1:], strict=True))
    if (tokens or is_csv) and any(all(map(_MOMENT.search, column)) for column in columns):
        return _LOG
    truths = [{truth_value(cell) for cell in column} for column in columns]
    if is_csv and width == 2 and {True, False} in truths and any(None in t for t in truths):
        return _LABELLED
    is_headed = len(rows) > _FEW_ROWS and all(map(set(rows[0]).isdisjoint, columns))
    return f"a table with a header, perhaps {_LOG}" if is_csv and is_headed else None
