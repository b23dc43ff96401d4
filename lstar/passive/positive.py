"""Learners from accepted words alone. Each gives the smallest language of its class that has them.

k-testable languages are García and Vidal's (1990). Function-distinguishable languages are Fernau's
(2003); Angluin's k-reversible languages (1982) are those that the last k symbols distinguish.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable

import numpy as np

from lstar.core.alphabet import Alphabet, Symbols, Word
from lstar.errors import InputError
from lstar.models.finite import Dfa
from lstar.models.finite.building import explore
from lstar.passive.deadline import check_time, paced
from lstar.passive.graph import MergeGraph


def k_testable(alphabet: Alphabet, words: Collection[Word], k: int) -> Dfa:
    """A word is accepted if its start, its end and each k symbols in a row have been seen."""
    moves: dict[Word | None, dict[int, Word]] = {(): {}, None: {}}
    ends = set()
    for word in paced(words):
        state: Word = ()
        for symbol in word:
            if symbol not in (row := moves[state]):
                check_time()
                row[symbol] = (*state, symbol)[len(state) + 1 >= k :]
                moves.setdefault(row[symbol], {})
            state = row[symbol]
        ends.add(state)

    def successors(state: Word | None) -> Iterable[Word | None]:
        check_time()
        return map(moves[state].get, range(len(alphabet)))

    start: Word | None = ()
    states, table = explore(start, successors)
    accepting = np.array([state in ends for state in states])
    return Dfa.from_codes(alphabet, np.array(table), accepting, Dfa.fixed_values).minimize()


def k_reversible(alphabet: Alphabet, words: Collection[Word], k: int) -> Dfa:
    return distinguishable(alphabet, words, lambda word: word[max(0, len(word) - k) :])


def distinguishable(
    alphabet: Alphabet, words: Collection[Word], function: Callable[[Symbols], Hashable]
) -> Dfa:
    """Prefixes with one value of `function` are merged as soon as they share a way to the end."""
    graph = MergeGraph(Dfa, alphabet, dict.fromkeys(words, (True,)))
    values = _values(graph, words, function)
    leader = list(range(len(values)))
    # For each class, one source for each symbol and value: any second one must join it.
    sources: list[dict[tuple[int, int], int]] = [{} for _ in paced(values)]
    ending: dict[int, int] = {}
    waiting = []
    for node, moves in paced(enumerate(graph.moves)):
        for symbol, child in moves.items():
            sources[child][symbol, values[node]] = node
        if graph.labels[node] == 1:
            waiting.append((ending.setdefault(values[node], node), node))

    def find(node: int) -> int:
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    while waiting:
        check_time()
        kept, folded = sorted(map(find, waiting.pop()), key=lambda node: -len(sources[node]))
        if kept != folded:
            leader[folded] = kept
            graph.labels[kept] = max(graph.labels[kept], graph.labels[folded])
            waiting += [
                (graph.moves[kept].setdefault(a, n), n) for a, n in graph.moves[folded].items()
            ]
            waiting += [(sources[kept].setdefault(key, n), n) for key, n in sources[folded].items()]
    for node in paced({0, *map(find, paced(range(len(leader))))}):
        graph.moves[node] = {symbol: find(n) for symbol, n in graph.moves[find(node)].items()}
        graph.labels[node] = graph.labels[find(node)]
    return graph.machine(Dfa)


def _values(
    graph: MergeGraph, words: Collection[Word], function: Callable[[Symbols], Hashable]
) -> list[int]:
    """A number for each node's value. One word stands for all that share a value."""
    decode = graph.alphabet.decode
    numbers, examples = {function(decode(())): 0}, list[Word]([()])
    steps: dict[tuple[int, int], int] = {}
    values = [0] * len(graph.moves)
    for node, moves in paced(enumerate(graph.moves)):
        for symbol, child in moves.items():
            if (step := (values[node], symbol)) not in steps:
                word = (*examples[values[node]], symbol)
                steps[step] = numbers.setdefault(function(decode(word)), len(numbers))
                if len(numbers) > len(examples):
                    examples.append(word)
            values[child] = steps[step]
    for word in paced(words):
        value = 0
        for symbol in word:
            value = steps[value, symbol]
        if numbers.get(function(decode(word))) != value:
            raise InputError(
                f"the function is not distinguishing, as {graph.alphabet.quote(word)} shows: words "
                "with one value must still have one value when the same symbol is added"
            )
    return values
