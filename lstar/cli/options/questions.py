"""The commands that question a saved model."""

from dataclasses import MISSING
from pathlib import Path
from typing import Any

from lstar.cli.options.declaring import Options, Panel, argument, option, switch
from lstar.cli.options.targets import Reading

MODEL_FILES = ".json, .dot, .jff, .svg, .png or .pdf"
_SAVED = "A .json, .dot or .jff file."


def output_option(text: str, default: Any = None) -> Any:
    return Panel.OUTPUT.option("FILE", f"{text} Repeatable.", "--output", "-o", default=default)


class Drawing(Options):
    show_dead: bool = Panel.OUTPUT.switch("--show-dead", "Draw the dead state too.")


class Models(Reading):
    """Files, or regular expressions in their place."""

    alphabet: str | None = option("CHARS", "The alphabet of --regex. [default: printable ASCII]")


class OneModel(Models):
    model: Path | None = argument("MODEL", _SAVED)
    regex: str | None = option("PATTERN", "A regular expression in place of a model.")


class Show(OneModel):
    """Summarise a model: its shortest words, and a regex."""


class Run(Reading):
    """Give a model's answer for each word. Put -- before words that start with a hyphen."""

    model: Path = argument("MODEL", _SAVED, default=MISSING)
    words: list[str] | None = argument("WORDS", "By default, the lines of standard input.")


class Diff(Models):
    """Show the shortest words on which two models differ.

    Exit status: 0 equivalent, 1 different, 2 trouble.
    """

    models: list[Path] | None = argument("A B", "Two models or DTDs, or a model and --regex.")
    regex: list[str] | None = option(
        "PATTERN", "Stands for a model, over the other's alphabet. Files come first."
    )
    count: int = option("N", "Words in each direction.", "--count", "-n", default=3, min=1)
    output: list[Path] | None = output_option("Draw the differences: .svg, .png, .pdf.")
    shared_names: bool = switch("--shared-names", "Of DTDs, count only names that both declare.")


class Sample(OneModel):
    """Draw words, uniformly for each length, or make a test suite."""

    count: int | None = option("N", "How many. [default: 10]", "--count", "-n", min=0)
    rejected: bool = switch("--rejected", "Rejected words instead of accepted.")
    length: str | None = option("N|N-M", "Their length. [default: the shortest, to 10 more]")
    cover: bool = switch("--cover", "Instead, a test suite that takes every transition.")
    seed: int = option("N", "Equal seeds give equal words.", default=0)


class Convert(Drawing, OneModel):
    """Write a model in other formats, minimise it, or draw it."""

    output: list[Path] = output_option(f"Write {MODEL_FILES}.", MISSING)
    minimize: bool = switch("--minimize", "Minimise first.")
    plain: bool = switch("--plain", "Write DOT as AALpy and LearnLib read it.")
    around: list[int] | None = option("STATE", "Draw only the part around this state. Repeatable.")
