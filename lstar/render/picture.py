"""A diagram as plain data, which any kind of model can make."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lstar.errors import TooLargeError

# Past these, Graphviz takes minutes and nobody could read the outcome.
MAX_SHOWN = {"states": 500, "arrows": 1000}


class Node(NamedTuple):
    """A box with a caption, or else a circle with its number."""

    caption: str | None = None
    colour: str | None = None
    is_accepting: bool = False
    is_dead: bool = False
    is_cut: bool = False
    """Whether some of its arrows are left out."""
    data: tuple[Any, ...] = ()
    """The JSON value that its caption stands for, if a file needs one."""


class Link(NamedTuple):
    source: int
    target: int
    lines: list[str]
    leads_back: bool = False
    """Whether it leads towards the start: a hint for the layout."""
    data: tuple[Any, ...] = ()


class Picture(NamedTuple):
    nodes: dict[int, Node]
    """Node 0 is marked as the start."""
    links: Sequence[Link]
    runs_down: bool = False
    footnotes: Sequence[str] = ()


def check_drawable(number: int, parts: str) -> None:
    if number > MAX_SHOWN[parts]:
        raise TooLargeError(
            f"{number:,} {parts} are too many to draw (the limit is {MAX_SHOWN[parts]:,}); "
            "draw a part with around=, or save it as .json or .dot"
        )
