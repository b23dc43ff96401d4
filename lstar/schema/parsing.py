"""Find documents and feed them to expat, which here loads nothing from outside a document."""

from __future__ import annotations

import io
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias
from xml.parsers import expat

from lstar.alphabet import brief
from lstar.errors import FormatError, InputError, TooLargeError
from lstar.schema.names import SEPARATOR

MOST_DEPTH = 2000
MOST_ENTITIES = 5000  # expat recurses on a chain of them
_CHUNK = 1 << 18

Source: TypeAlias = str | os.PathLike[str] | bytes
"""A file, a folder of .xml files, or a document itself."""
Sources: TypeAlias = Source | Iterable[Source]


def documents(sources: Sources) -> list[Path | bytes]:
    """Each once, and in an order that does not depend on the one given."""
    files: dict[str, Path] = {}
    texts = set()
    for source in [sources] if isinstance(sources, str | bytes | os.PathLike) else sources:
        if isinstance(source, bytes):
            texts.add(source)
        elif not isinstance(source, str | os.PathLike) or str(source).lstrip().startswith("<"):
            raise InputError(f"a document is a path or bytes, not {brief(source)}")
        elif (path := Path(source)).is_dir():
            found = [each for each in path.rglob("*.[xX][mM][lL]") if not each.is_dir()]
            if not (found := [each for each in found if not each.name.startswith("._")]):
                raise InputError(f"{path} has no .xml files; name files with other extensions")
            files.update((str(each), each) for each in found)
        else:
            files[str(path)] = path
    if not (files or texts):
        raise InputError("no documents were given")
    return [*(files[key] for key in sorted(files)), *sorted(texts)]


def title(document: Path | bytes) -> str:
    return str(document) if isinstance(document, Path) else f"the document {brief(document)}"


def new_parser(unread: Callable[[str], None]) -> expat.XMLParserType:
    """`unread` hears of each entity in content whose text is not in the document."""
    parser = expat.ParserCreate(namespace_separator=SEPARATOR)
    parser.namespace_prefixes = parser.buffer_text = True
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)

    def external(context: str | None, _: object, system: str | None, __: object) -> int:
        if context is not None:
            unread(system or "")
        return 1

    parser.EntityDeclHandler = entity_counter()
    parser.ExternalEntityRefHandler = external
    parser.SkippedEntityHandler = lambda name, in_dtd: None if in_dtd else unread(f"&{name};")
    return parser


def entity_counter() -> Callable[..., None]:
    declared = itertools.count(1)

    def count(*_: object) -> None:
        if next(declared) > MOST_ENTITIES:
            raise TooLargeError(f"it declares more than {MOST_ENTITIES:,} entities")

    return count


def too_deep() -> TooLargeError:
    return TooLargeError(f"its elements nest more than {MOST_DEPTH:,} deep")


def feed(parser: expat.XMLParserType, document: Path | bytes) -> Iterator[int]:
    """Parse piece by piece, and yield the size of each."""
    with (
        located(parser, document),
        document.open("rb", buffering=0)
        if isinstance(document, Path)
        else io.BytesIO(document) as file,
    ):
        size = _CHUNK
        while piece := file.read(size):
            before = parser.CurrentByteIndex
            parser.Parse(piece, False)
            # Expat reads an unfinished token again with each piece, so a huge one needs large ones.
            size = 2 * size if parser.CurrentByteIndex == before else _CHUNK
            yield len(piece)
        parser.Parse(b"", True)


@contextmanager
def located(parser: expat.XMLParserType, document: Path | bytes) -> Iterator[None]:
    """Give errors their file and line."""
    try:
        yield
    except OSError as error:
        raise FormatError(f"cannot read {title(document)}: {error.strerror}") from None
    except expat.ExpatError as error:
        place, cause = f"{title(document)}, line {error.lineno}", expat.ErrorString(error.code)
        if "amplification" in cause:
            raise TooLargeError(f"{place}: its entities expand without bound") from None
        if "invalid token" in cause:
            cause = "a character that cannot stand here, or bytes not of the declared encoding"
        raise FormatError(f"{place}, column {error.offset + 1}: malformed XML: {cause}") from None
    except (TooLargeError, FormatError) as error:
        raise type(error)(f"{title(document)}, line {parser.CurrentLineNumber}: {error}") from None
    except (LookupError, ValueError) as error:
        raise FormatError(f"{title(document)}, line 1: {error}; save it as UTF-8") from None
