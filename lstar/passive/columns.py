"""Words and labels in CSV and TSV files. A word may be empty, or look like anything."""

import re
from difflib import get_close_matches

from lstar.errors import FormatError
from lstar.formats.tables import LABEL_NAMES, Row, Table, readings, truth_value
from lstar.passive.deadline import paced

WORD_NAMES = ("word", "string", "text", "input", "inputs", "sequence", "trace")
OUTPUT_NAMES = (*LABEL_NAMES, "outputs", "output")
_VERDICTS = {"accept", "accepted", "valid", "positive", "reject", "rejected", "invalid", "negative"}
_HEADING = re.compile(r"valid|label|class|result|accept|match|expect|verdict|^is\b|^is_|^ok\b")
_FEW_ROWS = 4  # too few to show which characters are foreign to a column
_MANY_ROWS = 10_000  # enough to judge a column by
_NO_ROWS = "it has no rows with a word and a label; a plain list of words goes with positive="
_TYPO_SIMILARITY = 0.7  # difflib's ratio, from which a cell passes for a mistyped label
_MIN_HEADING = 3  # characters, if they all occur in the rows below too


def word_rows(
    text: str, suffix: str, word: str | None, label: str | None, truths: bool
) -> list[tuple[int, str, str]]:
    """The line, word and label of each row. The separator is the one under which most rows work."""
    # Many programs write TSV without quoting. Quotes count there if needed, or on all rows.
    quoted = re.findall(r'(?m)(?:^|\t)"([^"\t\n]*)"(?:\t|$)', text) if "\t" in text else []
    literal = 0 < len(quoted) < text.count("\n") - 1 and any(quoted)
    separators = "\t,;|" if suffix == ".tsv" else ",\t;|"
    found, failures = [], []
    for table in readings(text, separators, literal_quotes=literal, pace=paced):
        try:
            found.append(_columns(table, word, label, truths))
        except FormatError as error:
            failures.append(error)
    if found:
        # Under a wrong separator, pieces of words end up among the labels.
        return min(found, key=lambda rows: len({row[2] for row in rows}) / len(rows))
    raise (failures or [FormatError(_NO_ROWS)])[0]


def _columns(
    table: Table, word: str | None, label: str | None, truths: bool
) -> list[tuple[int, str, str]]:
    table.skip_titles(_title_rows(table.rows, truths, {word, label}))
    words, labels = table.column(word, WORD_NAMES), table.column(label, OUTPUT_NAMES)
    rows, filled = table.rows, table.filled
    if word or label or _is_header(rows, (words, labels) != (None, None), truths):
        rows = rows[1:]
        if len(filled) > 2 and not table.headings[0]:
            filled = filled[1:]  # row numbers
    else:
        words = labels = None
    if not rows or len(filled) < 2:
        raise FormatError(_NO_ROWS)
    if labels is None:
        others = [i for i in filled if i != words]
        fits = [
            sum(truth_value(cells[i]) is not None for _, cells in rows[:_MANY_ROWS]) for i in others
        ]
        labels = max(zip(fits, others, strict=True))[1] if truths else others[-1]
    if words is None:
        words, *more = set(filled) - {labels}
        if more:
            raise FormatError(
                f"line {rows[0].line} has {len(filled)} columns; word= names the one with words"
            )
    return [(line, cells[words], cells[labels].strip()) for line, cells in paced(rows)]


def _title_rows(rows: list[Row], truths: bool, given: set[str | None]) -> int:
    """How many rows to skip. A word whose label is missing must not pass for a title."""
    count = next((n for n, row in enumerate(rows) if not _is_alone(row.cells, truths)), 0)
    if not count:
        return 0
    body = rows[count : count + _MANY_ROWS]
    headings = {*WORD_NAMES, *OUTPUT_NAMES, *(name.casefold() for name in given if name)}
    is_named = any(cell.strip().casefold() in headings for cell in body[0].cells)
    if _is_header(body, is_named, truths):
        return count
    spaced = any(" " in cell.strip() for _, cells in body for cell in cells)
    texts = [cells[0].strip() for _, cells in rows[:count]]
    is_title = [(" " in text and not spaced) or text == "sep=" for text in texts]  # Excel's hint
    return [*is_title, False].index(False)


def _is_alone(cells: list[str], truths: bool) -> bool:
    """Whether only the first cell is filled, and not with the label of the empty word."""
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
    suspects = (name for name in names if not name.startswith("is"))
    is_typo = any(get_close_matches(name, usual, cutoff=_TYPO_SIMILARITY) for name in suspects)
    if is_named or is_typo:
        return is_named
    if truths and any(map(_HEADING.search, names[1:] or names)):
        return True
    seen = set("".join(below))
    is_foreign = not any(seen.issuperset(name) for name in names)
    is_wordy = all(len(n) >= (1 if is_foreign else _MIN_HEADING) and n[0].isalpha() for n in names)
    if truths and is_wordy and len(names) > 1:
        if all(2 * sum(c in seen for c in name) < len(name) for name in names):
            return True
    elif truths or not (is_wordy and is_foreign and len(rows) > _FEW_ROWS):
        return False
    raise FormatError(
        f"line {rows[0].line} may be a header or a word{' with a bad label' * truths}; name the "
        "columns with word= and label=, or give them the headings word and label"
    )
