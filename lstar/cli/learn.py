"""The options of `lstar learn`."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, Literal

import typer


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def _flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


_CALLABLE = "MODULE:FUNCTION"


def learn(
    parser: Annotated[
        str | None, _option(_CALLABLE, "Accepts unless it raises ValueError.")
    ] = None,
    predicate: Annotated[str | None, _option(_CALLABLE, "Accepts if the result is truthy.")] = None,
    function: Annotated[
        str | None, _option(_CALLABLE, "Its results are outputs; learns a Moore machine.")
    ] = None,
    regex: Annotated[str | None, _option("PATTERN", "Accepts what matches in full.")] = None,
    command: Annotated[
        str | None,
        _option(
            "'PROGRAM ARGS'",
            "Runs once a word, with the word on standard input, or in place of {}, or in a file "
            "named by {file}. Status 0 accepts, 1 rejects.",
        ),
    ] = None,
    process: Annotated[
        str | None, _option("'PROGRAM ARGS'", "Keeps running, and answers each line with a line.")
    ] = None,
    model: Annotated[Path | None, _option("FILE", "A saved automaton, taught exactly.")] = None,
    alphabet: Annotated[
        str | None, _option("CHARS", "Characters and ranges. [default: printable ASCII]")
    ] = None,
    symbols: Annotated[str | None, _option("A,B,C", "Tokens instead of characters.")] = None,
    join: Annotated[
        str | None, _option("TEXT", "Join tokens with this, instead of passing a tuple.")
    ] = None,
    example: Annotated[list[str] | None, _option("WORD", "An accepted word. Repeatable.")] = None,
    examples: Annotated[list[Path] | None, _option("FILE", "Accepted words, one a line.")] = None,
    negative_example: Annotated[list[str] | None, _option("WORD", "A rejected word.")] = None,
    negative_examples: Annotated[
        list[Path] | None, _option("FILE", "Rejected words, one a line.")
    ] = None,
    output: Annotated[
        list[Path] | None,
        _option("FILE", "Write .json, .dot, .svg, .png or .pdf. Repeatable.", "--output", "-o"),
    ] = None,
    each_round: Annotated[Path | None, _option("DIR", "Write every hypothesis here.")] = None,
    show_dead: Annotated[bool, _flag("--show-dead", "Draw the dead state too.")] = False,
    as_json: Annotated[bool, _flag("--json", "Report as JSON.")] = False,
    learner: Annotated[str | None, _option("NAME", "angluin, lstar, ttt or lsharp.")] = None,
    teacher: Annotated[
        Literal["search", "pac"] | None,
        _option(
            "search|pac", "Directed search and then the PAC test (default), or the test alone."
        ),
    ] = None,
    effort: Annotated[float | None, _option("NUMBER", "Scales the search. [default: 1]")] = None,
    epsilon: Annotated[float, _option("NUMBER", "The error that the PAC test allows.")] = 0.01,
    delta: Annotated[float, _option("NUMBER", "The chance that the test misses more.")] = 0.01,
    schedule: Annotated[
        str | None, _option("angluin|tight", "How the PAC tests share delta.")
    ] = None,
    seed: Annotated[int, _option("N", "Equal seeds give equal runs.")] = 0,
    max_queries: Annotated[int | None, _option("N", "Make at most this many calls.")] = None,
    max_seconds: Annotated[float | None, _option("SECONDS", "Stop after this long.")] = None,
    max_states: Annotated[int | None, _option("N", "Stop before a larger model.")] = None,
    rejects: Annotated[
        list[str] | None,
        _option("EXCEPTION", "With --parser: another exception that means reject. Repeatable."),
    ] = None,
    batch: Annotated[
        bool, _flag("--batch", "The function takes a list of words, and returns a list.")
    ] = False,
    answer: Annotated[
        Literal["status", "output"] | None,
        _option("status|output", "With --command: what its answer is. [default: status]"),
    ] = None,
    reject_status: Annotated[
        list[int] | None, _option("N", "With --command: another status that rejects. Repeatable.")
    ] = None,
    newline: Annotated[
        bool, _flag("--newline", "With --command: end the input with a line break.")
    ] = False,
    file_suffix: Annotated[
        str | None, _option(".EXT", "With --command: how the name of {file} ends.")
    ] = None,
    workers: Annotated[int | None, _option("N", "Calls at a time. [default: 1]")] = None,
    dask: Annotated[str | None, _option("ADDRESS", "Make the calls on this Dask cluster.")] = None,
    timeout: Annotated[
        float | None, _option("SECONDS", "The longest wait for an answer. [default: 30]")
    ] = None,
    votes: Annotated[
        int | None, _option("N", "For a flaky box: ask until N answers agree. [default: 1]")
    ] = None,
    cache: Annotated[Path | None, _option("FILE", "Keep answers here, and resume from it.")] = None,
    trust_cache: Annotated[
        bool, _flag("--trust-cache", "Use the cache though the box's name or code has changed.")
    ] = False,
) -> None:
    """Learn what a black box accepts.

    Name one box: --parser, --predicate, --function, --regex, --command, --process or --model.

    Exit status: 0 learned, 2 bad input, 3 stopped at a limit, 4 no accepted word found,
    5 the box failed, 130 interrupted.
    """
    options = SimpleNamespace(**locals())
    from lstar.cli.learn_run import run

    raise typer.Exit(run(options))
