"""Two automata run side by side."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from lstar.alphabet import Alphabet, Symbols, Word
from lstar.automata.base import Automaton
from lstar.automata.building import explore
from lstar.automata.machines import Dfa, Moore
from lstar.errors import InputError, TooLargeError

MOST_PAIRS = 2_000_000


def aligned(first: Automaton, second: Automaton) -> tuple[Automaton, Automaton]:
    """Both over one alphabet. A DFA rejects every word with a symbol that it lacks."""
    if type(first) is not type(second):
        raise InputError(f"a {first.name} cannot be combined with a {second.name}")
    if not isinstance(first, Dfa):
        first.equivalent(second)  # refuses different alphabets
    symbols = list(dict.fromkeys([*first.alphabet, *second.alphabet]))
    is_text = first.alphabet.is_text and second.alphabet.is_text
    alphabet = Alphabet("".join(symbols) if is_text else symbols)
    return _over(first, alphabet), _over(second, alphabet)


def _over(machine: Automaton, alphabet: Alphabet) -> Automaton:
    columns = list(alphabet.encode(machine.alphabet))
    grows = len(alphabet) > len(columns)
    table = np.full((machine.size + grows, len(alphabet)), machine.size, np.int32)
    table[: machine.size, columns] = machine.transitions
    codes = np.pad(machine.codes, [(0, int(grows)), (0, 0)])
    codes = codes[:, np.argsort(columns)] if machine.lag else codes
    return machine.from_codes(alphabet, table, codes, machine.values)


def product(first: Dfa, second: Dfa, accept: Callable[[bool, bool], bool]) -> Dfa:
    one, other = aligned(first.minimize(), second.minimize())
    pairs, table = explore(
        (0, 0), lambda pair: zip(one.successors[pair[0]], other.successors[pair[1]], strict=True)
    )
    flags = [accept(bool(one.predict((), p)), bool(other.predict((), q))) for p, q in pairs]
    return Dfa(one.alphabet, table, flags).minimize()


class Difference(NamedTuple):
    word: Symbols
    first: Hashable
    second: Hashable
    """The two machines' outputs for the word."""


def differences(first: Automaton, second: Automaton, count: int = 3) -> list[Difference]:
    """The shortest words with different outputs: for DFAs, `count` in each direction."""
    one, other = aligned(first.minimize(), second.minimize())
    if one.equivalent(other):
        return []
    directions = 2 if isinstance(one, Dfa) else 1
    found: list[Difference] = []
    tally: Counter[Hashable] = Counter()
    for word, outputs in _differing(one, other, count):
        direction = outputs[0] if directions == 2 else None
        if tally[direction] < count:
            tally[direction] += 1
            found.append(Difference(one.alphabet.decode(word), *outputs))
        if len(found) == directions * count:
            break
    return found


def _differing(
    one: Automaton, other: Automaton, count: int
) -> Iterator[tuple[Word, tuple[Hashable, Hashable]]]:
    """In shortlex order. No more than `count` words need to pass through one pair of states."""
    suffixes = one.own_suffixes(len(one.alphabet))
    visits = Counter([(0, 0)])
    steps: list[tuple[int, int]] = [(0, 0)]  # for each visit, its parent and symbol
    queue = deque([(0, 0, 0)])
    while queue:
        visit, p, q = queue.popleft()
        for suffix in suffixes:
            if (outputs := (one.predict(suffix, p), other.predict(suffix, q)))[0] != outputs[1]:
                word, place = [], visit
                while place:
                    place, symbol = steps[place]
                    word.append(symbol)
                yield (*reversed(word), *suffix), outputs
        for symbol, pair in enumerate(zip(one.successors[p], other.successors[q], strict=True)):
            if visits[pair] < count:
                visits[pair] += 1
                queue.append((len(steps), *pair))
                steps.append((visit, symbol))
        if len(steps) > MOST_PAIRS:
            raise TooLargeError(f"the comparison needs more than {MOST_PAIRS:,} pairs of states")


def difference_map(first: Automaton, second: Automaton) -> Moore:
    """A machine whose output is the pair of outputs where the two differ, and None elsewhere.

    Machines with outputs are followed only up to their first difference.
    """
    one, other = aligned(first.minimize(), second.minimize())
    symbols = range(len(one.alphabet))

    def arrive(p: int, q: int, shown: tuple[Hashable, Hashable]) -> tuple[int, int, Hashable]:
        if shown[0] == shown[1]:
            return p, q, None
        return (p, q, shown) if isinstance(one, Dfa) else (-1, -1, shown)

    def successors(state: tuple[int, int, Hashable]) -> list[tuple[int, int, Hashable]]:
        p, q, _ = state
        if p < 0:
            return [(-1, -1, None)] * len(symbols)
        return [
            arrive(
                one.walk((a,), p),
                other.walk((a,), q),
                (one.predict((a,), p), other.predict((a,), q)),
            )
            for a in symbols
        ]

    start = arrive(0, 0, (None, None) if one.lag else (one.predict(()), other.predict(())))
    states, table = explore(start, successors)
    return Moore(one.alphabet, table, [shown for _, _, shown in states]).minimize()
