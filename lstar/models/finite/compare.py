"""Breadth-first search over pairs of states, for the words that separate two states.

`separating_words` goes pair by pair. It needs no set-up, and can go on after the first word.

`shortest_difference` gives that first word for two whole machines (Hopcroft and Karp 1971). It goes
a level at a time in arrays, which is several times faster on large machines, and assumes each pair
equivalent in a union-find forest. A pair that earlier assumptions imply is skipped: whatever
separates it separates one of those, by a word that is no longer. So at most n + m pairs are kept,
where a plain product can have n × m. Up to n + m more are kept unchecked, in wide levels: arrays
follow them faster than the forest skips them.
"""

import sys
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from lstar.core.alphabet import Codebook, Integers, Word, brief
from lstar.errors import InputError, TooLargeError
from lstar.models.finite.table import Table

Positions: TypeAlias = "range | list[int] | Integers"

_WIDE_LEVEL = 200  # pairs; below this, array calls cost more than they save


def separating_words(
    machine: Table,
    first: int,
    second: int,
    symbols: Sequence[int],
    repeats: int = 1,
    max_pairs: int = sys.maxsize,
) -> Iterator[Word]:
    """In shortlex order over `symbols`. At most `repeats` words go on from any pair of states."""
    successors, codes = machine.successors, machine.code_rows
    visits = {(first, second): 1}
    queue: list[tuple[int, int, Any, int]] = [(first, second, None, 0)]  # with parent and symbol
    for visit in queue:
        one, other, parent, last = visit
        if codes[one] != codes[other]:
            word = []
            while parent:
                word.append(last)
                _, _, parent, last = parent
            word.reverse()
            if machine.lag:
                for symbol in symbols:
                    if codes[one][symbol] != codes[other][symbol]:
                        yield (*word, symbol)
            else:
                yield tuple(word)
        left, right = successors[one], successors[other]
        for symbol in symbols:
            if (p := left[symbol]) != (q := right[symbol]):
                pair = p, q
                if (seen := visits.get(pair, 0)) < repeats:
                    visits[pair] = seen + 1
                    queue.append((p, q, visit, symbol))
        if len(queue) > max_pairs:
            raise TooLargeError(f"the comparison needs more than {max_pairs:,} pairs of states")


def shortest_difference(first: Table, second: Table) -> Word | None:
    """A shortest word, encoded in the alphabet of `first`, on which the outputs differ."""
    transitions, codes = side_by_side(first, second)
    width = len(first.alphabet)
    leader = list(range(len(transitions)))
    partner = np.full(first.size, -1)  # the last state that each one of `first` was paired with
    spare = len(leader) * min(1, 10 / max(width, 1))  # each pair costs a step for each symbol
    pairs = np.array([[0], [first.size]])  # the next level: all children of the kept pairs
    origins: list[Positions] = []  # per level and kept pair: its position in that level

    while pairs.size:
        left_codes, right_codes = codes.take(pairs, axis=0)
        if left_codes.tobytes() != right_codes.tobytes():
            position, column = divmod(int((left_codes != right_codes).argmax()), codes.shape[1])
            return (*_word_to(position, origins, width), *first.own_suffixes(width)[column])

        kept: Positions = range(pairs.shape[1])
        is_wide = len(kept) > _WIDE_LEVEL
        if is_wide:
            unseen = np.flatnonzero(partner[pairs[0]] != pairs[1])
            keys = pairs[0, unseen].astype(np.int64) * len(leader) + pairs[1, unseen]
            kept = unseen[np.sort(np.unique(keys, return_index=True)[1])]
            pairs = pairs[:, kept]
            partner[pairs[0]] = pairs[1]
        if is_wide and len(kept) <= spare:
            spare -= len(kept)
            states = pairs.ravel()
        else:
            kept, states = _not_implied(kept, pairs, leader)
        origins.append(kept)
        pairs = transitions.take(states, axis=0).reshape(2, -1)
    return None


def _not_implied(positions: Positions, pairs: Integers, leader: list[int]) -> tuple[list[int], Any]:
    """Join the pairs. Of those that were apart: the positions, and the left then right states."""
    lefts, rights, kept = [], [], []
    for position, left, right in zip(positions, *pairs.tolist(), strict=True):
        left_root, right_root = left, right
        while leader[left_root] != left_root:
            leader[left_root] = left_root = leader[leader[left_root]]
        while leader[right_root] != right_root:
            leader[right_root] = right_root = leader[leader[right_root]]
        if left_root != right_root:
            leader[left_root] = right_root
            lefts.append(left)
            rights.append(right)
            kept.append(position)
    return kept, lefts + rights


def side_by_side(first: Table, second: Table) -> tuple[Integers, Integers]:
    """Both machines as one table, with the symbols and output codes of `first`."""
    if first.lag != second.lag:
        raise InputError(f"a {first.name} cannot be compared with a {second.name}")
    transitions, codes = second.transitions, second.codes
    if first.alphabet != second.alphabet:
        if unshared := set(first.alphabet) ^ set(second.alphabet):
            symbol = brief(min(unshared, key=repr))
            raise InputError(f"the alphabets differ: only one of them has {symbol}")
        order = list(second.alphabet.encode(first.alphabet))
        transitions = transitions[:, order]
        codes = codes[:, order] if second.lag else codes
    recoded = Codebook(first.values).encode(second.values)[codes]
    return (
        np.concatenate([first.transitions, transitions + first.size]),
        np.concatenate([first.codes, recoded]),
    )


def _word_to(position: int, origins: list[Positions], width: int) -> Word:
    symbols = []
    for level in reversed(origins):
        parent, symbol = divmod(position, width)
        position = int(level[parent])
        symbols.append(symbol)
    return tuple(reversed(symbols))
