"""Build complete deterministic machines from looser descriptions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from lstar.core.alphabet import Alphabet
from lstar.errors import TooLargeError
from lstar.models.finite.combine import MAX_STATES, MAX_TRANSITIONS
from lstar.models.finite.combine import explore as explore
from lstar.models.finite.machines import Dfa


@dataclass
class Nfa:
    """A nondeterministic acceptor over symbol indices, as a step towards a `Dfa`."""

    moves: list[dict[int, set[int]]] = field(default_factory=list)
    skips: list[set[int]] = field(default_factory=list)
    """Moves on the empty word."""
    starts: set[int] = field(default_factory=set)
    accepting: set[int] = field(default_factory=set)

    def add_state(self) -> int:
        self.moves.append({})
        self.skips.append(set())
        return len(self.moves) - 1

    def add_move(self, source: int, symbol: int | None, target: int) -> None:
        (
            self.skips[source] if symbol is None else self.moves[source].setdefault(symbol, set())
        ).add(target)

    def closure(self, states: Iterable[int]) -> frozenset[int]:
        found = set(states)
        waiting = list(found)
        while waiting:
            new = self.skips[waiting.pop()] - found
            found |= new
            waiting += new
        return frozenset(found)

    def determinise(self, alphabet: Alphabet, most: int = MAX_STATES) -> Dfa:
        """The subset construction."""
        work = 0

        def successors(subset: frozenset[int]) -> list[frozenset[int]]:
            nonlocal work
            targets: dict[int, set[int]] = {}
            for state in subset:
                for symbol, states in self.moves[state].items():
                    targets.setdefault(symbol, set()).update(states)
            row = [
                self.closure(targets[s]) if s in targets else nothing for s in range(len(alphabet))
            ]
            if (work := work + sum(map(len, row))) > MAX_TRANSITIONS:
                raise TooLargeError("making the automaton deterministic takes too much memory")
            return row

        nothing: frozenset[int] = frozenset()
        subsets, table = explore(self.closure(self.starts), successors, most)
        return Dfa(alphabet, table, [not subset.isdisjoint(self.accepting) for subset in subsets])
