"""From a DFA to a pattern, by eliminating its states one by one.

The order decides how readable the result is, and so does the direction: `.*abc` is plain only when
read backwards. So several orders are tried both ways, and the shortest pattern wins.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from lstar.errors import InputError, TooLargeError
from lstar.models.finite import Dfa
from lstar.models.finite.analysis import dead_states
from lstar.models.finite.building import Nfa
from lstar.models.finite.limits import Limit, Outline
from lstar.regex.lookaheads import counted_repeat, lookahead
from lstar.regex.patterns import EMPTY, Pattern, backwards, choice, one_of, repeat, sequence

MAX_STATES = 2000  # elimination takes up to cubic time
MAX_CHARACTERS = 10_000  # a pattern can be exponentially longer than its DFA
_MAX_DEPTH = 100  # `re` itself recurses on groups
_MAX_WRITTEN = 20_000  # states of a DFA with its length limits written out
_LOOKAHEAD_COST = 20  # characters; many engines have none
_START, _END = -1, -2
_MAX_WRITTEN_LIMITS = 3  # each multiplies the states
_MAX_REVERSED, _REVERSAL_SLACK = 200, 10  # states; reversing can take exponentially many
_MAX_ORDERS, _ORDER_WORK = 24, 600  # elimination orders, and states over all of them
_ORDER_NOISE = 1.2  # sigma of the log-normal factor that varies the order
_LENGTH_SLACK = 20  # characters beyond twice the best pattern, at which an order is given up
_MAX_GROWTH = 4  # times the longest pattern allowed; simplifying may win some of it back


def to_regex(dfa: Dfa) -> str:
    """A pattern for `re.fullmatch` that matches exactly the accepted words."""
    if not isinstance(dfa, Dfa) or not dfa.alphabet.is_characters:
        raise InputError("only a DFA over single characters has a regular expression")
    if dfa.outline and not dfa.outline.core.is_empty():
        return _with_limits(dfa, dfa.outline).text
    return _expression(dfa.outline.core if dfa.outline else dfa).text


def _expression(dfa: Dfa) -> Pattern:
    dfa = dfa.minimize()
    if dfa.size > MAX_STATES:
        raise TooLargeError(f"a regular expression is made for at most {MAX_STATES:,} states")
    if not dfa.accepting.any():
        return Pattern("assertion", text="(?!)")
    found = _attempts(dfa)
    with suppress(TooLargeError):
        if dfa.size <= _MAX_REVERSED:
            found += map(backwards, _attempts(mirror := _reversed(dfa)))
            if dfa.size > 1 and _stays_accepted(dfa) and _stays_accepted(mirror):
                # "Contains x" is ugly in both directions, but x itself is not.
                core = _first_acceptance(dfa) & _reversed(_first_acceptance(mirror))
                anything = repeat(one_of(dfa.alphabet), 0, math.inf)
                found += (sequence(anything, inner, anything) for inner in _attempts(core))
    return _shortest(found)


def _with_limits(dfa: Dfa, outline: Outline) -> Pattern:
    """Counted repeats if they are about as short; or else a lookahead for each limit."""
    core, limits, found = outline.core, outline.limits, []
    states = core.size * sum(limit.most for limit in limits)
    if states < _MAX_WRITTEN and len(limits) <= _MAX_WRITTEN_LIMITS:
        with suppress(TooLargeError):
            found.append(_expression(Dfa(dfa.alphabet, dfa.transitions, dfa.accepting)))
    whole = [limit for limit in limits if 0 in limit.starts and min(limit.weights) >= 0]
    fields = [limit for limit in limits if limit not in whole]
    try:
        body = _shortest(_attempts(core, fields)) if fields else _expression(core)
        found.append(sequence(*(lookahead(limit, dfa.alphabet) for limit in whole), EMPTY, body))
        if not fields and all(set(limit.weights) == {1} and limit.at_end for limit in whole):
            found += counted_repeat(body, min(limit.most for limit in whole))
    except TooLargeError:
        if not found:
            raise
    return _shortest(found)


def _shortest(found: list[Pattern]) -> Pattern:
    if not found:
        raise TooLargeError(
            f"the regular expression would be over {MAX_CHARACTERS:,} characters long, or "
            "nested too deeply"
        )
    return min(
        found, key=lambda e: len(e.text) + e.text.count("(") + _LOOKAHEAD_COST * e.text.count("(?!")
    )


def _attempts(dfa: Dfa, limits: Sequence[Limit] = ()) -> list[Pattern]:
    found: list[Pattern] = []
    for seed in range(max(1, min(_MAX_ORDERS, _ORDER_WORK // dfa.size))):
        longest = min([MAX_CHARACTERS, *(2 * len(e.text) + _LENGTH_SLACK for e in found)])
        if expression := _Graph(dfa, limits).eliminate_all(Random(seed) if seed else None, longest):
            found.append(expression)
        elif not found:
            break
    return found


def _stays_accepted(dfa: Dfa) -> bool:
    return all(set(dfa.successors[state]) == {state} for state in dfa.goals)


def _first_acceptance(dfa: Dfa) -> Dfa:
    """The accepted words that have no accepted proper prefix."""
    dead = [dfa.size] * len(dfa.alphabet)
    rows = [dead if dfa.accepting[state] else row for state, row in enumerate(dfa.successors)]
    return Dfa(dfa.alphabet, [*rows, dead], [*dfa.accepting, False])


def _reversed(dfa: Dfa) -> Dfa:
    nfa = Nfa(starts=set(dfa.goals), accepting={0})
    for _ in range(dfa.size):
        nfa.add_state()
    for state, row in enumerate(dfa.successors):
        for symbol, target in enumerate(row):
            nfa.add_move(target, symbol, state)
    return nfa.determinise(dfa.alphabet, 2 * dfa.size + _REVERSAL_SLACK).minimize()


class _Graph:
    """A generalised NFA: its transitions carry expressions."""

    def __init__(self, dfa: Dfa, limits: Sequence[Limit]) -> None:
        def guards(source: int, symbols: list[str], target: int) -> list[Pattern]:
            """Lookaheads for the length limits that this transition starts."""
            steps = dfa.alphabet.encode(symbols)
            return [
                lookahead(limit, dfa.alphabet)
                for limit in limits
                if target in limit.starts
                and (source not in limit.starts or min(limit.weights[s] for s in steps) < 0)
            ]

        self._out: dict[int, dict[int, Pattern]] = defaultdict(dict)
        self._in: dict[int, dict[int, Pattern]] = defaultdict(dict)
        dead = dead_states(dfa)
        self._states = [state for state in range(dfa.size) if state not in dead]
        self._add(_START, 0, sequence(EMPTY, *guards(_START, [], 0)))
        for state in self._states:
            by_target = defaultdict(list)
            for symbol, target in zip(dfa.alphabet, dfa.successors[state], strict=True):
                by_target[target].append(symbol)
            for target in sorted(by_target.keys() - dead):
                symbols = by_target[target]
                self._add(state, target, sequence(one_of(symbols), *guards(state, symbols, target)))
            if dfa.accepting[state]:
                self._add(state, _END, EMPTY)

    def eliminate_all(self, rng: Random | None, longest: int) -> Pattern | None:
        """Take first the state whose removal adds the least text, with noise from `rng`."""
        luck = {state: rng.lognormvariate(0, _ORDER_NOISE) if rng else 1 for state in self._states}

        def entry(state: int) -> tuple[float, int]:
            return (self._growth(state) + 1) * luck[state], -state

        queue = sorted(map(entry, self._states))
        while queue:
            item = heapq.heappop(queue)
            state = -item[1]
            if state not in luck or item != entry(state):
                continue
            del luck[state]
            neighbours = (self._in[state].keys() | self._out[state].keys()) & luck.keys()
            if not self._eliminate(state, longest):
                return None
            for neighbour in neighbours:
                heapq.heappush(queue, entry(neighbour))
        return self._out[_START][_END]

    def _growth(self, state: int) -> int:
        ins = [len(e.text) for source, e in self._in[state].items() if source != state]
        outs = [len(e.text) for target, e in self._out[state].items() if target != state]
        loop = len(self._out[state].get(state, EMPTY).text)
        return (
            sum(ins) * (len(outs) - 1)
            + sum(outs) * (len(ins) - 1)
            + loop * (len(ins) * len(outs) - 1)
        )

    def _eliminate(self, state: int, longest: int) -> bool:
        if self._growth(state) > _MAX_GROWTH * longest:
            return False
        ins, outs = self._in.pop(state), self._out.pop(state)
        ins.pop(state, None)
        loop = repeat(outs.pop(state, EMPTY), 0, math.inf)
        for target in outs:
            del self._in[target][state]
        for source, before in ins.items():
            del self._out[source][state]
            for target, after in outs.items():
                added = self._add(source, target, sequence(before, loop, after))
                if len(added.text) > longest or added.depth > _MAX_DEPTH:
                    return False
        return True

    def _add(self, source: int, target: int, expression: Pattern) -> Pattern:
        if target in self._out[source]:
            expression = choice(self._out[source][target], expression)
        self._out[source][target] = self._in[target][source] = expression
        return expression
