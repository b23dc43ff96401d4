"""From a DFA to a deterministic expression, which DTD and XSD demand, where one exists.

The test and the construction are Brüggemann-Klein and Wood's (1998). Theirs spells out every path
between orbits, so here the parts that paths share are written once.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, reduce
from typing import NamedTuple, TypeAlias

import networkx

from lstar.errors import TooLargeError
from lstar.models.finite import Dfa
from lstar.models.finite.analysis import dead_states
from lstar.schema.content import EMPTY, Content, any_of, choice, element, occurring, sequence
from lstar.schema.single_occurrence import pairs_of, single_occurrence

_MAX_OCCURRENCES = 400  # of names; an exact expression can be exponentially long
_MAX_STATES = 100  # groups nest about as deep, and validators refuse more than 128 levels

Exits: TypeAlias = frozenset[tuple[str, int]]
"""Names with their target states. The end of a word is the name "" with the target `_END`."""
_END = -1
_ENDING = ("", _END)
_TOO_LONG = "an exact expression would be too long"
_NONE = "its language has no deterministic expression"


class Expressed(NamedTuple):
    content: Content
    widened: str | None
    """Why the content accepts more than the DFA, if it does."""


class _Inexpressible(Exception):
    pass


def express(dfa: Dfa) -> Expressed:
    dfa = dfa.minimize()
    plain = single_occurrence(pairs_of(dfa))
    if plain.automaton(dfa.alphabet).equivalent(dfa):
        return Expressed(plain, None)
    try:
        if dfa.size > _MAX_STATES:
            raise _Inexpressible(_TOO_LONG)
        return Expressed(_expression(dfa), None)
    except _Inexpressible as why:
        return Expressed(plain, str(why))


def either(contents: Iterable[Content]) -> Expressed:
    """A deterministic content that accepts all that these do."""
    distinct = list(dict.fromkeys(contents))
    names = sorted({name for content in distinct for name in content.names})
    if len(distinct) == 1 and len(names) == len(distinct[0].occurrences):
        return Expressed(distinct[0], None)
    try:
        return express(reduce(Dfa.union, (content.automaton(names) for content in distinct)))
    except TooLargeError:
        return Expressed(any_of(names), _TOO_LONG)


def _expression(dfa: Dfa) -> Content:
    dead = dead_states(dfa)
    rows = {
        state: frozenset(
            [move for move in zip(dfa.alphabet, row, strict=True) if move[1] not in dead]
            + [_ENDING] * bool(dfa.accepting[state])
        )
        for state, row in enumerate(dfa.successors)
        if state not in dead
    }
    # A move that every accepting state has starts another round of an outer loop.
    again = frozenset.intersection(*(rows[state] for state in dfa.goals)) - {_ENDING}
    cut = _Orbits(dfa, {s: row - again if _ENDING in row else row for s, row in rows.items()})
    if not again and len(cut.orbit[0]) == len(rows) and rows[0] != {_ENDING}:
        raise _Inexpressible(_NONE)
    rounds = cut.onward(again) if again else EMPTY
    return _checked(sequence(cut.onward(0), occurring(rounds, True, True)))


def _checked(content: Content) -> Content:
    if len(content.occurrences) > _MAX_OCCURRENCES:
        raise _Inexpressible(_TOO_LONG)
    return content


_Node: TypeAlias = int | Exits
"""A state at which an orbit is entered, or the exits by which one is left."""


class _Orbits:
    """The acyclic graph of orbits, that is, of strongly connected sets of states."""

    def __init__(self, dfa: Dfa, rows: dict[int, Exits]) -> None:
        self._dfa, self._rows = dfa, rows
        graph = networkx.DiGraph({s: [t for name, t in row if name] for s, row in rows.items()})
        self.orbit = {s: o for o in networkx.strongly_connected_components(graph) for s in o}
        self._below = {state: networkx.descendants(graph, state) | {state} for state in rows}
        self._exits: dict[int, Exits] = {}
        for state, orbit in self.orbit.items():
            ways_out = {self._leaving(member) for member in orbit} - {frozenset()}
            if len(ways_out) > 1:
                raise _Inexpressible(_NONE)
            self._exits[state] = ways_out.pop()
        self._edges = cache(self._find_edges)
        self._unavoidable = cache(self._find_unavoidable)
        self._between = cache(self._find_between)

    def onward(self, node: _Node) -> Content:
        return self._between(node, _END)

    def _leaving(self, state: int) -> Exits:
        return frozenset(move for move in self._rows[state] if move[1] not in self.orbit[state])

    def _inside(self, start: int) -> Content:
        """The words that stay in an orbit, and end where it can be left."""
        members = [start, *sorted(self.orbit[start] - {start})]
        if len(members) == 1 and self._leaving(start) == self._rows[start]:
            return EMPTY
        number = {state: index for index, state in enumerate(members)}
        table = [
            [number.get(moves.get(name, _END), len(members)) for name in self._dfa.alphabet]
            for moves in [*(dict(self._rows[state]) for state in members), {}]
        ]
        gates = [bool(self._leaving(state)) for state in members]
        return _expression(Dfa(self._dfa.alphabet, table, [*gates, False]).minimize())

    def _find_edges(self, node: _Node) -> list[tuple[Content, _Node]]:
        if isinstance(node, int):
            return [(self._inside(node), self._exits[node])]
        # Exits that offer all that a later state offers skip to it: that is what `x?` does.
        reachable = set().union(*(self._below[target] for name, target in node if name))
        offered = [state for state in sorted(reachable) if self._rows[state] <= node]
        edges: list[tuple[Content, _Node]] = []
        if offered:
            skipped_to = max(offered, key=lambda state: len(self._rows[state]))
            edges, node = [(EMPTY, skipped_to)], node - self._rows[skipped_to]
        return edges + [(element(name) if name else EMPTY, to) for name, to in sorted(node)]

    def _find_unavoidable(self, node: _Node) -> tuple[_Node, ...]:
        """The nodes on every way from this one to the end, in order."""
        if node == _END:
            return (node,)
        first, *others = (self._unavoidable(target) for _, target in self._edges(node))
        return node, *(each for each in first if all(each in other for other in others))

    def _find_between(self, node: _Node, goal: _Node) -> Content:
        parts = []
        while node != goal:
            join = self._unavoidable(node)[1]
            labels: dict[_Node, list[Content]] = {}
            for label, target in self._edges(node):
                labels.setdefault(target, []).append(label)
            ways = (sequence(choice(*some), self._between(to, join)) for to, some in labels.items())
            parts.append(_checked(choice(*ways)))
            node = join
        return sequence(*parts)
