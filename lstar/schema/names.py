"""XML names in three forms: parsed, expanded, and as they were spelled."""

from functools import lru_cache

SEPARATOR = "\x1f"
"""A parsed name is an expanded one, then this and any declared prefix. XML cannot hold it."""

BLANKS = " \t\r\n"
XML = "http://www.w3.org/XML/1998/namespace"
XSD = "http://www.w3.org/2001/XMLSchema"
XSI = "http://www.w3.org/2001/XMLSchema-instance"


@lru_cache(maxsize=1 << 16)
def expanded(parsed: str) -> str:
    """`{namespace}local`, which is what XSD and RELAX NG go by."""
    return parsed.partition(SEPARATOR)[0]


@lru_cache(maxsize=1 << 16)
def spelled(parsed: str) -> str:
    """`prefix:local`, which is what a DTD goes by."""
    prefix, local = prefix_of(parsed), local_part(expanded(parsed))
    return f"{prefix}:{local}" if prefix else local


def with_prefix(name: str, prefix: str | None) -> str:
    """The parsed name."""
    return name if prefix in (None, "", "xml") else f"{name}{SEPARATOR}{prefix}"


def prefix_of(parsed: str) -> str:
    return "xml" if namespace_of(parsed) == XML else parsed.partition(SEPARATOR)[2]


def qualified(namespace: str | None, local: str) -> str:
    return f"{{{namespace}}}{local}" if namespace else local


def namespace_of(name: str) -> str:
    return name.rpartition("}")[0][1:]


def local_part(name: str) -> str:
    return name.rpartition("}")[2]
