"""The `lstar` command. `options` declares each command, and `commands` does its work."""

import signal
import sys
from typing import Annotated, NoReturn

import typer

from lstar.cli.options import pac
from lstar.cli.options.declaring import add_command
from lstar.cli.options.learners import Infer, Learn, Schema
from lstar.cli.options.questions import Convert, Diff, Run, Sample, Show
from lstar.cli.status import Status, complain, status_of
from lstar.cli.streams import reserved_stdout
from lstar.errors import LstarError

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_pac = typer.Typer(rich_markup_mode=None, help="Sample sizes, concept learners and VC dimension.")
app.add_typer(_pac, name="pac")
for _command in (Learn, Infer, Schema, Show, Run, Diff, Sample, Convert):
    add_command(app, _command)
for _question in (pac.Samples, pac.Error, pac.Learn, pac.Shatter, pac.Dimension, pac.Experiment):
    add_command(_pac, _question, "pac")


@_pac.callback(invoke_without_command=True)
def _overview(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Learn automata from black boxes.

    \b
    lstar learn --parser builtins:float -o float.svg
    """
    if version:
        from importlib.metadata import version as installed_version

        print(f"lstar {installed_version('lstar-pac')}")
        raise typer.Exit
    _overview(context)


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
