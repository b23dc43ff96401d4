"""The words of an automaton: counted, listed, drawn at random, or chosen to cover it."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import count
from random import Random

from lstar.core.alphabet import Word, brief
from lstar.errors import InputError, TooLargeError
from lstar.models.finite.analysis import access_words, distances_to
from lstar.models.finite.table import Table

_MAX_WORK = 50_000_000  # additions of 64-bit pieces
_MAX_SUITE = 20_000_000  # symbols


def is_finite(dfa: Table) -> bool:
    """Peel off live states that nothing enters; a cycle is what remains."""
    dfa = dfa.minimize()
    live = distances_to(dfa, dfa.goals)
    entering = Counter(target for state in live for target in dfa.successors[state])
    peeled = [state for state in live if not entering[state]]
    for state in peeled:
        for target in dfa.successors[state]:
            entering[target] -= 1
            if target in live and not entering[target]:
                peeled.append(target)
    return len(peeled) == len(live)


def counts_by_state(dfa: Table, longest: int) -> Iterator[list[int]]:
    """For each length up to `longest`, how many words of that length each state accepts."""
    if not (isinstance(longest, int) and longest >= 0):
        raise InputError(f"a length must be a whole number from 0, not {brief(longest)}")
    arrows = [list(Counter(row).items()) for row in dfa.successors]
    pieces = 1 + longest * (len(dfa.alphabet) - 1).bit_length() // 2048
    if longest * sum(map(len, arrows)) * pieces > _MAX_WORK:
        raise TooLargeError(
            f"counting up to length {longest:,} over {dfa.size:,} states is too much"
        )
    counts = dfa.codes[:, 0].tolist()
    yield counts
    for _ in range(longest):
        yield (counts := [sum(n * counts[target] for target, n in row) for row in arrows])


def count_words(dfa: Table, length: int) -> int:
    return deque(counts_by_state(dfa, length), maxlen=1)[0][0]


def accepted_words(dfa: Table) -> Iterator[Word]:
    """In shortlex order, without trying any word that leads nowhere."""
    dfa = dfa.minimize()
    sources: list[set[int]] = [set() for _ in range(dfa.size)]
    for state, row in enumerate(dfa.successors):
        for target in row:
            sources[target].add(state)
    able = [set(dfa.goals)]  # by length: the states that accept such a word
    for length in count():
        if not able[length]:
            return
        word: list[int] = []
        stack = [(0, 0, -1)] if 0 in able[length] else []
        while stack:
            state, depth, symbol = stack.pop()
            word[max(depth - 1, 0) :] = [symbol] if depth else []
            if depth == length:
                yield tuple(word)
                continue
            onward = able[length - depth - 1]
            steps = [(t, depth + 1, a) for a, t in enumerate(dfa.successors[state]) if t in onward]
            stack += reversed(steps)
        able.append(set().union(*(sources[state] for state in able[length])))


def random_words(dfa: Table, number: int, lengths: range, rng: Random) -> list[Word]:
    """A length uniformly among those that have words, and then a word uniformly."""
    if number < 0 or lengths.step < 0 or lengths.start < 0:
        raise InputError("the number of words and their lengths cannot be negative")
    table = list(counts_by_state(dfa, lengths[-1])) if lengths else []
    possible = [length for length in lengths if table[length][0]]
    if not possible:
        span = f"from {lengths.start} to {lengths.stop - 1}" if len(lengths) != 1 else lengths.start
        raise InputError(f"there is no such word of length {span}")
    words = []
    for length in rng.choices(possible, k=number):
        state, rank, word = 0, rng.randrange(table[length][0]), []
        for counts in reversed(table[:length]):
            for symbol, target in enumerate(dfa.successors[state]):
                if rank < counts[target]:
                    word.append(symbol)
                    state = target
                    break
                rank -= counts[target]
        words.append(tuple(word))
    return words


def covering_words(machine: Table) -> list[Word]:
    """Few words that together take every transition. A DFA accepts each one that it can."""
    distances = distances_to(machine, machine.goals)
    access, successors = access_words(machine), machine.successors
    # Popped from the end: transitions that stay live go first, and one that dies ends its word.
    untaken = {
        state: sorted(range(len(row)), key=lambda a: (row[a] in distances, -a))
        for state in access
        for row in [successors[state]]
    }
    words, total = [], 0
    for start, prefix in access.items():
        while untaken[start]:
            word, state = list(prefix), start
            while untaken[state]:
                symbol = untaken[state][-1]
                dies = state in distances and successors[state][symbol] not in distances
                if dies and len(word) > len(prefix):
                    break  # a rejection would hide whether the steps so far were right
                word.append(untaken[state].pop())
                state = successors[state][symbol]
            while distances.get(state):
                nearer = distances[state] - 1
                word.append(
                    next(a for a, t in enumerate(successors[state]) if distances.get(t) == nearer)
                )
                state = successors[state][word[-1]]
            words.append(tuple(word))
            if (total := total + len(word)) > _MAX_SUITE:
                raise TooLargeError(f"the suite would have more than {_MAX_SUITE:,} symbols")
    return words
