"""Take finished elements into their contexts.

All the elements of one context and depth are taken together, so that the loops run within C.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import accumulate, chain, compress, repeat
from operator import attrgetter, itemgetter, not_
from typing import NamedTuple

from lxml import etree  # type: ignore[import-untyped]

from lstar.errors import TooLargeError
from lstar.schema import parsing
from lstar.schema.contexts import COMMENT, Context
from lstar.schema.names import XSI, namespace_of
from lstar.schema.parsing import Element
from lstar.schema.prefixes import ParsedNames, Prefixes, declared_namespaces
from lstar.schema.xsi import note_xsi

_Word = tuple[str, ...]
_Level = dict[tuple[str, ...], list[Element]]
"""Elements by the path of their context."""

_TAG, _TEXT, _TAIL, _PREFIX = map(attrgetter, ("tag", "text", "tail", "prefix"))
_CHILDREN = itemgetter(slice(None))
_KEYS, _GET = etree._Element.keys, etree._Element.get


class Traits(NamedTuple):
    """What a whole document says of each of its elements."""

    is_standalone: bool = False
    has_empty_entity: bool = False
    has_unread: bool = False


class Harvest:
    def __init__(self, top: Context, traits: Traits) -> None:
        self._top, self.traits = top, traits
        self._prefixes = Prefixes()
        self._names = ParsedNames(self._prefixes)
        self._declared: dict[Element, dict[str, str]] = {}
        """The namespaces that elements declare, until those are taken."""

    def find_namespaces(self, root: Element) -> None:
        self._declared |= (found := declared_namespaces(root))
        self._prefixes.add(chain.from_iterable(map(dict.items, found.values())))

    def take_roots(self, roots: list[Element]) -> None:
        self.take_children(self._top, roots, 0)

    def take_children(
        self, here: Context, children: list[Element], depth: int, has_more: bool = False
    ) -> _Word:
        """Take them with all below them, and return their names. `depth` is their parent's."""
        level: _Level = defaultdict(list)
        names = self._sort(here, children, level)
        while level or has_more:
            if (depth := depth + 1) > parsing.MAX_DEPTH:
                raise TooLargeError(parsing.TOO_DEEP)
            level, above, has_more = defaultdict(list), level, False
            for path, elements in above.items():
                self._take(here.contexts[path], elements, level)
        return names

    def take_rest(self, here: Context, element: Element, word: _Word, text: str) -> None:
        """Of an element whose children and text have been taken already."""
        if word:
            self._note_between(here, [text])
        self._note(here, [element], [word], lambda _: text)

    def note_namespaces(self, here: Context, elements: list[Element]) -> None:
        if self._declared:
            prefixes = set(chain.from_iterable(map(self._declared.pop, elements, repeat(()))))
            here.usage.defaulted.update(f"xmlns:{key}" if key else "xmlns" for key in prefixes)

    def _sort(self, here: Context, children: list[Element], below: _Level) -> _Word:
        keys: Iterable[object] = map(_TAG, children)
        if self._prefixes.is_ambiguous:
            keys = zip(keys, map(_PREFIX, children), strict=True)
        names = tuple(map(self._names.__getitem__, keys))
        homes = {name: below[here[name].path] if name else [] for name in set(names)}
        deque(map(list.append, map(homes.__getitem__, names), children), 0)
        return names

    def _take(self, here: Context, elements: list[Element], below: _Level) -> None:
        if not any(sizes := [*map(len, elements)]):
            self._note(here, elements, [()] * len(elements), _TEXT)
            return
        children = [*chain.from_iterable(map(_CHILDREN, compress(elements, sizes)))]
        names = self._sort(here, children, below)
        ends = [0, *accumulate(sizes)]
        words = [*map(names.__getitem__, map(slice, ends, ends[1:]))]
        if "" in names:
            words = [*map(tuple, map(filter, repeat(None), words))]
        if self._is_curious(here):
            texts = chain(map(_TEXT, compress(elements, words)), map(_TAIL, children))
            self._note_between(here, set(texts))
        self._note(here, elements, words, _text_among_comments)

    def _is_curious(self, here: Context) -> bool:
        return self.traits.has_unread or not here.usage.has_text

    def _note_between(self, here: Context, texts: Iterable[str | None]) -> None:
        here.between.append(text := "".join(filter(None, texts)))
        here.usage.has_standalone_blanks |= self.traits.is_standalone and bool(text.strip(COMMENT))

    def _note(
        self,
        here: Context,
        elements: list[Element],
        words: list[_Word],
        text_of: Callable[[Element], str | None],
    ) -> None:
        usage = here.usage
        usage.count += len(elements)
        usage.may_hide_entity |= self.traits.has_empty_entity
        self.note_namespaces(here, elements)
        counts = Counter(chain.from_iterable(map(_KEYS, elements)))
        for name, count in counts.items():
            self._note_attribute(here, elements, name, count)
        if in_xsi := [name for name in counts if namespace_of(name) == XSI]:
            filled = note_xsi(usage, in_xsi, elements, words, lambda each: text_of(each) or "")
            elements, words = [*compress(elements, filled)], [*compress(words, filled)]
        if not any(words):
            here.words[()] += len(words)
        else:
            here.words.update(words)
            elements = [] if all(words) else [*compress(elements, map(not_, words))]
        if self.traits.is_standalone:
            texts = "".join(filter(None, map(text_of, elements)))
            usage.has_standalone_blanks |= bool(texts.strip(COMMENT))
        if self._is_curious(here) or usage.text.fitting or not usage.has_filler:
            here.leaves += map(text_of, elements)

    def _note_attribute(
        self, here: Context, elements: list[Element], name: str, count: int
    ) -> None:
        for parsed, holders in self._prefixes.spellings(name, elements).items():
            values = here.usage.attributes[parsed]
            values.count += count if holders is elements else len(holders)
            if values.fitting:
                values.add(set(map(_GET, holders, repeat(name))) - {None})


def _text_among_comments(leaf: Element) -> str:
    return COMMENT.join([leaf.text or "", *(comment.tail or "" for comment in leaf)])
