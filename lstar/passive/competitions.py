"""The files of Abbadingo and StaMinA, with what FlexFringe and PAutomaC have made of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias

from lstar.core.alphabet import Symbols, brief
from lstar.core.result import counted
from lstar.errors import FormatError
from lstar.passive.deadline import paced

Lines: TypeAlias = Sequence[tuple[int, str]]
"""Those that are not blank, each with its number."""

SymbolData: TypeAlias = Literal["keep", "drop"] | None

# After a colon, FlexFringe declares attributes: of each word, and of each symbol.
_HEADER = re.compile(r"\s*([0-9]{1,12})(?::\S+)?\s+([0-9]{1,12})(?::(\S+))?\s*")
_STAMINA_ROW = re.compile(r"\s*[-+?](\s.*)?")
_DATA = re.compile(r"(?<=.)[:/].*")
_ATTRIBUTES = re.compile(r"(?<=.):[^/]*")
SNIFFED_LINES, _SNIFFED_ABBADINGO = 200, 20  # a format shows in its first lines


class Entry(NamedTuple):
    line: int
    word: Symbols
    label: Any


def is_abbadingo(lines: Lines) -> bool:
    rows = [line.split() for _, line in lines[1:_SNIFFED_ABBADINGO]]
    return bool(_HEADER.fullmatch(lines[0][1])) and 2 * sum(map(_has_length, rows)) > len(rows)


def _has_length(fields: list[str]) -> bool:
    return len(fields) > 1 and fields[1].partition(":")[0] == str(len(fields) - 2)


def is_unlabelled(lines: Lines) -> bool:
    """PAutomaC's form: Abbadingo's without labels."""
    rows = [line.split() for _, line in lines[1:SNIFFED_LINES]]
    return (
        bool(rows and _HEADER.fullmatch(lines[0][1]))
        and all(row[0] == str(len(row) - 1) for row in rows)
        and not all(map(_has_length, rows))
    )


def is_stamina(lines: Lines) -> bool:
    first = lines[:SNIFFED_LINES]
    return 2 * sum(bool(_STAMINA_ROW.fullmatch(line)) for _, line in first) > len(first)


def _entry(line: int, symbols: list[str], label: Any) -> Entry:
    """Symbols of one character each make text, which also takes far less memory."""
    text = "".join(symbols)
    return Entry(line, text if len(text) == len(symbols) else tuple(symbols), label)


def check_count(lines: Lines) -> None:
    """If there is a header, it must count the words."""
    header = _HEADER.fullmatch(lines[0][1])
    if header and (promised := int(header[1])) != len(lines) - 1:
        raise FormatError(
            f"line {lines[0][0]}: the header promises {counted(promised, 'word')}, but there are "
            f"{len(lines) - 1:,}; the file may be cut short"
        )


def unlabelled(lines: Lines) -> Iterator[Entry]:
    for number, line in paced(lines[1:]):
        length, *symbols = line.split()
        if length != str(len(symbols)):
            raise FormatError(f"line {number}: expected a length, and that many symbols")
        yield _entry(number, symbols, True)
    check_count(lines)


def abbadingo(lines: Lines, symbol_data: SymbolData, as_outputs: bool) -> list[Entry]:
    """With `as_outputs`, the data in `symbol/data` take the place of a word's label."""
    entries = []
    for number, line in paced(lines[1:]):
        if not _has_length(fields := line.split()):
            raise FormatError(f"line {number}: expected a label, a length, and that many symbols")
        entries.append(_entry(number, fields[2:], fields[0]))
    header: Any = _HEADER.fullmatch(lines[0][1])
    promised, has_attributes = int(header[2]), header[3] not in (None, "0")
    symbols = set(chain.from_iterable(e.word for e in entries if isinstance(e.word, tuple)))
    with_data = sorted(filter(_DATA.search, symbols))
    if symbol_data == "keep" or not with_data:
        return entries
    if as_outputs:
        return [_with_outputs(entry, has_attributes) for entry in paced(entries)]
    # Colons are attributes if the header says so, and part of the symbol if it counts them apart.
    doubtful = [s for s in with_data if "/" in s[1:]]
    if not has_attributes and len(set(chain.from_iterable(e.word for e in entries))) > promised:
        doubtful = with_data
    if doubtful and not symbol_data:
        raise FormatError(
            f"{brief(doubtful[0])} may be FlexFringe's symbol/data or symbol:attributes. Give "
            "symbol_data='drop' or 'keep', or kind=lstar.Mealy to learn the data as outputs"
        )
    if not (symbol_data or has_attributes):
        return entries
    return [_entry(n, [_DATA.sub("", s) for s in word], x) for n, word, x in paced(entries)]


def _with_outputs(entry: Entry, has_attributes: bool) -> Entry:
    steps = [symbol.partition("/") for symbol in entry.word]
    if bare := [symbol for symbol, slash, _ in steps if not (symbol and slash)]:
        raise FormatError(f"line {entry.line}: {brief(bare[0])} is not of the form symbol/data")
    symbols = [_ATTRIBUTES.sub("", s) if has_attributes else s for s, _, _ in steps]
    return _entry(entry.line, symbols, tuple(output for _, _, output in steps))


def stamina(lines: Lines) -> Iterator[Entry]:
    for number, line in paced(lines):
        if not _STAMINA_ROW.fullmatch(line):
            raise FormatError(f"line {number}: expected +, - or ?, and then the symbols")
        label, *symbols = line.split()
        yield _entry(number, symbols, label)


def labelled(entries: Iterable[Entry], no_label: str, notes: list[str]) -> list[Entry]:
    """Drop the words without a label. The others are all text, or all tuples."""
    given = list(entries)
    kept = [entry for entry in given if entry.label != no_label]
    if not kept:
        raise FormatError("none of its words has a label")
    if len(kept) < len(given):
        notes.append(f"Left out {counted(len(given) - len(kept), 'word')} without a label.")
    if all(isinstance(entry.word, str) for entry in kept):
        return kept
    return [Entry(n, tuple(word), label) for n, word, label in paced(kept)]
