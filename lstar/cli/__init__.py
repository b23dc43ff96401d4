"""The `lstar` command. Modules that declare options import nothing heavy, to keep help quick."""

from __future__ import annotations

import signal
import sys
from typing import Annotated, NoReturn

import typer

from lstar.cli import pac
from lstar.cli.infer import infer
from lstar.cli.learn import learn
from lstar.cli.questions import convert, diff, run, sample, show
from lstar.cli.schema import schema
from lstar.cli.status import Status, complain, status_of
from lstar.cli.streams import reserved_stdout
from lstar.errors import LstarError

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in (learn, infer, schema, show, run, diff, sample, convert):
    app.command()(_command)
app.add_typer(pac.app, name="pac")


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Learn automata from black boxes.

    \b
    lstar learn --parser builtins:int --alphabet '0-9+_ x-' -o int.svg
    """
    if version:
        from importlib.metadata import version as installed_version

        print(f"lstar {installed_version('lstar-pac')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> NoReturn:
    # A polite kill should save the work and end the children, as Ctrl-C does.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        with reserved_stdout():
            status = app(prog_name="lstar", standalone_mode=False)
    except typer.TyperException as error:
        complain(error.format_message())
        status = Status.BAD_INPUT
    except LstarError as error:
        complain(str(error))
        status = status_of(error)
    except (typer.Abort, KeyboardInterrupt):
        status = Status.INTERRUPTED
    sys.exit(int(status or 0))
