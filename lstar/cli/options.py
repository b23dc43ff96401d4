"""Ways to declare options, and the options that several commands share."""

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, Literal

import typer


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def given_options(options: SimpleNamespace, *names: str) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in names}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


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
SharedNames = Annotated[
    bool, flag("--shared-names", "Between DTDs, count only the names that both declare.")
]

# Options of every command that asks a black box.
CALLING = ("workers", "timeout", "votes", "cache", "trust_cache")
Effort = Annotated[float | None, option("NUMBER", "Scales the search. [default: 1]")]
Epsilon = Annotated[float, option("NUMBER", "The error that the PAC test allows.")]
Delta = Annotated[float, option("NUMBER", "The chance that the test misses more.")]
Seed = Annotated[int, option("N", "Equal seeds give equal runs.")]
MaxQueries = Annotated[int | None, option("N", "Make at most this many calls.")]
MaxSeconds = Annotated[float | None, option("SECONDS", "Stop after this long.")]
Rejects = Annotated[
    list[str] | None,
    option("EXCEPTION", "With --parser: another exception that means reject. Repeatable."),
]
RejectStatus = Annotated[
    list[int] | None, option("N", "With --command: another status that rejects. Repeatable.")
]
Workers = Annotated[int | None, option("N", "Calls at a time. [default: 1]")]
Dask = Annotated[str | None, option("ADDRESS", "Make the calls on this Dask cluster.")]
Timeout = Annotated[
    float | None, option("SECONDS", "The longest wait for an answer. [default: 30]")
]
Votes = Annotated[
    int | None, option("N", "For a flaky box: ask until N answers agree. [default: 1]")
]
Cache = Annotated[Path | None, option("FILE", "Keep answers here, and resume from it.")]
TrustCache = Annotated[
    bool, flag("--trust-cache", "Use the cache though the box's name or code has changed.")
]
