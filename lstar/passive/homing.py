"""Long traces, cut where they seem to pass through the same state.

One trace is a tree without branches, so the first merges have no evidence and go astray. But a few
steps with their outputs often tell which state they end in (a homing sequence; Rivest and Schapire
1993). What follows each of their occurrences is then like a trace after a reset.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeAlias

from lstar.core.alphabet import Word
from lstar.passive.deadline import check_time, paced

Traces: TypeAlias = Mapping[Word, tuple[Hashable, ...]]

_LONG = 50  # steps; shorter traces have their resets close enough together
_FEWEST_PIECES = 4  # fewer may agree by chance
_PIECE = 20  # steps; most evidence for a merge lies near a piece's start
_COVER = 4  # pieces that a step lies in, on average
_MAX_HOMES, _MAX_PIECES = 500, 10_000  # these bound the size of the graph
_PASSES = 100  # over all steps, in search of homing sequences
_GAP = -1


class _Tape:
    """All traces end to end, with a gap around each. A place is the index of the next step."""

    def __init__(self, traces: Traces) -> None:
        self.symbols = [_GAP]
        self.outputs: list[Hashable] = [None]
        self.work = 0
        for word in sorted(traces):
            self.symbols += [*word, _GAP]
            self.outputs += [*traces[word][len(traces[word]) - len(word) :], None]

    def grouped(self, places: Iterable[int], offset: int) -> dict[tuple[int, Hashable], list[int]]:
        """The places by the step at that offset, if their trace has one."""
        check_time()
        groups = defaultdict(list)
        for place in places:
            self.work += 1
            if (symbol := self.symbols[place + offset]) != _GAP:
                groups[symbol, self.outputs[place + offset]].append(place)
        return groups

    def agree(self, places: list[int]) -> bool:
        """Whether equal inputs after these places give equal outputs."""
        waiting = [(places, 0)]
        for alike, offset in waiting:
            groups = self.grouped(alike, offset)
            if len({symbol for symbol, _ in groups}) < len(groups):
                return False
            if offset < _LONG:
                waiting += [(group, offset + 1) for group in groups.values() if len(group) > 1]
        return True

    def homes(self) -> Iterator[list[int]]:
        """For each apparent homing sequence, most frequent first, the places that follow it."""
        waiting = [(0, 0, list(range(1, len(self.symbols))))]
        while waiting and self.work < _PASSES * len(self.symbols):
            _, length, places = heapq.heappop(waiting)
            if length and self.agree(places):
                yield places
                continue
            for group in self.grouped(places, -length - 1).values():
                if len(group) >= _FEWEST_PIECES:
                    heapq.heappush(waiting, (-len(group), length + 1, group))

    def piece(self, start: int) -> tuple[Word, tuple[Hashable, ...]]:
        symbols = [*self.symbols[start : start + _PIECE], _GAP]
        word = tuple(symbols[: symbols.index(_GAP)])
        return word, tuple(self.outputs[start : start + len(word)])


def pieces(traces: Traces) -> list[Traces]:
    """For each of some unknown states, traces from it, with an output for each symbol."""
    if max(map(len, traces.values())) < max(_LONG, len(traces)):  # the tree branches enough
        return []
    tape = _Tape(traces)
    found: list[Traces] = []
    enough = min(_MAX_PIECES, _COVER * len(tape.symbols) // _PIECE)
    for places in islice(tape.homes(), _MAX_HOMES):
        found.append(dict(map(tape.piece, paced(places[:_MAX_PIECES]))))
        if (enough := enough - len(places)) <= 0:
            break
    return found
