"""Content models: regular expressions over element names, with unordered groups."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lstar.core.alphabet import Alphabet
from lstar.models.finite import Dfa
from lstar.models.finite.building import explore
from lstar.regex.expressions import Expression, quantifier
from lstar.schema.names import local_part

_MAX_STATES = 5000  # enough for 12 unordered children, which take 2**12
_JOINTS = {"sequence": ", ", "choice": " | ", "all": " & "}


@dataclass(frozen=True)
class Content(Expression):
    """A name, or a group of parts. An `all` group holds only names, and is never a part."""

    @property
    def optional(self) -> bool:
        return not self.least

    @property
    def repeated(self) -> bool:
        return self.most > 1

    @cached_property
    def occurrences(self) -> tuple[str, ...]:
        """The names in the order in which they are written, repeats included."""
        return (self.name,) if self.name else tuple(n for p in self.parts for n in p.occurrences)

    @property
    def names(self) -> list[str]:
        return sorted(set(self.occurrences))

    @property
    def bare(self) -> Content:
        return replace(self, least=1, most=1)

    def text(self, spell: Callable[[str], str] = str) -> str:
        """As in a DTD, with `&` for any order."""
        mark = quantifier(self.least, self.most)
        if self.shape == "name":
            return spell(self.name) + mark
        return f"({_JOINTS[self.shape].join(part.text(spell) for part in self.parts)}){mark}"

    def __str__(self) -> str:
        return f"({self.text(local_part)})" if self.name else self.text(local_part)

    def accepts(self, children: Sequence[str]) -> bool:
        if self.shape != "all":
            return set(children) <= set(self.occurrences) and self._dfa.accepts(children)
        counts = Counter(children)
        return (self.optional and not children) or (
            counts.keys() <= set(self.occurrences)
            and all(p.optional or counts[p.name] for p in self.parts)
            and all(p.repeated or counts[p.name] < 2 for p in self.parts)
        )

    @cached_property
    def _dfa(self) -> Dfa:
        return self.automaton()

    def automaton(self, names: Iterable[str] = ()) -> Dfa:
        """The minimal DFA, over `names` if they are given: parts with other names drop out."""
        alphabet = Alphabet(list(names) or self.names or ["#none"])
        if self.shape == "all":
            return self._unordered(alphabet)
        nfa = self.nfa({name: [index] for index, name in enumerate(alphabet)})
        return nfa.determinise(alphabet, _MAX_STATES).minimize()

    def _unordered(self, alphabet: Alphabet) -> Dfa:
        parts = {part.name: part for part in self.parts}

        def after(seen: frozenset[str] | None, name: str) -> frozenset[str] | None:
            if seen is None or name not in parts or (name in seen and not parts[name].repeated):
                return None
            return seen | {name}

        start: frozenset[str] | None = frozenset()
        states, table = explore(start, lambda s: [after(s, a) for a in alphabet], _MAX_STATES)
        accepting = [seen is not None and self.accepts(list(seen)) for seen in states]
        return Dfa(alphabet, table, accepting).minimize()


EMPTY = Content("sequence")


def element(name: str) -> Content:
    return Content("name", name=name)


def occurring(content: Content, optional: bool = False, repeated: bool = False) -> Content:
    if content == EMPTY:
        return content
    optional, repeated = optional or content.optional, repeated or content.repeated
    if repeated and (content.shape == "choice" or content.bare.nullable) and content.parts:
        # (a+ | b?)+ and (a?, b*)+ are both (a | b)*.
        optional = optional or content.nullable
        parts = [occurring(part, repeated=True).bare for part in content.parts]
        content = choice(*parts)
    needed = optional and not content.bare.nullable
    return replace(content, least=int(not needed), most=math.inf if repeated else 1)


def sequence(*parts: Content) -> Content:
    items: list[Content] = []
    for part in parts:
        for item in part.items:
            unit = list(item.parts) if item.shape == "sequence" else [item.bare]
            if item.optional and item.repeated and items[-len(unit) :] == unit:
                items[-len(unit) :] = [replace(item, least=1)]  # x, x* is x+
            else:
                items.append(item)
    return items[0] if len(items) == 1 else Content("sequence", tuple(items))


def choice(*parts: Content) -> Content:
    ways: set[Content] = set()
    for part in parts:
        plain = replace(part, least=1)
        ways.update(plain.parts if plain.shape == "choice" and not plain.repeated else [plain])
    ordered = sorted(ways - {EMPTY}, key=Content.text)
    whole = Content("choice", tuple(ordered)) if len(ordered) > 1 else (*ordered, EMPTY)[0]
    optional = any(part.nullable for part in parts) and not whole.nullable
    return replace(whole, least=0) if optional else whole


def any_order(parts: Iterable[Content], optional: bool = False) -> Content:
    group = Content("all", tuple(parts))
    return replace(group, least=0) if optional and not group.nullable else group


def any_of(names: Iterable[str], optional: bool = True) -> Content:
    """These names in any order and number."""
    return occurring(choice(*map(element, names)), optional, repeated=True)
