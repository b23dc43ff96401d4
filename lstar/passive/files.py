"""Samples in files: Abbadingo, StaMinA, CSV and TSV, and JSON Lines."""

import json
import os
import re
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from lstar.core.alphabet import brief
from lstar.core.values import from_plain
from lstar.errors import FormatError, InputError
from lstar.formats.files import read_text
from lstar.formats.tables import in_file, pick_name, read_truth
from lstar.models.finite import Automaton, Dfa, Mealy, Moore
from lstar.passive import competitions
from lstar.passive.columns import OUTPUT_NAMES, WORD_NAMES, word_rows
from lstar.passive.competitions import SNIFFED_LINES, Entry, Lines, SymbolData
from lstar.passive.deadline import paced
from lstar.passive.lists import padding_notes, word_on_line
from lstar.passive.sample import Sample

_TABLES = (".csv", ".tsv")
_TITLE_WINDOW = 5  # lines; data that start later are taken to have no title


def read_sample(
    path: str | os.PathLike[str],
    *,
    kind: type[Automaton] | None = None,
    alphabet: Iterable[Hashable] | None = None,
    tokens: bool = False,
    word: str | None = None,
    label: str | None = None,
    symbol_data: SymbolData = None,
    preview: bool = False,
) -> Sample:
    """Read labelled words. The content tells the format, unless the name ends in .csv or .tsv.

    Words in a table are characters or, with `tokens`, tokens between blanks or commas. `word` and
    `label` name columns, or keys in JSON. `symbol_data` says whether FlexFringe's `symbol/data` is
    kept as one symbol, or its data are dropped. A `preview` reads only the first fifth.
    """
    if symbol_data not in (None, "keep", "drop"):
        raise InputError(f"symbol_data must be keep or drop, not {brief(symbol_data)}")
    path = Path(path)
    text = read_text(path)
    if preview:
        text = text[: text.find("\n", len(text) // 5)]
    lines = [(n, line) for n, line in paced(enumerate(text.split("\n"), 1)) if line.strip()]
    # A title or a comment may stand above the data of the competitions' formats.
    data = [entry for entry in paced(lines) if not entry[1].lstrip().startswith("#")]
    start = next(
        (i for i, (_, x) in enumerate(data[:_TITLE_WINDOW]) if re.match(r"\s*[-+?\d]", x)), 0
    )
    title, body = data[:start], data[start:]
    is_json = path.suffix.lower() in (".jsonl", ".ndjson")
    is_table = (
        not data
        or path.suffix.lower() in _TABLES
        or any(re.search(r"[,;\t]\s*\d$", x) for _, x in title)
    )
    notes: list[str] = []
    traces = False
    try:
        if not lines:
            raise FormatError("it holds no words")
        if not is_table and (is_json or data[0][1].lstrip().startswith(("{", "["))):
            entries, kind, traces = _json_lines(data, kind, tokens, word, label)
        elif not is_table and (found := _competition_file(title, body, kind, symbol_data, notes)):
            entries = found
            if not preview:
                competitions.check_count(body)
        else:
            rows = word_rows(text, path.suffix.lower(), word, label, kind in (None, Dfa))
            entries = [Entry(n, word_on_line(n, w, tokens), text) for n, w, text in paced(rows)]
            if kind is Mealy:
                entries = [Entry(n, w, word_on_line(n, x, True)) for n, w, x in paced(entries)]
        if kind in (None, Dfa):
            advice = "for other labels give kind=lstar.Moore, and for another column label="
            entries = [Entry(n, w, read_truth(n, x, advice)) for n, w, x in paced(entries)]
    except FormatError as error:
        raise in_file(path, error) from None
    pairs = [(entry.word, entry.label) for entry in entries]
    return Sample(
        pairs,
        kind or Dfa,
        alphabet,
        traces=traces,
        places=lambda index: f"{path}, line {entries[index].line}",
        notes=notes + padding_notes(pairs),
    )


def _competition_file(
    title: Lines, body: Lines, kind: type[Automaton] | None, data: SymbolData, notes: list[str]
) -> list[Entry] | None:
    if competitions.is_unlabelled(body):
        raise FormatError(
            "its words have a length but no label, as in PAutomaC; positive= reads them as "
            "accepted words"
        )
    if competitions.is_abbadingo(body):
        return competitions.labelled(competitions.abbadingo(body, data, kind is Mealy), "-1", notes)
    if not competitions.is_stamina(body):
        return None
    # A line of known symbols is no title, but a word whose label is wrong.
    symbols = {symbol for _, line in body[:SNIFFED_LINES] for symbol in line.split()}
    words = [(n, x) for n, x in title if (rest := x.split()[1:]) and symbols.issuperset(rest)]
    return competitions.labelled(competitions.stamina([*words, *body]), "?", notes)


def _json_lines(
    lines: list[tuple[int, str]],
    kind: type[Automaton] | None,
    tokens: bool,
    word_key: str | None,
    label_key: str | None,
) -> tuple[list[Entry], type[Automaton] | None, bool]:
    entries, name = [], ""
    for number, line in paced(lines):
        try:
            record = json.loads(line)
            if isinstance(record, list) and len(record) == 2:
                record = {word_key or "word": record[0], label_key or "label": record[1]}
            if not isinstance(record, dict):
                raise FormatError('expected an object such as {"word": "ab", "label": true}')
            fields = {key.casefold(): value for key, value in record.items()}
            word = fields[key] if (key := pick_name(fields, word_key, WORD_NAMES)) else None
            name = name or pick_name(fields, label_key, OUTPUT_NAMES) or ""
            if not isinstance(word, str | list) or name not in fields:
                raise FormatError(
                    "expected a word (text, or a list of symbols) and a label; word= and label= "
                    "name other keys"
                )
            symbols: Any = from_plain(word)
            label = from_plain(fields[name])
        except (ValueError, RecursionError) as error:
            cause = (
                f"it is not JSON with one record a line: {error.msg}"
                if hasattr(error, "msg")
                else error
            )
            raise FormatError(f"line {number}: {cause}") from None
        entries.append(
            Entry(number, word_on_line(number, symbols, tokens and word == symbols), label)
        )
    if name == "output":
        return entries, kind or Moore, False
    if name != "outputs":
        return entries, kind, False
    first = entries[0]
    has_start = isinstance(first.label, tuple) and len(first.label) > len(first.word)
    return entries, kind or (Moore if has_start else Mealy), kind is not Dfa
