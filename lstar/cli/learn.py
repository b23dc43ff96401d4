"""The options of `lstar learn`."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Literal

import typer

from lstar.cli import options as shared
from lstar.cli.options import AsJson, Kind, ShowDead, SplitLabels, flag, option
from lstar.cli.questions import Start

_CALLABLE = "MODULE:FUNCTION"


def learn(
    parser: Annotated[str | None, option(_CALLABLE, "Accepts unless it raises ValueError.")] = None,
    predicate: Annotated[str | None, option(_CALLABLE, "Accepts if the result is truthy.")] = None,
    function: Annotated[
        str | None, option(_CALLABLE, "Its results are outputs; learns a Moore machine.")
    ] = None,
    regex: Annotated[str | None, option("PATTERN", "Accepts what matches in full.")] = None,
    command: Annotated[
        str | None,
        option(
            "'PROGRAM ARGS'",
            "Runs once a word, with the word on standard input, or in place of {}, or in a file "
            "named by {file}. Status 0 accepts, 1 rejects.",
        ),
    ] = None,
    process: Annotated[
        str | None, option("'PROGRAM ARGS'", "Keeps running, and answers each line with a line.")
    ] = None,
    system: Annotated[
        str | None, option("MODULE:CLASS", "Has reset() and step(symbol); learns a Mealy machine.")
    ] = None,
    system_process: Annotated[
        str | None, option("'PROGRAM ARGS'", "A stateful program that replies to each line.")
    ] = None,
    system_tcp: Annotated[
        str | None, option("HOST:PORT", "A stateful service that replies to each line.")
    ] = None,
    model: Annotated[Path | None, option("FILE", "A saved automaton, taught exactly.")] = None,
    alphabet: Annotated[
        str | None, option("CHARS", "Characters and ranges. [default: ASCII and a few more]")
    ] = None,
    symbols: Annotated[str | None, option("A,B,C", "Tokens instead of characters.")] = None,
    join: Annotated[
        str | None, option("TEXT", "Join tokens with this, instead of passing a tuple.")
    ] = None,
    example: Annotated[list[str] | None, option("WORD", "An accepted word. Repeatable.")] = None,
    examples: Annotated[list[Path] | None, option("FILE", "Accepted words, one a line.")] = None,
    negative_example: Annotated[list[str] | None, option("WORD", "A rejected word.")] = None,
    negative_examples: Annotated[
        list[Path] | None, option("FILE", "Rejected words, one a line.")
    ] = None,
    sample: Annotated[
        Path | None,
        option("FILE", "Labelled words as examples; with --teacher pac, the test draws them."),
    ] = None,
    output: Annotated[
        list[Path] | None,
        option(
            "FILE",
            "Write .json, .dot, .jff, .svg, .png, .pdf, or the run as .html. Repeatable.",
            "--output",
            "-o",
        ),
    ] = None,
    each_round: Annotated[Path | None, option("DIR", "Write every hypothesis here.")] = None,
    show_dead: ShowDead = False,
    as_json: AsJson = False,
    learner: Annotated[str | None, option("NAME", "angluin, lstar, ttt or lsharp.")] = None,
    teacher: Annotated[
        Literal["search", "pac"] | None,
        option("search|pac", "Directed search and then the PAC test (default), or the test alone."),
    ] = None,
    no_hints: Annotated[
        bool, flag("--no-hints", "Use the box's answers alone, not its code or its messages.")
    ] = False,
    effort: shared.Effort = None,
    epsilon: shared.Epsilon = 0.01,
    delta: shared.Delta = 0.01,
    schedule: Annotated[
        str | None, option("angluin|tight", "How the PAC tests share delta.")
    ] = None,
    seed: shared.Seed = 0,
    max_queries: shared.MaxQueries = None,
    max_seconds: shared.MaxSeconds = None,
    max_states: Annotated[int | None, option("N", "Stop before a larger model.")] = None,
    rejects: shared.Rejects = None,
    batch: Annotated[
        bool, flag("--batch", "The function takes a list of words, and returns a list.")
    ] = False,
    answer: Annotated[
        Literal["status", "output"] | None,
        option("status|output", "With --command: what its answer is. [default: status]"),
    ] = None,
    reject_status: shared.RejectStatus = None,
    newline: Annotated[
        bool, flag("--newline", "With --command: end the input with a line break.")
    ] = False,
    file_suffix: Annotated[
        str | None, option(".EXT", "With --command: how the name of {file} ends.")
    ] = None,
    mapping: Annotated[
        Path | None, option("FILE", "For a system: its messages and replies, in TOML.")
    ] = None,
    extra_states: Annotated[
        int | None,
        option("K", "For a system: end with a suite that is complete for K more states."),
    ] = None,
    suite: Annotated[
        Literal["w", "wp"] | None, option("w|wp", "Which suite. [default: wp]")
    ] = None,
    initial: Annotated[
        Path | None, option("FILE", "For a system: a model of an earlier version.")
    ] = None,
    kind: Kind = None,
    split_labels: SplitLabels = None,
    start: Start = None,
    workers: shared.Workers = None,
    dask: shared.Dask = None,
    timeout: shared.Timeout = None,
    votes: shared.Votes = None,
    cache: shared.Cache = None,
    trust_cache: shared.TrustCache = False,
) -> None:
    """Learn what a black box accepts.

    Name one box: --parser, --predicate, --function, --regex, --command, --process, --system,
    --system-process, --system-tcp or --model.

    Exit status: 0 learned, 2 bad input, 3 stopped at a limit, 4 no accepted word found,
    5 the box failed, 130 interrupted.
    """
    options = SimpleNamespace(**locals())
    from lstar.cli.learn_run import run

    raise typer.Exit(run(options))
