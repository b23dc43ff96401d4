"""Hand on what the parser has finished of a long document, and prune it from the tree."""

from __future__ import annotations

from typing import NamedTuple

from lstar.schema.contexts import COMMENT, FILLER, Context
from lstar.schema.harvest import Harvest
from lstar.schema.parsing import SOME_MARKUP, SOME_TEXT, Element
from lstar.schema.prefixes import parsed_name

_LONG_WORD = 1000
_LONG_TEXT = 1 << 17


class _Open(NamedTuple):
    """An element that the parser may still add to, with what has been taken from it."""

    element: Element
    context: Context
    word: list[str]
    texts: list[str]


class Walk:
    def __init__(self, root: Element, context: Context, harvest: Harvest) -> None:
        self._harvest = harvest
        self._open = [_Open(root, context, [], [])]
        """The root, its last child, the last child of that, and so on."""

    def advance(self, is_done: bool) -> None:
        chain = self._open
        for above, each in zip([None, *chain], chain, strict=False):
            self._take_own(each, above)
        ended = (n for n in range(1, len(chain)) if chain[n].element.getnext() is not None)
        still_open = 0 if is_done else next(ended, len(chain))
        while len(chain) > still_open:
            self._take_children(None)
            element, context, word, texts = chain.pop()
            self._harvest.take_emptied(context, element, tuple(word), "".join(texts))
            if chain:
                del chain[-1].element[0]
        while chain and len((parent := chain[-1]).element):
            last = parent.element[-1]
            if not isinstance(last.tag, str):  # a comment, which is whole
                self._take_children(None)
                break
            self._take_children(-1)
            parent.word.append(name := parsed_name(last))
            chain.append(_Open(last, parent.context[name], [], []))
            self._take_own(chain[-1], parent)

    def _take_own(self, each: _Open, above: _Open | None) -> None:
        self._harvest.note_namespaces(each.context, [each.element])
        # libxml2 appends to a last text node by a length of its own, so none may be left.
        each.texts.append(each.element.text or "")
        each.element.text = None
        if above:
            above.texts.append(each.element.tail or "")
            each.element.tail = None

    def _take_children(self, end: int | None) -> None:
        element, context, word, texts = self._open[-1]
        children = element[:end]
        texts.append("".join([child.tail or "" for child in children]))
        names = self._harvest.take_children(context, children, len(self._open), end is not None)
        word += filter(None, names)
        texts += [COMMENT] * ("" in names)
        del children  # lxml frees a node at once only if Python does not hold it
        del element[:end]

    def shorten(self) -> None:
        """Keep an element with very much in it from filling the memory."""
        for _, context, word, texts in self._open:
            if len(text := "".join(texts)) > _LONG_TEXT:
                mark = SOME_MARKUP if SOME_MARKUP in text else SOME_TEXT
                text = mark if text.strip(FILLER) else " "
            texts[:] = [text]
            if len(word) > _LONG_WORD and not context.keeps_words:
                word[:] = context.shortened(word)
