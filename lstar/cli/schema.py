"""The options of `lstar schema`."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated

import typer

from lstar.cli import options as shared
from lstar.cli.options import option


def schema(
    documents: Annotated[
        list[str],  # thousands of them, and typer checks each Path slowly
        typer.Argument(metavar="FILES_OR_FOLDERS", help="Folders give their .xml files."),
    ],
    output: Annotated[
        list[Path] | None, option("FILE", "Write .xsd, .dtd or .rng. Repeatable.", "--output", "-o")
    ] = None,
    method: Annotated[
        str | None, option("NAME", "sore (default), testable, reversible or distinguishable.")
    ] = None,
    k: Annotated[int | None, option("K", "For testable and reversible.", "-k", "--k")] = None,
    draw: Annotated[Path | None, option("DIR", "Draw each content model here.")] = None,
    compare: Annotated[Path | None, option("DTD", "Compare the content models with these.")] = None,
    shared_names: shared.SharedNames = False,
    as_json: shared.AsJson = False,
    predicate: Annotated[
        str | None, option("MODULE:FUNCTION", "A validator: gets bytes, and is truthy if valid.")
    ] = None,
    parser: Annotated[
        str | None, option("MODULE:FUNCTION", "A validator that raises ValueError if invalid.")
    ] = None,
    command: Annotated[
        str | None,
        option(
            "'PROGRAM ARGS'",
            "A validator: gets a document on standard input, or in a file named by {file}. "
            "Status 0 accepts, 1 rejects.",
        ),
    ] = None,
    rejects: shared.Rejects = None,
    reject_status: shared.RejectStatus = None,
    effort: shared.Effort = None,
    epsilon: shared.Epsilon = 0.01,
    delta: shared.Delta = 0.01,
    seed: shared.Seed = 0,
    max_queries: shared.MaxQueries = None,
    max_seconds: shared.MaxSeconds = None,
    workers: shared.Workers = None,
    dask: shared.Dask = None,
    timeout: shared.Timeout = None,
    votes: shared.Votes = None,
    cache: shared.Cache = None,
    trust_cache: shared.TrustCache = False,
) -> None:
    """Infer an XML schema, from documents or a validator.

    Exit status: 0 done, 2 bad input, 3 stopped at a limit, 5 the validator failed.
    """
    options = SimpleNamespace(**locals())
    from lstar.cli.schema_run import run

    raise typer.Exit(run(options))
