"""The options of `lstar pac …`."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Literal

import typer

from lstar.cli.options import AsJson, Kind, SplitLabels, option
from lstar.cli.questions import Start

app = typer.Typer(rich_markup_mode=None, help="Sample sizes, concept learners and VC dimension.")

_CLASSES = (
    "lexicographic, conjunction, cnf, dnf, step, step-down, step-either, interval, "
    "interval-or-complement, box, disc, half-space or polygon"
)
Concept = Annotated[str, typer.Argument(metavar="CLASS", help=f"{_CLASSES}.")]
Epsilon = Annotated[float, option("NUMBER", "The error allowed.")]
Delta = Annotated[float, option("NUMBER", "The chance of missing it.")]
Width = Annotated[int | None, option("K", "Literals a clause, or terms, for cnf and dnf.", "-k")]
Seed = Annotated[int, option("N", "Equal seeds give equal runs.")]
Label = Annotated[
    str | None, option("COLUMN", "The column of labels. [default: label, or the last]")
]
Picture = Annotated[Path | None, option("FILE", "Plot to .svg, .png or .pdf.", "--output", "-o")]


@app.callback(invoke_without_command=True)
def _overview(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


def _answer(command: str, options: SimpleNamespace) -> None:
    from lstar.cli import pac_answers

    getattr(pac_answers, command)(options)


@app.command()
def samples(
    concept: Annotated[str | None, typer.Argument(metavar="CLASS", help=f"{_CLASSES}.")] = None,
    epsilon: Epsilon = 0.01,
    delta: Delta = 0.01,
    examples: Annotated[int | None, option("M", "Ask instead what error M examples buy.")] = None,
    size: Annotated[str | None, option("N", "The size of a finite class, such as 2**4096.")] = None,
    log_size: Annotated[float | None, option("NUMBER", "Its natural logarithm.")] = None,
    dimension: Annotated[int | None, option("D", "A VC dimension.")] = None,
    length: Annotated[int | None, option("N", "With --dimension: binary words up to N.")] = None,
    variables: Annotated[int | None, option("N", "Boolean variables, or features.")] = None,
    k: Width = None,
    states: Annotated[int | None, option("N", "The states of a target DFA.")] = None,
    symbols: Annotated[int, option("K", "With --states: the size of its alphabet.")] = 2,
    as_json: AsJson = False,
) -> None:
    """How many examples suffice, by every bound that applies."""
    _answer("samples", SimpleNamespace(**locals()))


@app.command()
def error(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A saved DFA.")],
    sample: Annotated[Path | None, option("FILE", "Labelled words, as for lstar infer.")] = None,
    label: Label = None,
    parser: Annotated[str | None, option("MODULE:FUNCTION", "Accepts unless it raises.")] = None,
    rejects: Annotated[list[str] | None, option("EXCEPTION", "As in lstar learn.")] = None,
    predicate: Annotated[str | None, option("MODULE:FUNCTION", "Accepts if truthy.")] = None,
    regex: Annotated[str | None, option("PATTERN", "Accepts what matches in full.")] = None,
    command: Annotated[str | None, option("'PROGRAM ARGS'", "As in lstar learn.")] = None,
    join: Annotated[str | None, option("TEXT", "Join tokens with this for the box.")] = None,
    draws: Annotated[int, option("N", "How many words to ask a black box.")] = 10_000,
    delta: Delta = 0.01,
    seed: Seed = 0,
    as_json: AsJson = False,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
) -> None:
    """Bound a model's error on a sample or a black box."""
    _answer("error", SimpleNamespace(**locals()))


@app.command()
def learn(
    concept: Concept,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV file of labelled examples.")],
    label: Label = None,
    features: Annotated[str | None, option("A,B", "The columns to use. [default: all]")] = None,
    k: Width = None,
    delta: Delta = 0.01,
    as_json: AsJson = False,
) -> None:
    """Fit a class to labelled examples. Exit status 1 means that no member fits."""
    _answer("learn", SimpleNamespace(**locals()))


@app.command()
def shatter(
    concept: Concept,
    points: Annotated[str, typer.Argument(metavar="POINTS", help="Such as '0,0 1,0 0,1'.")],
    k: Width = None,
    output: Picture = None,
    as_json: AsJson = False,
) -> None:
    """Find a hypothesis for each labelling. Exit status 1 means that one has none."""
    _answer("shatter", SimpleNamespace(**locals()))


@app.command()
def dimension(
    models: Annotated[list[Path], typer.Argument(metavar="MODELS", help="Saved DFAs.")],
    length: Annotated[int, option("N", "Take the words up to this length.")] = 4,
    max_seconds: Annotated[float, option("SECONDS", "Then give bounds.")] = 10,
    as_json: AsJson = False,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
) -> None:
    """The VC dimension of a set of automata."""
    _answer("dimension", SimpleNamespace(**locals()))


@app.command()
def experiment(
    concept: Annotated[str, typer.Argument(metavar="CLASS", help=f"lstar, {_CLASSES}.")],
    distribution: Annotated[
        Literal["uniform", "skewed"], option("uniform|skewed", "How examples are drawn.")
    ] = "uniform",
    epsilon: Epsilon = 0.1,
    delta: Delta = 0.05,
    runs: Annotated[int, option("N", "Runs at each sample size.")] = 100,
    regex: Annotated[str | None, option("PATTERN", "For lstar: the target, over a and b.")] = None,
    seed: Seed = 0,
    output: Picture = None,
    as_json: AsJson = False,
) -> None:
    """Set a learner's real errors beside its guarantee."""
    _answer("experiment", SimpleNamespace(**locals()))
