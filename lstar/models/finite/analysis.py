"""Facts about an automaton's graph."""

from collections.abc import Sequence

from lstar.core.alphabet import Word
from lstar.models.finite.compare import separating_words
from lstar.models.finite.table import Table


def access_words(automaton: Table) -> dict[int, Word]:
    """The shortlex-first word of each reachable state, in that order."""
    words: dict[int, Word] = {0: ()}
    queue = [0]
    for state in queue:
        for symbol, target in enumerate(automaton.successors[state]):
            if target not in words:
                words[target] = (*words[state], symbol)
                queue.append(target)
    return words


def depths(automaton: Table) -> dict[int, int]:
    """The distance of each reachable state from the start, nearest first."""
    return _distances(automaton.successors, [0])


def distances_to(automaton: Table, goals: list[int]) -> dict[int, int]:
    """The length of a shortest way to a goal, for each state that has one, nearest first."""
    sources: list[list[int]] = [[] for _ in range(automaton.size)]
    for state, row in enumerate(automaton.successors):
        for target in dict.fromkeys(row):
            sources[target].append(state)
    return _distances(sources, goals)


def component(automaton: Table, state: int) -> set[int]:
    """The states that `state` reaches and that reach it."""
    return _distances(automaton.successors, [state]).keys() & distances_to(automaton, [state])


def _distances(neighbours: list[list[int]], starts: list[int]) -> dict[int, int]:
    distances = dict.fromkeys(starts, 0)
    queue = list(distances)
    for state in queue:
        for neighbour in neighbours[state]:
            if neighbour not in distances:
                distances[neighbour] = distances[state] + 1
                queue.append(neighbour)
    return distances


def dead_states(automaton: Table) -> set[int]:
    """The states of a DFA from which nothing is accepted. Other kinds have none."""
    return set(range(automaton.size)) - distances_to(automaton, automaton.goals).keys()


def separator(automaton: Table, first: int, second: int, symbols: Sequence[int]) -> Word:
    """A shortest word over `symbols` with different outputs from two inequivalent states."""
    for word in separating_words(automaton, first, second, symbols):
        return word
    raise ValueError(f"states {first} and {second} are equivalent")
