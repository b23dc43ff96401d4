"""Follow a long document from piece to piece, and hand on what the parser has finished."""

from typing import NamedTuple

from lstar.schema.contexts import COMMENT, FILLER, Context
from lstar.schema.harvest import Harvest
from lstar.schema.parsing import SOME_MARKUP, SOME_TEXT, Element
from lstar.schema.prefixes import parsed_name

_LONG_WORD = 1000  # children; longer lists are summarised, to keep memory constant
_LONG_TEXT = 1 << 17


class _Open(NamedTuple):
    """An element that the parser may still add to, with what has been taken from it."""

    context: Context
    word: list[str]
    texts: list[str]


class Walk:
    def __init__(self, root: Context, harvest: Harvest) -> None:
        self._harvest = harvest
        self._open = [_Open(root, [], [])]
        """The root, its last child, the last child of that, and so on."""

    def advance(self, root: Element, is_done: bool) -> None:
        """The tree must have been pruned since the last call."""
        chain, elements = self._open, [root]
        while len(elements) < len(chain):
            elements.append(elements[-1][0])
        for depth, element in enumerate(elements):
            self._take_own(depth, element)
        ended = (n for n in range(1, len(chain)) if elements[n].getnext() is not None)
        still_open = 0 if is_done else next(ended, len(chain))
        first = 0  # of the children that are new
        while len(chain) > still_open:
            self._take_children((element := elements.pop())[first:])
            context, word, texts = chain.pop()
            self._harvest.take_rest(context, element, tuple(word), "".join(texts))
            first = 1
        children = elements[-1][first:] if chain else []
        while children and isinstance(children[-1].tag, str):
            last, parent = children.pop(), chain[-1]
            self._take_children(children, has_more=True)
            parent.word.append(name := parsed_name(last))
            chain.append(_Open(parent.context[name], [], []))
            self._take_own(len(chain) - 1, last)
            children = last[:]
        if children:
            self._take_children(children)

    def _take_own(self, depth: int, element: Element) -> None:
        self._harvest.note_namespaces(self._open[depth].context, [element])
        self._open[depth].texts.append(element.text or "")
        if depth:
            self._open[depth - 1].texts.append(element.tail or "")

    def _take_children(self, children: list[Element], has_more: bool = False) -> None:
        context, word, texts = self._open[-1]
        names = self._harvest.take_children(context, children, len(self._open), has_more)
        word += filter(None, names)
        texts.append("".join([child.tail or "" for child in children]) + COMMENT * ("" in names))

    def shorten(self) -> None:
        """Keep an element with very much in it from filling the memory."""
        for context, word, texts in self._open:
            if len(text := "".join(texts)) > _LONG_TEXT:
                mark = SOME_MARKUP if SOME_MARKUP in text else SOME_TEXT
                text = mark if text.strip(FILLER) else " "
            texts[:] = [text]
            if len(word) > _LONG_WORD and not context.keeps_words:
                word[:] = context.shortened(word)
