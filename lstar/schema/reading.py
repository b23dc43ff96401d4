"""Stream documents into one `Usage` for each context: a name with its parent and grandparent.

The parser's callbacks only append to lists. Those are summed up now and then, mostly within C.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

from lstar.errors import TooLargeError
from lstar.schema import parsing
from lstar.schema.datatypes import Values
from lstar.schema.names import BLANKS, SEPARATOR, XSI, expanded, spelled
from lstar.schema.usage import GAP, Children, Usage

MOST_CONTEXTS = 200_000
_BATCH_BYTES = 1 << 20
_LONG = 1000

# Marks within text. XML itself cannot hold these characters.
_NIL, _COMMENT, _CDATA, _UNKNOWN = "\1", "\2", "\3", "\4"
_FILLER = BLANKS + _COMMENT
_XSI_HINTS = ("schemaLocation", "noNamespaceSchemaLocation")


class Context(dict[str, "Context"]):
    """As a mapping, it leads from a child's parsed name to that child's context."""

    __slots__ = ("between", "leaves", "path", "reader", "rows", "spelled", "usage", "words")

    def __init__(self, reader: Reader, path: tuple[str, ...]) -> None:
        self.reader, self.path = reader, path
        self.usage = Usage()
        """Its children have expanded names, and its attributes parsed names."""
        self.spelled = Children()
        self.words: list[tuple[str, ...]] = []
        self.leaves: list[str] = []
        self.between: list[str] = []
        self.rows: list[dict[str, str]] = []

    def __missing__(self, name: str) -> Context:
        contexts, path = self.reader.contexts, (*self.path, name)[-3:]
        if path not in contexts:
            if len(contexts) == MOST_CONTEXTS:
                raise TooLargeError(f"there are more than {MOST_CONTEXTS:,} kinds of element")
            contexts[path] = Context(self.reader, path)
        self[name] = contexts[path]
        return contexts[path]

    def views(self) -> tuple[tuple[Children, Callable[[str], str]], ...]:
        return (self.usage.children, expanded), (self.spelled, spelled)

    def sum_up(self) -> None:
        usage = self.usage
        usage.count += len(self.words) + len(self.leaves)
        words = Counter(self.words)
        if self.leaves and (plain := self._sum_up_leaves()):
            words[()] = plain
        for word, instances in words.items():
            for children, naming in self.views():
                children.add(named := tuple(map(naming, word)), instances)
                if self.reader.keeps_words:
                    children.words.add(named)
        between = "".join(self.between)
        usage.has_text = usage.has_text or bool(between.strip(_FILLER))
        usage.misuses_xsi |= _NIL in between
        for name, count in Counter(chain.from_iterable(self.rows)).items():
            values = usage.attributes[name]
            values.count += count
            if values.fitting:
                given = set(map(dict.get, self.rows, repeat(name))) - {None}
                values.add(given)  # type: ignore[arg-type]
        for pending in (self.words, self.leaves, self.between, self.rows):
            pending.clear()

    def _sum_up_leaves(self) -> int:
        """Returns how many of them are not nil."""
        usage, texts, nils = self.usage, self.leaves, 0
        if _NIL in (joined := "".join(texts)):
            texts = [text for text in texts if text != _NIL]
            nils, joined = len(self.leaves) - len(texts), "".join(texts)
            usage.nils += nils
            usage.misuses_xsi |= _NIL in joined
        usage.has_filler |= bool(joined)
        usage.has_text = usage.has_text or bool(joined.strip(_FILLER))
        if _COMMENT in joined or _CDATA in joined:
            texts = [text.replace(_COMMENT, "").replace(_CDATA, "") for text in texts]
        usage.text.count += len(texts)
        usage.text.add(texts)
        return len(texts)

    def shortened(self, word: list[str]) -> list[str]:
        """Note the pairs of a long list of children, and keep only what else is read from it."""
        for children, naming in self.views():
            for pair in set(zip(word, word[1:], strict=False)):  # noqa: RUF007
                children.add_pairs(tuple(map(naming, pair)))
        middle = Counter(word[1:-1])
        kept = [name for name, times in middle.items() for _ in range(min(times, 2))]
        return [word[0], *(each for name in kept for each in (GAP, name)), GAP, word[-1]]


class Reader:
    def __init__(self, keeps_words: bool = False) -> None:
        self.keeps_words = keeps_words
        self.contexts: dict[tuple[str, ...], Context] = {}
        self.top = Context(self, ())
        """Its children are the roots."""
        self.defaults: set[tuple[str, str]] = set()
        """Elements and attributes, as spelled, for which a DOCTYPE gives a default."""
        self.unread: set[str] = set()
        self.documents = 0
        self._pending_bytes = 0

    def read(self, document: Path | bytes) -> None:
        here, children = self.top, list[str]()
        stack: list[tuple[Context, list[str]]] = []
        texts: list[str] = []
        declared: list[str] = []
        scopes: defaultdict[str | None, list[str]] = defaultdict(list)
        xsi_names: set[str] = set()
        push, pop, join, most_depth = stack.append, stack.pop, "".join, parsing.MOST_DEPTH

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal here, children
            if texts:
                here.between += texts
                texts.clear()
            children.append(name)
            push((here, children))
            here, children = here[name], []
            if attributes:
                here.rows.append(attributes)
                if xsi_names and not xsi_names.isdisjoint(attributes):
                    _note_xsi(here.usage, attributes, scopes, texts)
            if declared:
                here.usage.defaulted.update(declared)
                declared.clear()
            if len(stack) > most_depth:
                raise parsing.too_deep()

        def end(_: str) -> None:
            nonlocal here, children
            if children:
                here.words.append(tuple(children))
                here.between += texts
            else:
                here.leaves.append(join(texts))
            texts.clear()
            here, children = pop()

        def declare(prefix: str | None, namespace: str | None) -> None:
            declared.append(f"xmlns:{prefix}" if prefix else "xmlns")
            scopes[prefix].append(namespace or "")
            if namespace == XSI and prefix:
                xsi_names.update(SEPARATOR.join([XSI, name, prefix]) for name in ("nil", "type"))

        def unread(entity: str) -> None:
            self.unread.add(entity)
            texts.append(_UNKNOWN)

        def declare_attribute(owner: str, name: str, _: str, default: str | None, __: int) -> None:
            if default is not None:
                self.defaults.add((owner, name))

        parser = parsing.new_parser(unread)
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = texts.append
        parser.CommentHandler = lambda _: texts.append(_COMMENT)
        parser.ProcessingInstructionHandler = lambda *_: texts.append(_COMMENT)
        parser.StartCdataSectionHandler = lambda: texts.append(_CDATA)
        parser.StartNamespaceDeclHandler = declare
        parser.EndNamespaceDeclHandler = lambda prefix: scopes[prefix].pop()
        parser.AttlistDeclHandler = declare_attribute
        for size in parsing.feed(parser, document):
            self._pending_bytes += size
            if self._pending_bytes > _BATCH_BYTES + 50 * len(self.contexts):
                self.sum_up()
                _shorten_text(texts)
                for context, word in () if self.keeps_words else (*stack, (here, children)):
                    if len(word) > _LONG:
                        word[:] = context.shortened(word)
        self.documents += 1

    def sum_up(self) -> None:
        self._pending_bytes = 0
        self.top.between.clear()
        for context in self.contexts.values():
            if context.words or context.leaves or context.rows or context.between:
                context.sum_up()

    def expanded_usage(self, context: Context) -> Usage:
        usage = self._renamed(context, expanded)
        usage.children = context.usage.children
        return usage

    def spelled_usage(self, context: Context) -> Usage:
        """To a DTD, a namespace declaration is an attribute, and a nil element just empty."""
        usage = self._renamed(context, spelled)
        usage.children = Children()
        usage.children.absorb(context.spelled)
        if usage.nils:
            usage.children.add((), usage.nils)
            usage.children.words.add(())
            usage.nils = 0
        usage.attributes.update((name, Values()) for name in context.usage.defaulted)
        usage.defaulted |= context.usage.defaulted
        return usage

    def _renamed(self, context: Context, naming: Callable[[str], str]) -> Usage:
        usage = replace(context.usage, attributes=defaultdict(Values), defaulted=set())
        for name, values in context.usage.attributes.items():
            usage.attributes[naming(name)].absorb(values)
            if (spelled(context.path[-1]), spelled(name)) in self.defaults:
                usage.defaulted.add(naming(name))
            namespace, local, *_ = *name.split(SEPARATOR), ""
            usage.misuses_xsi |= namespace == XSI and local not in ("nil", "type", *_XSI_HINTS)
        return usage


def read(documents: Iterable[Path | bytes], keeps_words: bool = False) -> Reader:
    reader = Reader(keeps_words)
    for document in documents:
        reader.read(document)
    reader.sum_up()
    return reader


def _note_xsi(
    usage: Usage, attributes: dict[str, str], scopes: dict[str | None, list[str]], texts: list[str]
) -> None:
    for name, given in attributes.items():
        value = given.strip(BLANKS)
        if expanded(name) == f"{{{XSI}}}nil":
            texts += [_NIL] * (value in ("true", "1"))
            usage.misuses_xsi |= value not in ("true", "1", "false", "0")
        elif expanded(name) == f"{{{XSI}}}type":
            prefix, _, local = value.rpartition(":")
            namespace = (scopes[prefix or None] or [""])[-1]
            usage.xsi_types.add(f"{{{namespace}}}{local}" if namespace else local)
            is_name = (
                local.replace("-", "_").replace(".", "_").isidentifier() and local[0] not in "-."
            )
            usage.misuses_xsi |= not is_name or bool(prefix and not namespace)


def _shorten_text(texts: list[str]) -> None:
    if len(text := "".join(texts)) > _BATCH_BYTES // 8:
        texts[:] = [text[0], _UNKNOWN if text.strip(_FILLER) else " "]
