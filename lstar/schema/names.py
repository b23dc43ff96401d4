"""XML names in three forms: as the parser gives them, expanded, and as they were spelled."""

from __future__ import annotations

from functools import lru_cache

SEPARATOR = "\x1f"
"""Between the namespace, the local name and the prefix of a parsed name. XML cannot hold it."""

BLANKS = " \t\r\n"
XML = "http://www.w3.org/XML/1998/namespace"
XSD = "http://www.w3.org/2001/XMLSchema"
XSI = "http://www.w3.org/2001/XMLSchema-instance"


@lru_cache(maxsize=1 << 16)
def expanded(parsed: str) -> str:
    """`{namespace}local`, which is what XSD and RELAX NG go by."""
    namespace, _, rest = parsed.partition(SEPARATOR)
    return f"{{{namespace}}}{rest.partition(SEPARATOR)[0]}" if rest else parsed


@lru_cache(maxsize=1 << 16)
def spelled(parsed: str) -> str:
    """`prefix:local`, which is what a DTD goes by."""
    return ":".join(reversed(parsed.split(SEPARATOR)[1:])) or parsed


def namespace_of(name: str) -> str:
    return name.rpartition("}")[0][1:]


def local_part(name: str) -> str:
    return name.rpartition("}")[2]
