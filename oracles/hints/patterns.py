"""Words that a pattern is likely to match. Lookarounds are skipped: the box is the judge."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from lstar.errors import LstarError
from lstar.regex.compiling import character_test, parse_pattern

MAX_DRAWS = 300
_IDLE_DRAWS = 12  # without a new branch or count, before drawing stops
_MAX_LENGTH = 400


class PatternWords:
    def __init__(self, alphabet: Sequence[str]) -> None:
        self._alphabet = alphabet
        self._members: dict[tuple[str, int], list[str]] = {}

    def draw(self, pattern: str, flags: int) -> list[str]:
        """Words that prefer unused branches and repeat counts, until no new ones turn up."""
        self._rng, self._uses = Random(0), Counter[tuple[int, int]]()
        words, idle = list[str](), 0
        with suppress(LstarError, RecursionError):
            tree = parse_pattern(pattern, flags)
            while idle < _IDLE_DRAWS and len(words) < MAX_DRAWS:
                taken, self._room = len(self._uses), _MAX_LENGTH
                words.append("".join(self._sequence(tree, tree.state.flags)))
                idle = idle + 1 if len(self._uses) == taken else 0
        return sorted(dict.fromkeys(words), key=len)

    def _least_used(self, node: Any, options: Sequence[int]) -> int:
        option = min(options, key=lambda o: (self._uses[id(node), o] > 0, self._rng.random()))
        self._uses[id(node), option] += 1
        return option

    def _sequence(self, items: Any, flags: int) -> Iterator[str]:
        for item in items:
            name, argument = item[0].name, item[1]
            self._room -= name != "SUBPATTERN"
            if name in ("LITERAL", "NOT_LITERAL", "IN", "ANY"):
                yield self._character(item, flags)
            elif name == "BRANCH":
                ways = argument[1]
                yield from self._sequence(ways[self._least_used(item, range(len(ways)))], flags)
            elif name == "SUBPATTERN":
                yield from self._sequence(argument[3], (flags | argument[1]) & ~argument[2])
            elif name == "ATOMIC_GROUP":
                yield from self._sequence(argument, flags)
            elif name.endswith("_REPEAT"):
                least, most, inner = argument
                for _ in range(self._least_used(item, range(least, min(most, least + 2) + 1))):
                    if self._room < 0:
                        break
                    self._room -= not inner
                    yield from self._sequence(inner, flags)

    def _character(self, item: Any, flags: int) -> str:
        if item[0].name == "LITERAL":
            return chr(item[1])
        if (key := (repr(item), flags)) not in self._members:
            members = [*filter(character_test(item, flags), self._alphabet)]
            self._members[key] = [c for c in members if c.isascii() and c.isprintable()] or members
        return self._rng.choice(self._members[key] or [""])


def may_be_pattern(text: str) -> bool:
    return bool(re.search(r"\[.+\]|\\[dws.]|\w\|\w|[\w).][*+?]|\{\d|\(\?|^\^|\$$", text))
