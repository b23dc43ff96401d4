"""From a pattern to a DFA: Thompson's construction, then subsets.

The parser is the one inside `re`, and `re` also decides which characters each class matches. So
syntax, flags and Unicode mean exactly what they mean to Python.
"""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from lstar.core.alphabet import PRINTABLE_ASCII, Alphabet, brief
from lstar.errors import InputError, TooLargeError
from lstar.models.finite import Dfa
from lstar.regex.expressions import Expression

_parser: Any = import_module("re._parser")
_compiler: Any = import_module("re._compiler")

MAX_STATES = 50_000  # the subset construction can take exponentially many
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
_MAX_RANGE = 1000  # characters; a wider range is represented by its two ends


def from_regex(pattern: str, alphabet: Iterable[str] | None = None) -> Dfa:
    """The minimal DFA of the words over `alphabet` that the pattern matches in full.

    The alphabet is by default printable ASCII, and the other characters that the pattern names.
    """
    tree = parse_pattern(pattern)
    symbols = Alphabet(default_alphabet(pattern) if alphabet is None else alphabet)
    if not symbols.is_characters:
        raise InputError("a regular expression needs an alphabet of single characters")
    translator = _Translator(symbols)
    try:
        expression = translator.sequence(tree, tree.state.flags, True, True)
        # Determinise over classes of characters that no part of the pattern tells apart.
        members = np.array([*translator.members.values(), [True] * len(symbols)])
        classes, class_of = np.unique(members, axis=1, return_inverse=True)
        within = (np.flatnonzero(row).tolist() for row in classes)
        nfa = expression.nfa(dict(zip(translator.members, within, strict=False)))
    except RecursionError:
        raise TooLargeError("the pattern is nested too deeply") from None
    small = nfa.determinise(Alphabet(range(classes.shape[1])), MAX_STATES).minimize()
    return Dfa(symbols, small.transitions[:, class_of.ravel()], small.accepting).minimize()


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
            yield from range(low, high + 1) if high - low < _MAX_RANGE else (low, high)
        else:
            waiting += item


class _Translator:
    """From the syntax tree of `re` to an `Expression`."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self.members: dict[str, list[bool]] = {}
        """For the name of each leaf, which symbols it matches."""

    def sequence(self, items: Any, flags: int, first: bool, last: bool) -> Expression:
        """`first` and `last` say that nothing can be read before or after these items."""
        reading = [index for index, (op, _) in enumerate(items) if op.name != "AT"]
        parts = []
        for index, item in enumerate(items):
            at_start = first and not (reading and reading[0] < index)
            at_end = last and not (reading and reading[-1] > index)
            parts.append(self._item(item, flags, at_start, at_end))
        return Expression("sequence", tuple(parts))

    def _item(self, item: Any, flags: int, first: bool, last: bool) -> Expression:
        name, argument = item[0].name, item[1]
        if name in _CHARACTERS:
            if (key := f"{item} {flags}") not in self.members:
                self.members[key] = [*map(bool, map(character_test(item, flags), self._alphabet))]
            return Expression("name", name=key)
        if name == "SUBPATTERN":
            _, added, removed, inner = argument
            flags = _compiler._combine_flags(flags, added, removed)
            return self.sequence(inner, flags, first, last)
        if name == "BRANCH":
            ways = [self.sequence(way, flags, first, last) for way in argument[1]]
            return Expression("choice", tuple(ways))
        if name in ("MAX_REPEAT", "MIN_REPEAT"):
            least, most, inner = argument
            body = self.sequence(
                inner if most else [], flags, first and most < 2, last and most < 2
            )
            return replace(body, least=least, most=math.inf if most == _parser.MAXREPEAT else most)
        if name == "FAILURE" or (name == "ASSERT_NOT" and not argument[1]):
            return Expression("choice")  # (?!) matches nothing
        if name == "AT" and (
            (first and argument.name.startswith("AT_BEGINNING"))
            or (last and argument.name.startswith("AT_END"))
        ):
            return Expression("sequence")
        raise InputError(f"the pattern has {_UNSUPPORTED.get(name, name)}, which is not supported")
