"""The commands under `lstar pac`."""

from dataclasses import MISSING
from pathlib import Path
from typing import Literal

from lstar.cli.options.declaring import Options, Panel, argument, option
from lstar.cli.options.targets import ACCEPTORS, CALLING_OPTIONS, Reading, WordAcceptor

_CLASSES = (
    "lexicographic, conjunction, cnf, dnf, step, step-down, step-either, interval, "
    "interval-or-complement, box, disc, half-space or polygon."
)
_EPSILON, _DELTA = "The error allowed.", "The chance of missing it."


class _Width(Options):
    k: int | None = option("K", "Literals a clause, or terms, for cnf and dnf.", "-k")


class _Confidence(Options):
    delta: float = option("NUMBER", _DELTA, default=0.01)


class _Labelled(_Confidence):
    label: str | None = option("COLUMN", "The column of labels. [default: label, or the last]")


class _Seeded(Options):
    seed: int = option("N", "Equal seeds give equal runs.", default=0)


class _Plot(Options):
    output: Path | None = option("FILE", "Plot to .svg, .png or .pdf.", "--output", "-o")


class Samples(_Width, _Confidence):
    """How many examples suffice, by every bound that applies."""

    concept: str | None = argument("CLASS", _CLASSES)
    epsilon: float = option("NUMBER", _EPSILON, default=0.01)
    examples: int | None = option("M", "Ask instead what error M examples buy.")
    size: str | None = option("N", "The size of a finite class, such as 2**4096.")
    log_size: float | None = option("NUMBER", "Its natural logarithm.")
    dimension: int | None = option("D", "A VC dimension.")
    length: int | None = option("N", "With --dimension: binary words up to N.")
    variables: int | None = option("N", "Boolean variables, or features.")
    states: int | None = option("N", "The states of a target DFA.")
    symbols: int = option("K", "With --states: the size of its alphabet.", default=2)


class Error(_Seeded, _Labelled, Reading, WordAcceptor):
    """Bound a model's error on a sample or a black box."""

    goes_with = WordAcceptor.goes_with | dict.fromkeys(CALLING_OPTIONS, (*ACCEPTORS, "regex"))

    model: Path = argument("MODEL", "A saved DFA.", default=MISSING)
    sample: Path | None = Panel.BOX.option("FILE", "Instead, labelled words, as for lstar infer.")
    draws: int = option("N", "How many words to ask a black box.", default=10_000)


class Learn(_Width, _Labelled):
    """Fit a class to labelled examples. Exit status 1 means that no member fits."""

    concept: str = argument("CLASS", _CLASSES, default=MISSING)
    file: Path = argument("FILE", "A CSV file of labelled examples.", default=MISSING)
    features: str | None = option("A,B", "The columns to use. [default: all]")


class Shatter(_Plot, _Width):
    """Find a hypothesis for each labelling. Exit status 1 means that one has none."""

    concept: str = argument("CLASS", _CLASSES, default=MISSING)
    points: str = argument("POINTS", "Such as '0,0 1,0 0,1'.", default=MISSING)


class Dimension(Reading):
    """The VC dimension of a set of automata."""

    models: list[Path] = argument("MODELS", "Saved DFAs.", default=MISSING)
    length: int = option("N", "Take the words up to this length.", default=4)
    max_seconds: float = option("SECONDS", "Then give bounds.", default=10)


class Experiment(_Plot, _Seeded):
    """Set a learner's real errors beside its guarantee."""

    concept: str = argument("CLASS", f"lstar, {_CLASSES}", default=MISSING)
    distribution: Literal["uniform", "skewed"] = option(
        "uniform|skewed", "How examples are drawn.", default="uniform"
    )
    epsilon: float = option("NUMBER", _EPSILON, default=0.1)
    delta: float = option("NUMBER", _DELTA, default=0.05)
    runs: int = option("N", "Runs at each sample size.", default=100)
    regex: str | None = option("PATTERN", "For lstar: the target, over a and b.")
