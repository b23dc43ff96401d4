"""The options of the commands that question a saved model."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated

import typer

from lstar.cli.options import AsJson, Kind, SharedNames, ShowDead, SplitLabels, flag, option

Model = Annotated[Path | None, typer.Argument(metavar="MODEL", help="A .json, .dot or .jff file.")]
Start = Annotated[str | None, option("STATE", "The start, for a DOT file that marks none.")]
Regex = Annotated[str | None, option("PATTERN", "A regular expression in place of a model.")]
RegexAlphabet = Annotated[
    str | None, option("CHARS", "The alphabet of --regex. [default: printable ASCII]")
]


def _answer(command: str, options: SimpleNamespace) -> None:
    from lstar.cli import answers

    raise typer.Exit(getattr(answers, command)(options))


def show(
    model: Model = None,
    regex: Regex = None,
    alphabet: RegexAlphabet = None,
    as_json: AsJson = False,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
) -> None:
    """Summarise a model: its shortest words, and a regex."""
    _answer("show", SimpleNamespace(**locals()))


def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A .json, .dot or .jff file.")],
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORDS", help="By default, the lines of standard input."),
    ] = None,
    as_json: AsJson = False,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
) -> None:
    """Give a model's answer for each word. Put -- before words that start with a hyphen."""
    _answer("run", SimpleNamespace(**locals()))


def diff(
    models: Annotated[
        list[Path] | None,
        typer.Argument(metavar="A B", help="Two models or DTDs, or a model and --regex."),
    ] = None,
    regex: Annotated[
        list[str] | None,
        option("PATTERN", "Stands for a model, over the other's alphabet. Files come first."),
    ] = None,
    alphabet: RegexAlphabet = None,
    count: Annotated[
        int, typer.Option("--count", "-n", metavar="N", min=1, help="Words in each direction.")
    ] = 3,
    output: Annotated[
        list[Path] | None,
        option("FILE", "Draw the differences: .svg, .png, .pdf.", "--output", "-o"),
    ] = None,
    shared_names: SharedNames = False,
    as_json: AsJson = False,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
) -> None:
    """Show the shortest words on which two models differ.

    Exit status: 0 equivalent, 1 different, 2 trouble.
    """
    _answer("diff", SimpleNamespace(**locals()))


def sample(
    model: Model = None,
    regex: Regex = None,
    alphabet: RegexAlphabet = None,
    count: Annotated[
        int | None,
        typer.Option("--count", "-n", metavar="N", min=0, help="How many. [default: 10]"),
    ] = None,
    rejected: Annotated[bool, flag("--rejected", "Rejected words instead of accepted.")] = False,
    length: Annotated[
        str | None, option("N|N-M", "Their length. [default: the shortest, to 10 more]")
    ] = None,
    cover: Annotated[
        bool, flag("--cover", "Instead, a test suite that takes every transition.")
    ] = False,
    seed: Annotated[int, option("N", "Equal seeds give equal words.")] = 0,
    as_json: AsJson = False,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
) -> None:
    """Draw words, uniformly for each length, or make a test suite."""
    _answer("sample", SimpleNamespace(**locals()))


def convert(
    output: Annotated[
        list[Path],
        option(
            "FILE", "Write .json, .dot, .jff, .svg, .png or .pdf. Repeatable.", "--output", "-o"
        ),
    ],
    model: Model = None,
    regex: Regex = None,
    alphabet: RegexAlphabet = None,
    minimize: Annotated[bool, flag("--minimize", "Minimise first.")] = False,
    plain: Annotated[bool, flag("--plain", "Write DOT as AALpy and LearnLib read it.")] = False,
    around: Annotated[
        list[int] | None, option("STATE", "Draw only the part around this state. Repeatable.")
    ] = None,
    show_dead: ShowDead = False,
    as_json: AsJson = False,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
) -> None:
    """Write a model in other formats, minimise it, or draw it."""
    _answer("convert", SimpleNamespace(**locals()))
