"""Declare a command as a frozen dataclass: its docstring is the help, its fields the options."""

import pkgutil
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field, fields
from enum import StrEnum
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, ClassVar, dataclass_transform

import typer
from typer.core import TyperCommand

from lstar.cli.respelling import respell
from lstar.errors import InputError, LstarError


class Panel(StrEnum):
    """The sections of a command's help, in order. An option is declared through its section."""

    ARGUMENTS = "Arguments"
    FIRST = "Start here"
    GENERAL = "Options"
    BOX = "Black boxes"
    ANSWERS = "How the box is asked, and how it answers"
    WORDS = "Symbols and examples"
    TESTING = "Learning and testing"
    LIMITS = "Limits"
    CALLING = "Slow or flaky boxes"
    READING = "Ambiguous model files"
    OUTPUT = "Output"

    def option(
        self, metavar: str | None, text: str, *flags: str, default: Any = None, **typer_options: Any
    ) -> Any:
        """By default its flag is the field's name. With `default=MISSING` it is required."""
        declare: Any = typer.Argument if self is Panel.ARGUMENTS else typer.Option
        info = declare(*flags, metavar=metavar, help=text, **typer_options)
        return field(default=default, metadata={"typer": info, "flags": flags, "panel": self})

    def switch(self, flag: str, text: str) -> Any:
        return self.option(None, text, flag, default=False)


option, switch, argument = Panel.GENERAL.option, Panel.GENERAL.switch, Panel.ARGUMENTS.option


def flag_of(name: str) -> str:
    return f"-{name}" if len(name) == 1 else "--" + name.replace("_", "-")


def present(**values: Any) -> dict[str, Any]:
    """Leave out what the user did not give, so that the library's own defaults hold."""
    return {name: v for name, v in values.items() if v is not None and v is not False}


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _Frozen:
    """Subclasses are frozen dataclasses. Generating each one's methods would slow every start."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or that would be generated too
        dataclass(kw_only=True, init=False, eq=False, repr=False)(cls)

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(name)


class Options(_Frozen):
    """The base of every command, and of every group of options that commands inherit."""

    first: ClassVar[tuple[str, ...]] = ()
    """The options that the help shows before all others."""
    goes_with: ClassVar[dict[str, tuple[str, ...]]] = {}
    """Options that do nothing without one of some others."""

    as_json: bool = Panel.OUTPUT.switch("--json", "Report as JSON.")

    @classmethod
    def flags(cls) -> set[str]:
        options = (each for each in fields(cls) if each.metadata["panel"] is not Panel.ARGUMENTS)
        declared = (each.metadata["flags"] or [flag_of(each.name)] for each in options)
        return {flag for flags in declared for flag in "/".join(flags).split("/")}

    @classmethod
    def boxes(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.metadata["panel"] is Panel.BOX]

    def given(self, *names: str) -> list[str]:
        """Those of the options that the user gave, for rules on which go together."""
        return list(present(**{name: getattr(self, name) for name in names}))

    def refuse_idle_options(self) -> None:
        """An option that would be ignored is an error: the user expects it to do something."""
        for name in self.given(*self.goes_with):
            if not self.given(*(partners := self.goes_with[name])):
                if partners[0] in self.boxes() and (boxes := self.given(*self.boxes())):
                    raise InputError(f"{flag_of(name)} does not go with {flag_of(boxes[0])}")
                raise InputError(f"{flag_of(name)} goes with {' or '.join(map(flag_of, partners))}")

    def spelling(self, keyword: str, value: str) -> str | None:
        """What to type for the library's `keyword=value`, if anything. `value` may be empty."""
        flag = flag_of(f"no_{keyword}" if value == "False" else keyword)
        if flag in self.flags():
            return flag if value in ("", "True", "False") else f"{flag} {value}"
        others = (f"lstar {name} {flag}" for name, cls in _COMMANDS.items() if flag in cls.flags())
        return None if value else next(others, None)

    def explain(self, message: object, error: BaseException | None = None) -> str:
        """An error, reason or note of the library, with this command's flags for its keywords."""
        cause = message if isinstance(message, BaseException) else error
        while isinstance(cause, LstarError):
            cause = cause.__cause__
        # Messages do not put quotes around file names, or around the box's own exception.
        files = [getattr(self, each.name) for each in fields(self) if _names_files(each)]
        return respell(str(message), self.spelling, f"{cause} {files}")


_COMMANDS: dict[str, type[Options]] = {}


def _names_files(declared: Field[Any]) -> bool:
    is_argument = declared.metadata["panel"] is Panel.ARGUMENTS
    return is_argument or declared.type in (Path | None, list[Path] | None)


def add_command(app: typer.Typer, cls: type[Options], group: str = "") -> None:
    """Class `Show` is run by `commands.show.show`; in a group, by `commands.<group>.show`."""
    name = cls.__name__.lower()
    _COMMANDS[f"{group} {name}".strip()] = cls

    def invoke(**values: Any) -> None:
        options = cls(**values)
        try:
            status = pkgutil.resolve_name(f"lstar.cli.commands.{group or name}:{name}")(options)
        except LstarError as error:
            error.args = (options.explain(error),)
            raise
        raise typer.Exit(status or 0)

    class Paneled(TyperCommand):
        # Typer's own panels need Rich, which takes longer to import than the rest of the help.
        def format_options(self, ctx: Any, formatter: Any) -> None:
            panels = {each.name: each.metadata["panel"] for each in fields(cls)}
            panels |= dict.fromkeys(cls.first, Panel.FIRST) | {"help": Panel.OUTPUT}
            for panel in Panel:
                if own := [p for p in self.get_params(ctx) if panels[p.name or ""] is panel]:
                    with formatter.section(panel):
                        formatter.write_dl([each.get_help_record(ctx) for each in own])

    parameters = [
        Parameter(
            each.name,
            Parameter.KEYWORD_ONLY,
            default=Parameter.empty if each.default is MISSING else each.default,
            annotation=Annotated[each.type, each.metadata["typer"]],
        )
        for each in fields(cls)
    ]
    invoke.__name__, invoke.__doc__, invoke.__annotations__ = name, cls.__doc__, {}
    vars(invoke)["__signature__"] = Signature(parameters)
    app.command(cls=Paneled)(invoke)
