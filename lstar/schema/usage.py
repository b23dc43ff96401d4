"""How an element has been used: a summary that does not grow with the number of its instances."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lstar.schema.datatypes import Values
from lstar.schema.single_occurrence import EDGE

GAP = "\0"
"""Stands among children where a long list was shortened."""


@dataclass
class Children:
    pairs: set[tuple[str, str]] = field(default_factory=set)
    holders: Counter[str] = field(default_factory=Counter)
    """For each name, the instances that have such a child."""
    repeated: set[str] = field(default_factory=set)
    words: set[tuple[str, ...]] = field(default_factory=set)
    """Kept only for the learners that need them."""

    def add(self, word: tuple[str, ...], instances: int) -> None:
        self.add_pairs((EDGE, *word, EDGE))
        names = set(word)
        if len(names) < len(word):
            self.repeated.update(name for name, times in Counter(word).items() if times > 1)
            self.repeated.discard(GAP)
        names.discard(GAP)
        self.holders.update(dict.fromkeys(names, instances) if instances > 1 else names)

    def add_pairs(self, word: tuple[str, ...]) -> None:
        pairs = zip(word, word[1:], strict=False)  # noqa: RUF007
        self.pairs.update([pair for pair in pairs if GAP not in pair] if GAP in word else pairs)

    def absorb(self, other: Children) -> None:
        self.pairs |= other.pairs
        self.holders.update(other.holders)
        self.repeated |= other.repeated
        self.words |= other.words


@dataclass
class Usage:
    count: int = 0
    children: Children = field(default_factory=Children)
    attributes: defaultdict[str, Values] = field(default_factory=lambda: defaultdict(Values))
    defaulted: set[str] = field(default_factory=set)
    """Attributes that a DOCTYPE may have supplied, and namespace declarations."""
    text: Values = field(default_factory=Values)
    """Of the instances without children."""
    has_text: bool = False
    has_filler: bool = False
    """Whether an instance without children has blanks or a comment."""
    has_unread: bool = False
    """Whether an instance holds an entity that was not loaded, and may hold elements."""
    has_standalone_blanks: bool = False
    """Whether it holds blanks, or other text, in a document that says it is standalone."""
    may_hide_entity: bool = False
    """Whether it occurs in a document with an empty entity, whose uses leave no trace."""
    nils: int = 0
    xsi_types: set[str] = field(default_factory=set)
    misuses_xsi: bool = False

    @classmethod
    def of_all(cls, usages: Iterable[Usage]) -> Usage:
        whole = cls()
        for usage in usages:
            whole.absorb(usage)
        return whole

    def absorb(self, other: Usage) -> None:
        self.count += other.count
        self.children.absorb(other.children)
        for name, values in other.attributes.items():
            self.attributes[name].absorb(values)
        self.defaulted |= other.defaulted
        self.text.absorb(other.text)
        self.has_text |= other.has_text
        self.has_filler |= other.has_filler
        self.has_unread |= other.has_unread
        self.has_standalone_blanks |= other.has_standalone_blanks
        self.may_hide_entity |= other.may_hide_entity
        self.nils += other.nils
        self.xsi_types |= other.xsi_types
        self.misuses_xsi |= other.misuses_xsi
