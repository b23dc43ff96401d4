"""Two automata run side by side, and the exploration that builds such products."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from lstar.core.alphabet import Alphabet, Integers, Symbols
from lstar.errors import InputError, TooLargeError
from lstar.models.finite.compare import separating_words, shortest_difference, side_by_side
from lstar.models.finite.table import Table

State = TypeVar("State", bound=Hashable)

# Each of these takes some hundreds of megabytes.
MAX_PAIRS = 2_000_000
MAX_STATES = 200_000
MAX_TRANSITIONS = 20_000_000


def explore(
    start: State, successors: Callable[[State], Iterable[State]], most: int = MAX_STATES
) -> tuple[list[State], list[list[int]]]:
    """The states reachable from `start`, breadth first, and the table of their numbers."""
    number, states, table = {start: 0}, [start], []
    for state in states:
        row = []
        for target in successors(state):
            if target not in number:
                number[target] = len(states)
                states.append(target)
            row.append(number[target])
        table.append(row)
        if len(states) > most or len(states) * len(row) > MAX_TRANSITIONS:
            raise TooLargeError(
                f"the automaton would have more than {most:,} states or "
                f"{MAX_TRANSITIONS:,} transitions"
            )
    return states, table


def aligned(first: Table, second: Table) -> tuple[Table, Table]:
    """Both minimal, and over one alphabet. A DFA rejects every word with a symbol that it lacks."""
    if type(first) is not type(second):
        raise InputError(f"a {first.name} cannot be combined with a {second.name}")
    first, second = first.minimize(), second.minimize()
    if not first.is_acceptor:
        side_by_side(first, second)  # refuses different alphabets
    symbols = list(dict.fromkeys([*first.alphabet, *second.alphabet]))
    is_text = first.alphabet.is_text and second.alphabet.is_text
    alphabet = Alphabet("".join(symbols) if is_text else symbols)
    return _over(first, alphabet), _over(second, alphabet)


def _over(machine: Table, alphabet: Alphabet) -> Table:
    columns = list(alphabet.encode(machine.alphabet))
    grows = len(alphabet) > len(columns)
    table = np.full((machine.size + grows, len(alphabet)), machine.size, np.int32)
    table[: machine.size, columns] = machine.transitions
    codes = np.pad(machine.codes, [(0, int(grows)), (0, 0)])
    codes = codes[:, np.argsort(columns)] if machine.lag else codes
    return machine.from_codes(alphabet, table, codes, machine.values)


def product(
    first: Table, second: Table, accept: Callable[[bool, bool], bool]
) -> tuple[Alphabet, Integers, Integers]:
    one, other = aligned(first, second)
    pairs, table = explore(
        (0, 0), lambda pair: zip(one.successors[pair[0]], other.successors[pair[1]], strict=True)
    )
    flags = [accept(bool(one.predict((), p)), bool(other.predict((), q))) for p, q in pairs]
    return one.alphabet, np.array(table), np.array(flags)


class Difference(NamedTuple):
    word: Symbols
    first: Hashable
    second: Hashable
    """The two machines' outputs for the word."""


def differences(first: Table, second: Table, count: int = 3) -> list[Difference]:
    """The shortest words with different outputs: for DFAs, `count` in each direction."""
    one, other = aligned(first, second)
    if shortest_difference(one, other) is None:
        return []
    both = one.from_codes(one.alphabet, *side_by_side(one, other), ())
    directions = 2 if one.is_acceptor else 1
    found: list[Difference] = []
    tally: Counter[Hashable] = Counter()
    for word in separating_words(both, 0, one.size, range(len(one.alphabet)), count, MAX_PAIRS):
        direction = one.is_acceptor and one.predict(word)
        if tally[direction] < count:
            tally[direction] += 1
            found.append(
                Difference(one.alphabet.decode(word), one.predict(word), other.predict(word))
            )
        if len(found) == directions * count:
            break
    return found
