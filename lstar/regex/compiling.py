"""From a pattern to a DFA: Thompson's construction, then subsets.

The parser is the one inside `re`, and `re` also decides which characters each class matches. So
syntax, flags and Unicode mean exactly what they mean to Python.
"""

from __future__ import annotations

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np

from lstar.alphabet import PRINTABLE_ASCII, Alphabet, brief
from lstar.automata import Dfa
from lstar.automata.building import Nfa
from lstar.errors import InputError, TooLargeError

_parser: Any = import_module("re._parser")
_compiler: Any = import_module("re._compiler")

MOST_STATES = 50_000
_CHARACTERS = ("LITERAL", "NOT_LITERAL", "IN", "ANY")
_UNSUPPORTED = {
    "GROUPREF": "a back-reference",
    "GROUPREF_EXISTS": "a conditional",
    "ASSERT": "a lookahead or lookbehind",
    "ASSERT_NOT": "a lookahead or lookbehind",
    "ATOMIC_GROUP": "an atomic group",
    "POSSESSIVE_REPEAT": "a possessive quantifier",
    "AT": "a word boundary, or an anchor that is not at its own end of the pattern",
}


def from_regex(pattern: str, alphabet: Iterable[str] | None = None) -> Dfa:
    """The minimal DFA of the words over `alphabet` that the pattern matches in full.

    The alphabet is by default printable ASCII, and the other characters that the pattern names.
    """
    tree = parse_pattern(pattern)
    symbols = Alphabet(default_alphabet(pattern) if alphabet is None else alphabet)
    if not symbols.is_characters:
        raise InputError("a regular expression needs an alphabet of single characters")
    builder = _Builder(symbols)
    try:
        end = builder.sequence(tree, builder.nfa.add_state(), tree.state.flags, True, True)
    except RecursionError:
        raise TooLargeError("the pattern is nested too deeply") from None
    return builder.finish(end)


def default_alphabet(*patterns: str) -> str:
    named = {chr(point) for pattern in patterns for point in _named_points(parse_pattern(pattern))}
    return PRINTABLE_ASCII + "".join(sorted(named - set(PRINTABLE_ASCII)))


def compile_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile`, with our errors."""
    with _pattern_errors(pattern):
        return re.compile(pattern, flags)


def parse_pattern(pattern: str, flags: int = 0) -> Any:
    """The syntax tree that `re` makes."""
    with _pattern_errors(pattern):
        return _parser.parse(pattern, flags)


def character_test(item: Any, flags: int) -> Callable[[str], object]:
    """Whether a character matches a literal, class or dot of the syntax tree."""
    settings = _parser.State()
    settings.flags = flags
    matcher: re.Pattern[str] = _compiler.compile(_parser.SubPattern(settings, [item]), flags)
    return matcher.fullmatch


@contextmanager
def _pattern_errors(pattern: str) -> Iterator[None]:
    if not isinstance(pattern, str):
        raise InputError(f"a pattern must be a str, not {brief(pattern)}")
    try:
        with warnings.catch_warnings(action="ignore"):  # about syntax that may change one day
            yield
    except (re.error, OverflowError, ValueError) as error:
        raise InputError(f"{brief(pattern)} is not a valid pattern: {error}") from None
    except RecursionError:
        raise TooLargeError("the pattern is nested too deeply") from None


def _named_points(tree: Any) -> Iterator[int]:
    waiting = [tree]
    for item in waiting:
        if not isinstance(item, tuple | list | _parser.SubPattern):
            continue
        name = getattr(item[0], "name", "") if len(item) == 2 else ""
        if name in ("LITERAL", "NOT_LITERAL"):
            yield item[1]
        elif name == "RANGE":
            low, high = item[1]
            yield from range(low, high + 1) if high - low < 1000 else (low, high)
        else:
            waiting += item


class _Builder:
    """Each method takes the state before a part of the pattern, and gives the state after it."""

    def __init__(self, alphabet: Alphabet) -> None:
        self.nfa = Nfa()
        self._alphabet = alphabet
        self._sets: dict[tuple[str, int], int] = {}
        self._members: list[list[bool]] = []
        self._steps: list[tuple[int, int, int]] = []

    def sequence(self, items: Any, state: int, flags: int, first: bool, last: bool) -> int:
        """`first` and `last` say that nothing can be read before or after these items."""
        reading = [index for index, (op, _) in enumerate(items) if op.name != "AT"]
        for index, item in enumerate(items):
            at_start = first and not (reading and reading[0] < index)
            at_end = last and not (reading and reading[-1] > index)
            state = self._item(item, state, flags, at_start, at_end)
        return state

    def _item(self, item: Any, state: int, flags: int, first: bool, last: bool) -> int:
        name, argument = item[0].name, item[1]
        if name in _CHARACTERS:
            self._steps.append((state, self._set_of(item, flags), after := self._new_state()))
            return after
        if name == "SUBPATTERN":
            _, added, removed, inner = argument
            flags = _compiler._combine_flags(flags, added, removed)
            return self.sequence(inner, state, flags, first, last)
        if name == "BRANCH":
            ends = [self.sequence(way, state, flags, first, last) for way in argument[1]]
            return self._joined(ends)
        if name in ("MAX_REPEAT", "MIN_REPEAT"):
            once = argument[1] <= 1
            return self._repeat(argument, state, flags, first and once, last and once)
        if name == "FAILURE" or (name == "ASSERT_NOT" and not argument[1]):
            return self._new_state()  # (?!) matches nothing
        if name == "AT" and (
            (first and argument.name.startswith("AT_BEGINNING"))
            or (last and argument.name.startswith("AT_END"))
        ):
            return state
        raise InputError(f"the pattern has {_UNSUPPORTED.get(name, name)}, which is not supported")

    def _repeat(self, argument: Any, state: int, flags: int, first: bool, last: bool) -> int:
        least, most, inner = argument
        unbounded, ends = most == _parser.MAXREPEAT, []
        for done in range(least if unbounded else most):
            if done >= least:
                ends.append(state)
            state = self.sequence(inner, self._joined([state]), flags, first, last)
        if unbounded:
            state = self._joined([state])
            self.nfa.add_move(self.sequence(inner, state, flags, False, False), None, state)
        return self._joined([*ends, state])

    def _joined(self, states: list[int]) -> int:
        after = self._new_state()
        for state in states:
            self.nfa.add_move(state, None, after)
        return after

    def _new_state(self) -> int:
        if len(self.nfa.moves) > 4 * MOST_STATES:
            raise TooLargeError("the pattern is too large once its counted repeats are written out")
        return self.nfa.add_state()

    def _set_of(self, item: Any, flags: int) -> int:
        key = repr(item), flags
        if key not in self._sets:
            matches = character_test(item, flags)
            self._sets[key] = len(self._members)
            self._members.append([bool(matches(symbol)) for symbol in self._alphabet])
        return self._sets[key]

    def finish(self, end: int) -> Dfa:
        """Determinise over classes of characters that no part of the pattern tells apart."""
        members = np.array([*self._members, [True] * len(self._alphabet)])
        classes, class_of = np.unique(members, axis=1, return_inverse=True)
        within = defaultdict(list)
        for index, column in np.argwhere(classes).tolist():
            within[index].append(column)
        for source, index, target in self._steps:
            for column in within[index]:
                self.nfa.add_move(source, column, target)
        self.nfa.starts, self.nfa.accepting = {0}, {end}
        small = self.nfa.determinise(Alphabet(range(classes.shape[1])), MOST_STATES).minimize()
        table = small.transitions[:, class_of.ravel()]
        return Dfa(self._alphabet, table, small.accepting).minimize()
