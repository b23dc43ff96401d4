"""Ways to declare options, and the options that several commands share."""

from typing import Annotated, Any, Literal

import typer


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


AsJson = Annotated[bool, flag("--json", "Report as JSON.")]
ShowDead = Annotated[bool, flag("--show-dead", "Draw the dead state too.")]
Kind = Annotated[
    Literal["dfa", "moore", "mealy"] | None,
    option("dfa|moore|mealy", "What a DOT file holds, if that is ambiguous."),
]
SplitLabels = Annotated[
    bool | None,
    flag("--split-labels/--no-split-labels", "Whether commas in DOT labels separate inputs."),
]
