"""Equivalence with a shortest separating word (Hopcroft and Karp 1971).

Pairs of states are explored breadth first, and assumed equivalent in a union-find forest. A pair
that earlier assumptions imply is skipped: whatever separates it separates one of those, by a word
that is no longer. So at most n + m pairs are kept, where a plain product can have n × m.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lstar.alphabet import Codebook, Integers, Word, brief
from lstar.errors import InputError

if TYPE_CHECKING:
    from lstar.automata.machines import Automaton

_WIDE_LEVEL = 64  # transitions; below this, array calls cost more than they save


def shortest_difference(first: Automaton, second: Automaton) -> Word | None:
    """A shortest word, encoded in the alphabet of `first`, on which the outputs differ."""
    transitions, codes = _side_by_side(first, second)
    width = len(first.alphabet)
    leader = list(range(len(transitions)))
    leader[0] = first.size
    partner = np.full(first.size, -1)  # the last state that each one of `first` was paired with
    lefts, rights = [0], [first.size]
    origins: list[list[int]] = []  # per level and pair: its parent's position × width + symbol

    while lefts:
        pairs = np.array([lefts, rights])
        left_codes, right_codes = codes[pairs]
        if left_codes.tobytes() != right_codes.tobytes():
            position, column = np.argwhere(left_codes != right_codes)[0].tolist()
            return (*_word_to(position, origins, width), *first.own_suffixes(width)[column])

        children = transitions[pairs].reshape(2, -1)
        steps: range | list[int] = range(children.shape[1])
        if len(steps) > _WIDE_LEVEL:
            partner[pairs[0]] = pairs[1]
            unseen = np.flatnonzero(partner[children[0]] != children[1])
            pair_keys = children[0, unseen].astype(np.int64) * len(leader) + children[1, unseen]
            unseen = unseen[np.sort(np.unique(pair_keys, return_index=True)[1])]
            children, steps = children[:, unseen], unseen.tolist()

        lefts, rights, kept = [], [], []
        for step, left, right in zip(steps, *children.tolist(), strict=True):
            left_root, right_root = left, right
            while leader[left_root] != left_root:
                leader[left_root] = left_root = leader[leader[left_root]]
            while leader[right_root] != right_root:
                leader[right_root] = right_root = leader[leader[right_root]]
            if left_root != right_root:
                leader[left_root] = right_root
                lefts.append(left)
                rights.append(right)
                kept.append(step)
        origins.append(kept)
    return None


def _side_by_side(first: Automaton, second: Automaton) -> tuple[Integers, Integers]:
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


def _word_to(position: int, origins: list[list[int]], width: int) -> Word:
    symbols = []
    for level in reversed(origins):
        position, symbol = divmod(level[position], width)
        symbols.append(symbol)
    return tuple(reversed(symbols))
