"""A state diagram as people draw it: maybe partial, maybe nondeterministic, any state first."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lstar.core.alphabet import PRINTABLE_ASCII, Alphabet, brief
from lstar.errors import FormatError, TooLargeError
from lstar.models.finite import Automaton, Dfa
from lstar.models.finite.building import Nfa
from lstar.models.finite.combine import MAX_TRANSITIONS

EMPTY = object()
"""The symbol of a move on the empty word."""


class Arrow(NamedTuple):
    source: int
    symbol: Any
    target: int
    output: Hashable = None


@dataclass
class Diagram:
    kind: type[Automaton]
    names: dict[int, str]
    starts: list[int]
    outputs: dict[int, Hashable] = field(default_factory=dict)
    """For a DFA, True for each accepting state."""
    arrows: list[Arrow] = field(default_factory=list)
    alphabet: Alphabet | None = None

    def conflict(self) -> str | None:
        """Why the diagram is not deterministic, if it is not."""
        if len(self.starts) > 1:
            return "it has several start states"
        seen: dict[tuple[int, Hashable], Arrow] = {}
        for arrow in self.arrows:
            if arrow.symbol is EMPTY:
                return f"state {self.names[arrow.source]} has a move on the empty word"
            if seen.setdefault((arrow.source, arrow.symbol), arrow) != arrow:
                name = self.names[arrow.source]
                return f"state {name} has two transitions for {brief(arrow.symbol)}"
        return None

    def build(self) -> Automaton:
        """Missing transitions lead to a new sink, which rejects, or outputs None."""
        alphabet = self.alphabet or self._alphabet()
        if len(self.names) * len(alphabet) > MAX_TRANSITIONS:
            raise TooLargeError(f"the automaton has more than {MAX_TRANSITIONS:,} transitions")
        if conflict := self.conflict():
            if not self.kind.is_acceptor:
                raise FormatError(f"a {self.kind.name} must be deterministic, but {conflict}")
            return self._determinised(alphabet)
        number = self._numbers()
        sink = next(n for n in range(len(number) + 1) if n not in number.values())
        table = [[sink] * len(alphabet) for _ in range(len(number) + 1)]
        outputs: list[Any] = [[None] * len(alphabet) for _ in table]
        columns = alphabet.encode([arrow.symbol for arrow in self.arrows])
        for (source, _, target, output), column in zip(self.arrows, columns, strict=True):
            table[number[source]][column] = number[target]
            outputs[number[source]][column] = output
        if sink == len(number) and not any(sink in row for row in table[:-1]):
            del table[-1], outputs[-1]
        if self.kind.lag:
            return self.kind(alphabet, table, outputs)
        output_of = {number[state]: output for state, output in self.outputs.items()}
        own = [output_of.get(state) for state in range(len(table))]
        return self.kind(alphabet, table, [*map(bool, own)] if self.kind.is_acceptor else own)

    def _alphabet(self) -> Alphabet:
        symbols = [
            s for s in dict.fromkeys(arrow.symbol for arrow in self.arrows) if s is not EMPTY
        ]
        if not symbols:  # an alphabet cannot be empty
            return Alphabet(PRINTABLE_ASCII)
        return Alphabet("".join(symbols) if all(len(s) == 1 for s in symbols) else symbols)

    def _numbers(self) -> dict[int, int]:
        """States keep their names if those are the numbers from 0, less at most a hidden sink."""
        usable = {str(n): n for n in range(len(self.names) + 1)}
        names = set(self.names.values())
        if self.alphabet and self.names[self.starts[0]] == "0" and names <= usable.keys():
            return {state: usable[name] for state, name in self.names.items()}
        return {state: n for n, state in enumerate(dict.fromkeys([*self.starts, *self.names]))}

    def _determinised(self, alphabet: Alphabet) -> Dfa:
        nfa = Nfa()
        number = {state: nfa.add_state() for state in self.names}
        nfa.starts = {number[state] for state in self.starts}
        nfa.accepting = {number[state] for state, accepts in self.outputs.items() if accepts}
        for source, symbol, target, _ in self.arrows:
            column = None if symbol is EMPTY else alphabet.encode([symbol])[0]
            nfa.add_move(number[source], column, number[target])
        return nfa.determinise(alphabet)
