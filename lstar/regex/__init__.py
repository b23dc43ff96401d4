"""Regular expressions in Python's syntax, to and from DFAs. Matching is always a full match."""

from lstar.regex.compiling import from_regex
from lstar.regex.elimination import to_regex

__all__ = ["from_regex", "to_regex"]
