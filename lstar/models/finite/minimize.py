"""The minimiser, for all three kinds: states start out grouped by their own outputs.

Whole-array passes (Moore 1956) settle most automata in a handful of steps, but a chain needs n of
them. So passes go on only while they pay, and Hopcroft's algorithm (1971) finishes what is left.
There are O(log n) passes, so the whole takes O(kn log n).
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lstar.core.alphabet import Integers
from lstar.core.arrays import row_keys

_MAX_SLOW_PASSES, _SLOW_GROWTH = 4, 1.5  # Hopcroft takes over if the blocks multiply slowly


def minimal_tables(transitions: Integers, codes: Integers) -> tuple[Integers, Integers]:
    """The transitions and output codes of the minimal machine, in canonical order."""
    blocks = equivalence_classes(transitions, codes)
    member = np.empty(blocks.max() + 1, np.int32)
    member[blocks] = np.arange(len(blocks))
    quotient = blocks[transitions[member]]
    order = _breadth_first(quotient.tolist(), int(blocks[0]))
    number = np.empty(len(member), np.int32)
    number[order] = np.arange(len(order))
    return number[quotient[order]], codes[member[order]]


def equivalence_classes(transitions: Integers, codes: Integers) -> Integers:
    """A block number per state, equal exactly for states that no word separates."""
    previous, slow_passes_left = 0, _MAX_SLOW_PASSES
    for blocks, count in refinements(transitions, codes):
        slow_passes_left -= count < _SLOW_GROWTH * previous
        if not slow_passes_left:
            return _hopcroft(transitions, blocks.tolist(), count)
        previous = count
    return blocks


def refinements(transitions: Integers, codes: Integers) -> Iterator[tuple[Integers, int]]:
    """The blocks and their number, looking one symbol further each time, until nothing splits."""
    previous = 0
    blocks, count = _number_rows(codes)
    while count > previous:
        yield blocks, count
        previous = count
        if count < len(blocks):
            blocks, count = _number_rows(np.column_stack([blocks, blocks[transitions]]))


def _number_rows(matrix: Integers) -> tuple[Integers, int]:
    numbers: dict[bytes, int] = {}
    numbered = [numbers.setdefault(key, len(numbers)) for key in row_keys(matrix)]
    return np.array(numbered, np.int32), len(numbers)


def _hopcroft(transitions: Integers, block_of: list[int], count: int) -> Integers:
    blocks: list[set[int]] = [set() for _ in range(count)]
    for state, block in enumerate(block_of):
        blocks[block].add(state)
    inverses = [_inverse(column) for column in np.unique(transitions, axis=1).T]
    waiting = list(range(count))
    while waiting:
        splitter = list(blocks[waiting.pop()])
        for sources, starts in inverses:
            entering = defaultdict(list)
            for target in splitter:
                for source in sources[starts[target] : starts[target + 1]]:
                    entering[block_of[source]].append(source)
            for block, states in entering.items():
                if len(states) == len(blocks[block]):
                    continue
                # Only the smaller half is renumbered and queued: each state is, log n times.
                half = set(states)
                if 2 * len(half) > len(blocks[block]):
                    half = blocks[block] - half
                blocks[block] -= half
                for state in half:
                    block_of[state] = len(blocks)
                waiting.append(len(blocks))
                blocks.append(half)
    return np.array(block_of, np.int32)


def _inverse(targets: Integers) -> tuple[list[int], list[int]]:
    """The states that enter t are `sources[starts[t]:starts[t + 1]]`."""
    sources = np.argsort(targets)
    starts = np.searchsorted(targets[sources], np.arange(len(targets) + 1))
    return sources.tolist(), starts.tolist()


def _breadth_first(successors: list[list[int]], start: int) -> list[int]:
    seen = [False] * len(successors)
    seen[start] = True
    order = [start]
    for state in order:
        for target in successors[state]:
            if not seen[target]:
                seen[target] = True
                order.append(target)
    return order
