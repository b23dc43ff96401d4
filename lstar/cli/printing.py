"""Reports on standard output, and progress on standard error."""

from __future__ import annotations

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

_INDENT = 11


def print_json(report: object) -> None:
    print(json.dumps(report))


def print_report(as_json: bool, facts: object, fields: dict[str, str]) -> None:
    """`facts` for a program, or those of the `fields` that say something for a reader."""
    print_json(facts) if as_json else print_fields({h: text for h, text in fields.items() if text})


def print_fields(fields: dict[str, str], unwrapped: Collection[str] = ()) -> None:
    """One heading a line. Long lines wrap on a terminal only, so that scripts can read them."""
    wrapper = textwrap.TextWrapper(
        min(shutil.get_terminal_size().columns, 100),
        subsequent_indent=" " * _INDENT,
        break_long_words=False,
        break_on_hyphens=False,
    )
    for heading, text in fields.items():
        line = f"{heading + ':':{_INDENT}}{text}"
        print(wrapper.fill(line) if sys.stdout.isatty() and heading not in unwrapped else line)


def print_table(rows: list[list[str]]) -> None:
    """The first column flush left, and the numbers flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]))


@contextmanager
def spinner(status: Callable[[], str]) -> Iterator[None]:
    """Show what is going on, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    dots = Spinner("dots")

    def render() -> Spinner:
        dots.update(text=Text(status()))
        return dots

    with Live(get_renderable=render, console=Console(stderr=True), transient=True):
        yield
