"""Feed a document to libxml2, which here loads nothing from outside it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from html.entities import html5
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, TypeAlias

from lxml import etree  # type: ignore[import-untyped]

from lstar.errors import FormatError, TooLargeError
from lstar.schema.names import local_part
from lstar.schema.sources import opened, title

MAX_DEPTH = 2000
TOO_DEEP = f"its elements nest more than {MAX_DEPTH:,} deep"
_MAX_SEARCHES = 100
_MAX_LOGGED = 100  # libxml2 reports no more of the errors that it can go on from
_CHUNK = 1 << 16

# Noncharacters, which Unicode sets aside for such use. In a document they only widen its types.
SOME_TEXT = "\ufdd0"
"""Stands for text that is not known."""
SOME_MARKUP = "\ufdd1"
"""Stands for an entity that was not loaded, and may hold elements."""

Element: TypeAlias = Any
_BLANK_CDATA = re.compile(rb"<!\[CDATA\[\s*\]\]>")
_FILLED_CDATA = f"<![CDATA[{SOME_TEXT}]]>".encode()
_ERRORS, _LEVELS = etree.ErrorTypes, etree.ErrorLevels
_PLAINLY = {
    _ERRORS.ERR_DOCUMENT_EMPTY: "no element found ({})",
    _ERRORS.ERR_TAG_NAME_MISMATCH: "mismatched tag ({})",
    _ERRORS.NS_ERR_UNDEFINED_NAMESPACE: "unbound prefix ({})",
    _ERRORS.ERR_INVALID_ENCODING: "bytes not of the declared encoding, which is UTF-8 by default",
}
_ODD_URIS = (_ERRORS.WAR_NS_URI, _ERRORS.WAR_NS_URI_RELATIVE)


class _Resolver(etree.Resolver):  # type: ignore[misc]
    def __init__(self, supply: Callable[[str], str | bytes]) -> None:
        self._supply = supply

    def resolve(self, address: str | None, _: object, context: object) -> object:
        # Never None, which would let libxml2 open the address itself.
        return self.resolve_string(self._supply(address or "") or " ", context, base_url=address)


def new_parser(supply: Callable[[str], str | bytes], **options: Any) -> Any:
    """`supply` gives the text for each address. The parser goes on past errors, so `check` it."""
    parser = etree.XMLPullParser(
        **{"events": (), "resolve_entities": True, "load_dtd": True} | options,
        no_network=True,
        recover=True,
        huge_tree=True,  # lifts the limits on depth and length, but not on entities
        collect_ids=False,
        strip_cdata=False,
    )
    parser.resolvers.add(_Resolver(supply))
    return parser


def finish(parser: Any) -> Element | None:
    try:
        return parser.close()
    except etree.XMLSyntaxError:  # it is in the log too
        return None


def check(parser: Any, document: Path | bytes, in_names: bool = True) -> None:
    """Raise the first error that makes the text malformed. Validity is no concern here."""
    for error in parser.feed_error_log:
        is_name = error.domain == etree.ErrorDomains.NAMESPACE and error.type not in _ODD_URIS
        if error.level < (_LEVELS.ERROR if is_name and in_names else _LEVELS.FATAL):
            continue
        place, cause = f"{title(document)}, line {error.line}", " ".join(error.message.split())
        if "amplification" in cause or error.type == _ERRORS.ERR_ENTITY_LOOP:
            raise TooLargeError(f"{place}: its entities expand too far")
        if "entity nesting" in cause:
            raise TooLargeError(f"{place}: its entities nest too deep")
        if "depth in document" in cause:
            raise TooLargeError(f"{place}: {TOO_DEEP}")
        if error.type == _ERRORS.ERR_UNSUPPORTED_ENCODING:
            raise FormatError(f"{place}: {cause}; save it as UTF-8")
        cause = _PLAINLY.get(error.type, "{}").format(cause)
        raise FormatError(f"{place}, column {error.column}: malformed XML: {cause}")


class Parse:
    """Yields the root after each piece of a document. Between pieces, the tree may be pruned."""

    def __init__(
        self, document: Path | bytes, check_time: Callable[[], None], defaults: bool = True
    ) -> None:
        self.document, self._check_time, self._defaults = document, check_time, defaults
        self.declares = False
        """Whether the last piece declares a namespace."""
        self.unread: set[str] = set()
        self.size = 0
        """Of the last piece."""
        self.is_done = False
        self.has_markup_entities: bool | None = None
        self._may_have_cdata = False

    def __iter__(self) -> Iterator[Element]:
        with opened(self.document) as file:
            outside = _Outside(lambda: self._pieces(file), self.document, self.unread)
            pieces = self._pieces(file)
            piece, following = next(pieces, b""), next(pieces, b"")
            # An event for each element is slow, so only the root's is asked for.
            wanted = {"tag": "{*}" + self._root_name(file)} if following else {}
            events = ("start-ns", "start") if following else ("start-ns",)
            parser = new_parser(
                outside.stand_in, events=events, attribute_defaults=self._defaults, **wanted
            )
            root, earlier = None, b""
            while not self.is_done:
                parser.feed(piece)
                self.size, self.is_done = len(piece), not following
                root = finish(parser) if self.is_done else root
                # Only a shortcut: where these characters are other bytes, it is not taken.
                self._may_have_cdata |= b"]" in piece or b"]" in earlier or b"<" not in piece
                self.declares = False
                for event, subject in parser.read_events():
                    if event == "start-ns":
                        self.declares = True
                    elif root is None:
                        root = subject.getroottree().getroot()
                if root is not None and self.has_markup_entities is None:
                    self.has_markup_entities = _has_markup_entities(root)
                check(parser, self.document, in_names=not self.has_markup_entities)
                if root is not None:
                    yield root
                earlier, piece, following = piece, following, next(pieces, b"")

    def settled(self, root: Element) -> Element:
        """The tree, or where it would mislead, a copy that has been written and read again.

        Validators take a blank CDATA section for text, and lxml shows one only in writing. And
        libxml2 leaves the elements of an entity outside the namespaces of the place of its use.
        """
        if not (self._may_have_cdata or self.has_markup_entities):
            return root
        self._may_have_cdata = False
        data, blanks = _BLANK_CDATA.subn(_FILLED_CDATA, etree.tostring(root, encoding="utf-8"))
        if not (blanks or self.has_markup_entities):
            return root
        parser = new_parser(lambda _: "")
        parser.feed(data)
        copy = finish(parser)
        check(parser, self.document)
        return copy

    def _pieces(self, file: IO[bytes]) -> Iterator[bytes]:
        offset = file.seek(0)
        while piece := file.read(_CHUNK):
            self._check_time()
            yield piece
            offset = file.seek(offset + len(piece))  # another pass may have moved it

    def _root_name(self, file: IO[bytes]) -> str:
        parser = new_parser(lambda _: "", events=("start",))
        for piece in self._pieces(file):
            parser.feed(piece)
            check(parser, self.document, in_names=False)
            for _, root in parser.read_events():
                return local_part(root.tag)
        return "*"


class _Outside:
    """Stands in for external DTDs and entities, so that what they would give shows as a mark."""

    def __init__(
        self, pieces: Callable[[], Iterator[bytes]], document: Path | bytes, unread: set[str]
    ) -> None:
        self._pieces, self._document, self._unread = pieces, document, unread
        self._dtds: set[str] = set()

    def stand_in(self, address: str) -> str:
        declarations = self._declarations
        if address in self._dtds:
            return declarations
        self._unread.add(address)
        return SOME_MARKUP

    @cached_property
    def _declarations(self) -> str:
        """libxml2 drops an undeclared entity without a trace in the tree, so each is declared."""
        names: set[str] = set()
        text = ""
        for _ in range(_MAX_SEARCHES):
            found, is_whole = self._undeclared(text)
            names |= (found := found - names)
            # The names that HTML has are taken for characters.
            marks = {name: SOME_TEXT if f"{name};" in html5 else SOME_MARKUP for name in names}
            text = "".join(f'<!ENTITY {name} "{mark}">' for name, mark in marks.items())
            if is_whole or not found:
                self._unread.update(f"&{name};" for name in names)
                return text
        raise TooLargeError(
            f"{title(self._document)} uses too many entities that it does not declare; "
            "expand them first, as xmllint --noent --loaddtd does"
        )

    def _undeclared(self, declarations: str) -> tuple[set[str], bool]:
        def supply(address: str) -> str:
            self._dtds.add(address)  # this parser asks for no other entities
            return declarations

        parser = new_parser(supply, resolve_entities=False, target=SimpleNamespace(close=int))
        for piece in self._pieces():
            parser.feed(piece)
            check(parser, self._document, in_names=False)
            if len(parser.feed_error_log) >= _MAX_LOGGED:
                break
        else:
            finish(parser)
        log = parser.feed_error_log
        errors = log.filter_types([_ERRORS.WAR_UNDECLARED_ENTITY])
        names = {name for error in errors for name in re.findall("'(.+)'", error.message)}
        return names, len(log) < _MAX_LOGGED


def _has_markup_entities(root: Element) -> bool:
    dtd = root.getroottree().docinfo.internalDTD
    return dtd is not None and any("<" in (entity.content or "") for entity in dtd.entities())


def prune(root: Element) -> None:
    """Leave only the elements that may be unfinished: the root, its last child, and so on."""
    etree.Element("bin").extend([*root.itersiblings()])  # comments after the root
    element = root
    while True:
        # libxml2 appends to a last text node by a length of its own, so none may be left.
        element.text = None
        del element[: -1 if len(element) and isinstance(element[-1].tag, str) else None]
        if not len(element):
            return
        element = element[0]
        element.tail = None
