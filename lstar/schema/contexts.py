"""What is found for a name under one parent and grandparent.

Reading only appends to lists. Those are summed up now and then, mostly within C.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from lstar.errors import TooLargeError
from lstar.schema.names import BLANKS, expanded, spelled
from lstar.schema.parsing import SOME_MARKUP
from lstar.schema.usage import GAP, Children, Usage

MAX_CONTEXTS = 200_000  # each keeps a summary in memory

COMMENT = "\2"
"""Stands in text for a comment or a processing instruction. XML itself cannot hold it."""
FILLER = BLANKS + COMMENT
_PATH_LENGTH = 3  # a context is a name with its parent and grandparent


class Context(dict[str, "Context"]):
    """As a mapping, it leads from a child's parsed name to that child's context."""

    __slots__ = (
        "between",
        "contexts",
        "keeps_words",
        "leaves",
        "path",
        "spelled",
        "usage",
        "words",
    )

    def __init__(
        self, contexts: dict[tuple[str, ...], Context], path: tuple[str, ...], keeps_words: bool
    ) -> None:
        self.contexts, self.path, self.keeps_words = contexts, path, keeps_words
        self.usage = Usage()
        """Its children have expanded names, and its attributes parsed names."""
        self.spelled = Children()
        self.words: Counter[tuple[str, ...]] = Counter()
        self.leaves: list[str | None] = []
        self.between: list[str] = []

    def __missing__(self, name: str) -> Context:
        contexts, path = self.contexts, (*self.path, name)[-_PATH_LENGTH:]
        if path not in contexts:
            if len(contexts) == MAX_CONTEXTS:
                raise TooLargeError(f"there are more than {MAX_CONTEXTS:,} kinds of element")
            contexts[path] = Context(contexts, path, self.keeps_words)
        self[name] = contexts[path]
        return contexts[path]

    def views(self) -> tuple[tuple[Children, Callable[[str], str]], ...]:
        return (self.usage.children, expanded), (self.spelled, spelled)

    def sum_up(self) -> None:
        for word, instances in (+self.words).items():
            for children, naming in self.views():
                children.add(named := tuple(map(naming, word)), instances)
                if self.keeps_words:
                    children.words.add(named)
        self._note_text("".join(self.between))
        if self.leaves:
            self._sum_up_leaves()
        for pending in (self.words, self.leaves, self.between):
            pending.clear()

    def _sum_up_leaves(self) -> None:
        texts = [*filter(None, self.leaves)]
        texts += [""] * (len(texts) < len(self.leaves))
        self._note_text(joined := "".join(texts))
        self.usage.has_filler |= bool(joined)
        self.usage.text.add({t.replace(COMMENT, "") for t in texts} if COMMENT in joined else texts)

    def _note_text(self, text: str) -> None:
        self.usage.has_text = self.usage.has_text or bool(text.strip(FILLER))
        self.usage.has_unread |= SOME_MARKUP in text

    def shortened(self, word: list[str]) -> list[str]:
        """Note the pairs of a long list of children, and keep only what else is read from it."""
        for children, naming in self.views():
            for pair in set(zip(word, word[1:], strict=False)):  # noqa: RUF007
                children.add_pairs(tuple(map(naming, pair)))
        middle = Counter(word[1:-1])
        kept = [name for name, times in middle.items() for _ in range(min(times, 2))]
        return [word[0], *(each for name in kept for each in (GAP, name)), GAP, word[-1]]
