"""The expression tree of regular expressions and of XML content models, and its NFA.

Each syntax adds its own spelling and its own simplifying constructors: `patterns` for `re`, and
`lstar.schema.content` for XML, whose expressions must stay deterministic.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from lstar.errors import TooLargeError
from lstar.models.finite.building import Nfa

_MAX_NFA_STATES = 200_000  # counted repeats are written out, and nested ones multiply
_MARKS = {(1, 1): "", (0, 1): "?", (1, math.inf): "+", (0, math.inf): "*"}


@dataclass(frozen=True)
class Expression:
    """A node stands for `least` to `most` repeats of what its shape and its parts say.

    A `name` is a leaf that reads one symbol. A `repeat` only adds its counts to its one part.
    `all` (its parts in any order) and `assertion` (a lookahead) have no Thompson NFA.
    """

    shape: Literal["name", "sequence", "choice", "repeat", "all", "assertion"]
    parts: tuple[Self, ...] = ()
    name: str = ""
    least: int = 1
    most: float = 1

    @cached_property
    def nullable(self) -> bool:
        """Whether it matches the empty word."""
        if not self.least or self.shape in ("name", "assertion"):
            return not self.least
        return (any if self.shape == "choice" else all)(part.nullable for part in self.parts)

    @property
    def items(self) -> tuple[Self, ...]:
        """What it adds to a sequence that it is a part of."""
        return self.parts if self.shape == "sequence" and self.least == self.most == 1 else (self,)

    def nfa(self, symbols: Mapping[str, Iterable[int]]) -> Nfa:
        """Thompson's construction. Each name reads any of its `symbols`."""
        nfa = Nfa()
        nfa.starts = {start := nfa.add_state()}
        nfa.accepting = {self._add_to(nfa, start, symbols)}
        return nfa

    def _add_to(self, nfa: Nfa, state: int, symbols: Mapping[str, Iterable[int]]) -> int:
        """Go on from `state`, and return the state after. No move leads back to `state`."""
        is_once, is_loop, ends = self.least == self.most == 1, self.most == math.inf, []
        for done in range(max(self.least, 1) if is_loop else int(self.most)):
            if done >= self.least:
                ends.append(state)
            state = entry = state if is_once else _joined(nfa, [state])
            if self.shape == "name":
                state = _joined(nfa, [])
                for symbol in symbols.get(self.name, ()):
                    nfa.add_move(entry, symbol, state)
            elif self.shape == "choice":
                state = _joined(nfa, [part._add_to(nfa, entry, symbols) for part in self.parts])
            else:
                for part in self.parts:
                    state = part._add_to(nfa, state, symbols)
        if is_loop:
            nfa.add_move(state, None, entry)
        return state if is_once else _joined(nfa, [*ends, state])


def quantifier(least: int, most: float) -> str:
    if (least, most) in _MARKS:
        return _MARKS[least, most]
    upper = "" if most == math.inf else int(most)
    return f"{{{least}}}" if least == most else f"{{{least},{upper}}}"


def _joined(nfa: Nfa, states: list[int]) -> int:
    if len(nfa.moves) > _MAX_NFA_STATES:
        raise TooLargeError("the pattern is too large once its counted repeats are written out")
    after = nfa.add_state()
    for state in states:
        nfa.add_move(state, None, after)
    return after
