"""The options of `lstar infer`."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Literal

import typer

from lstar.cli.options import AsJson, MaxSeconds, ShowDead, flag, option


def infer(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="Abbadingo, StaMinA, CSV, TSV or JSON Lines."),
    ] = None,
    positive: Annotated[list[Path] | None, option("FILE", "Accepted words, one a line.")] = None,
    negative: Annotated[list[Path] | None, option("FILE", "Rejected words, one a line.")] = None,
    output: Annotated[
        list[Path] | None,
        option(
            "FILE", "Write .json, .dot, .jff, .svg, .png or .pdf. Repeatable.", "--output", "-o"
        ),
    ] = None,
    method: Annotated[
        str | None,
        option(
            "NAME",
            "edsm, rpni or paths; from accepted words alone testable, reversible or "
            "distinguishable. [default: the best]",
        ),
    ] = None,
    k: Annotated[int | None, option("K", "For testable and reversible.", "-k", "--k")] = None,
    mislabelled: Annotated[int, option("N", "The model may disagree with this many words.")] = 0,
    hold_out: Annotated[
        float | None, option("SHARE", "Learn without this share of the words, and test on it.")
    ] = None,
    delta: Annotated[float, option("NUMBER", "The chance that the accuracy bound fails.")] = 0.01,
    seed: Annotated[int, option("N", "Picks the held-out words.")] = 0,
    kind: Annotated[
        Literal["dfa", "moore", "mealy"] | None,
        option("dfa|moore|mealy", "Labels are truth values, outputs, or one output a symbol."),
    ] = None,
    tokens: Annotated[
        bool, flag("--tokens", "Words are tokens between blanks or commas, not characters.")
    ] = False,
    alphabet: Annotated[
        str | None, option("CHARS", "Characters and ranges. [default: those in the words]")
    ] = None,
    symbols: Annotated[str | None, option("A,B,C", "The tokens; implies --tokens.")] = None,
    word: Annotated[str | None, option("NAME", "The column or key of the words.")] = None,
    label: Annotated[str | None, option("NAME", "The column or key of the labels.")] = None,
    blank_lines: Annotated[
        Literal["word", "skip"] | None,
        option("word|skip", "In a list: whether a blank line is the empty word."),
    ] = None,
    verbatim: Annotated[
        bool, flag("--verbatim", "Each line of a list is a word, even if it looks like a table.")
    ] = False,
    symbol_data: Annotated[
        Literal["keep", "drop"] | None,
        option("keep|drop", "In FlexFringe's symbol/data: whether the data are part of a symbol."),
    ] = None,
    max_seconds: MaxSeconds = None,
    show_dead: ShowDead = False,
    as_json: AsJson = False,
) -> None:
    """Learn from given words, when there is nothing to ask.

    Name a file of labelled words, or lists of words with --positive and --negative.
    """
    options = SimpleNamespace(**locals())
    from lstar.cli.infer_run import run

    raise typer.Exit(run(options))
