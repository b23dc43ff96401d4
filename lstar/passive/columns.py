"""Words and labels in CSV and TSV files. A word may be empty, or look like anything."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection
from difflib import get_close_matches

from lstar.alphabet import brief
from lstar.errors import FormatError
from lstar.formats.tables import LABEL_NAMES, Row, csv_rows, truth_value
from lstar.passive.deadline import paced

WORD_NAMES = ("word", "string", "text", "input", "inputs", "sequence", "trace")
_LABEL_NAMES = (*LABEL_NAMES, "outputs", "output")
_VERDICTS = {"accept", "accepted", "valid", "positive", "reject", "rejected", "invalid", "negative"}
_HEADING = re.compile(r"valid|label|class|result|accept|match|expect|verdict|^is\b|^is_|^ok\b")
_FEW_ROWS, _MANY_ROWS = 4, 10_000
_NO_ROWS = "it has no rows with a word and a label; a plain list of words goes with --positive"


def label_name(names: Collection[str], given: str | None) -> str | None:
    return next((n for n in ([given.casefold()] if given else _LABEL_NAMES) if n in names), None)


def word_rows(
    text: str, suffix: str, word: str | None, label: str | None, truths: bool
) -> list[tuple[int, str, str]]:
    """The line, word and label of each row. The separator is the one under which most rows work."""
    readings, failures = [], []
    for separator in "\t,;|" if suffix == ".tsv" else ",\t;|":
        try:
            rows = _rows(text, separator) if separator in text else []
            if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
                readings.append(_columns(rows, word, label, truths))
        except FormatError as error:
            failures.append(error)
    if readings:
        # Under a wrong separator, pieces of words end up among the labels.
        return min(readings, key=lambda rows: len({row[2] for row in rows}) / len(rows))
    raise (failures or [FormatError(_NO_ROWS)])[0]


def _rows(text: str, separator: str) -> list[Row]:
    # Many programs write TSV without quoting. Quotes count there if needed, or on all rows.
    quoted = re.findall(r'(?m)(?:^|\t)"([^"\t\n]*)"(?:\t|$)', text) if separator == "\t" else []
    literal = 0 < len(quoted) < text.count("\n") - 1 and any(quoted)
    quoting = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    return list(paced(csv_rows(text, separator, quoting=quoting)))


def _columns(
    rows: list[Row], word: str | None, label: str | None, truths: bool
) -> list[tuple[int, str, str]]:
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    filled = [i for i in range(width) if any("".join(cells[i : i + 1]) for _, cells in rows)]
    rows = rows[_title_rows(rows, truths, {word, label}) :]
    for line, cells in paced(rows):
        if "".join(cells[width:]).strip() or len(cells) <= max(filled, default=0):
            raise FormatError(f"line {line}: {len(cells)} values instead of {width}")
    names = [cell.strip().casefold() for cell in rows[0].cells]
    for given in filter(None, (word, label)):
        if given.casefold() not in names:
            raise FormatError(f"it has no column {brief(given)}; it has {brief(rows[0].cells)}")
    word_name = next((n for n in ([word.casefold()] if word else WORD_NAMES) if n in names), None)
    named = label_name(names, label)
    is_named = bool(named or word_name)
    has_header = bool(word or label) or _is_header(rows, is_named, truths)
    rows = rows[has_header:]
    if has_header and len(filled) > 2 and not names[0]:
        filled = filled[1:]  # row numbers
    if not rows or len(filled) < 2:
        raise FormatError(_NO_ROWS)
    if has_header and named:
        labels = names.index(named)
    else:
        others = [i for i in filled if not (has_header and names[i] == word_name)]
        fits = [
            sum(truth_value(cells[i]) is not None for _, cells in rows[:_MANY_ROWS]) for i in others
        ]
        labels = max(zip(fits, others, strict=True))[1] if truths else others[-1]
    words = [names.index(word_name)] if has_header and word_name else set(filled) - {labels}
    if len(words) > 1:
        raise FormatError(
            f"line {rows[0].line} has {len(filled)} columns; --word names the one with words"
        )
    [column] = words
    return [(line, cells[column], cells[labels].strip()) for line, cells in paced(rows)]


def _title_rows(rows: list[Row], truths: bool, given: set[str | None]) -> int:
    """How many rows to skip. A word whose label is missing must not pass for a title."""
    count = next((n for n, row in enumerate(rows) if not _is_alone(row.cells, truths)), 0)
    if not count:
        return 0
    body = rows[count : count + _MANY_ROWS]
    headings = {*WORD_NAMES, *_LABEL_NAMES, *(name.casefold() for name in given if name)}
    is_named = any(cell.strip().casefold() in headings for cell in body[0].cells)
    if _is_header(body, is_named, truths):
        return count
    spaced = any(" " in cell.strip() for _, cells in body for cell in cells)
    texts = [cells[0].strip() for _, cells in rows[:count]]
    is_title = [(" " in text and not spaced) or text == "sep=" for text in texts]  # Excel's hint
    return [*is_title, False].index(False)


def _is_alone(cells: list[str], truths: bool) -> bool:
    """The empty word with its label fills one cell too, but that is a label."""
    is_label = truth_value(cells[0]) is not None or not truths
    return bool(cells[0]) and not "".join(cells[1:]).strip() and (len(cells) == 1 or not is_label)


def _is_header(rows: list[Row], is_named: bool, truths: bool) -> bool:
    """A first row with a mistyped label must be refused, not dropped as a header."""
    names = [cell.strip().casefold() for cell in rows[0].cells if cell.strip()]
    below = {cell.strip().casefold() for _, cells in rows[1:_MANY_ROWS] for cell in cells}
    # "valid" is a label among its like, and a heading above ones and zeros.
    labels = {name for name in names if truth_value(name) is not None}
    if labels - _VERDICTS or (labels and (below & _VERDICTS or not below)):
        return False
    usual = ["true", "false", "yes", *(_VERDICTS if below & _VERDICTS else ())]
    is_typo = any(get_close_matches(n, usual, cutoff=0.7) for n in names if not n.startswith("is"))
    if is_named or is_typo:
        return is_named
    if truths and any(map(_HEADING.search, names[1:] or names)):
        return True
    seen = set("".join(below))
    is_foreign = not any(seen.issuperset(name) for name in names)
    is_wordy = all(len(name) >= (1 if is_foreign else 3) and name[0].isalpha() for name in names)
    if truths and is_wordy and len(names) > 1:
        if all(2 * sum(c in seen for c in name) < len(name) for name in names):
            return True
    elif truths or not (is_wordy and is_foreign and len(rows) > _FEW_ROWS):
        return False
    raise FormatError(
        f"line {rows[0].line} may be a header or a word{' with a bad label' * truths}; name the "
        "columns with --word and --label, or give them the headings word and label"
    )
