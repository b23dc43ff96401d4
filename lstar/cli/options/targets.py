"""The options that name a target and say how to call it, for every command that has one."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lstar.cli.options.declaring import Options, Panel, flag_of
from lstar.errors import InputError
from lstar.models.kinds import CLASS_PATHS

BOX, ANSWERS, WORDS, CALLING = Panel.BOX, Panel.ANSWERS, Panel.WORDS, Panel.CALLING
_CALLABLE, _PROGRAM = "MODULE:FUNCTION", "'PROGRAM ARGS'"
CALLING_OPTIONS = ("workers", "dask", "timeout", "votes", "cache", "trust_cache")
ACCEPTORS = ("parser", "predicate", "command")
WORD_BOXES = (*ACCEPTORS, "regex", "function", "process")
SYSTEMS = ("system", "system_process", "system_tcp")
KIND_CHOICES = "|".join(CLASS_PATHS)
if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[*CLASS_PATHS]


class Reading(Options):
    """What a model's file may leave open."""

    kind: KindName | None = Panel.READING.option(KIND_CHOICES, "What a DOT file holds.")
    split_labels: bool | None = Panel.READING.option(
        None, "Whether commas in DOT labels separate inputs.", "--split-labels/--no-split-labels"
    )
    start: str | None = Panel.READING.option("STATE", "The start, for a DOT file that marks none.")


class Calling(Options):
    """How membership queries reach a black box."""

    workers: int | None = CALLING.option("N", "Calls at a time. [default: 1]")
    dask: str | None = CALLING.option("ADDRESS", "Make the calls on this Dask cluster.")
    timeout: float | None = CALLING.option("SECONDS", "The longest wait. [default: 30]")
    votes: int | None = CALLING.option("N", "Ask until N answers agree. [default: 1]")
    cache: Path | None = CALLING.option("FILE", "Keep answers here, and resume from it.")
    trust_cache: bool = CALLING.switch(
        "--trust-cache", "Use the cache though the box's name or code has changed."
    )


class Acceptor(Calling):
    """A function or a program that accepts or rejects its input, be it a word or a document."""

    goes_with = Calling.goes_with | {"rejects": ("parser",), "reject_status": ("command",)}

    parser: str | None = BOX.option(_CALLABLE, "Accepts unless it raises ValueError.")
    predicate: str | None = BOX.option(_CALLABLE, "Accepts if the result is truthy.")
    command: str | None = BOX.option(
        _PROGRAM,
        "Runs once a query, which is on standard input, or in place of {}, or in a file named by "
        "{file}. Status 0 accepts, 1 rejects.",
    )
    rejects: list[str] | None = ANSWERS.option(
        "EXCEPTION", "With --parser: another exception that means reject. Repeatable."
    )
    reject_status: list[int] | None = ANSWERS.option(
        "N", "With --command: another status that rejects. Repeatable."
    )

    def box(self) -> tuple[str, str]:
        """The one option that names the target, and its value."""
        if len(names := self.given(*self.boxes())) != 1:
            raise InputError(f"name exactly one of {', '.join(map(flag_of, self.boxes()))}")
        return names[0], str(getattr(self, names[0]))

    def rejecting_statuses(self) -> set[int]:
        return {1, *(self.reject_status or ())}

    def spelling(self, keyword: str, value: str) -> str | None:
        if keyword == "rejects" and value.startswith("["):  # the list of all; the flag adds one
            added = {*map(int, value.strip("[]").split(","))} - self.rejecting_statuses()
            # Naming 1 says that it rejects even with a traceback.
            return " ".join(f"--reject-status {status}" for status in sorted(added) or [1])
        return super().spelling(keyword, value)


class WordAcceptor(Acceptor):
    """An acceptor of words, whose symbols may be tokens."""

    regex: str | None = BOX.option("PATTERN", "Accepts what matches in full.")
    join: str | None = ANSWERS.option("TEXT", "Join tokens with this, instead of passing a tuple.")


class Target(Reading, WordAcceptor):
    """Any system under learning, with its inputs."""

    goes_with = Acceptor.goes_with | {
        **dict.fromkeys(["alphabet", "symbols", *CALLING_OPTIONS], WORD_BOXES + SYSTEMS),
        **dict.fromkeys(["join", "dask"], WORD_BOXES),
        **dict.fromkeys(["answer", "newline", "file_suffix"], ("command",)),
        **dict.fromkeys(["kind", "split_labels", "start"], ("model",)),
        "batch": ("predicate", "function"),
        "mapping": SYSTEMS,
    }

    function: str | None = BOX.option(_CALLABLE, "Its results are outputs; learns a Moore machine.")
    process: str | None = BOX.option(_PROGRAM, "Keeps running, and answers each line with a line.")
    system: str | None = BOX.option(
        "MODULE:CLASS", "Has reset() and step(symbol); learns a Mealy machine."
    )
    system_process: str | None = BOX.option(_PROGRAM, "A stateful program; replies to each line.")
    system_tcp: str | None = BOX.option("HOST:PORT", "A stateful service; replies to each line.")
    model: Path | None = BOX.option("FILE", "A saved automaton, taught exactly.")
    answer: Literal["status", "output"] | None = ANSWERS.option(
        "status|output", "With --command: what its answer is. [default: status]"
    )
    newline: bool = ANSWERS.switch("--newline", "With --command: end the input with a line break.")
    file_suffix: str | None = ANSWERS.option(".EXT", "With --command: how the name of {file} ends.")
    batch: bool = ANSWERS.switch("--batch", "The function takes a list of words, and returns one.")
    mapping: Path | None = ANSWERS.option("FILE", "A system's messages and replies, in TOML.")
    alphabet: str | None = WORDS.option(
        "CHARS", "Characters and ranges, as in 'a-z0-9_'. [default: ASCII and a few more]"
    )
    symbols: str | None = WORDS.option("A,B,C", "Tokens instead of characters.")

    def rejecting_statuses(self) -> set[int]:
        by_output = self.answer == "output"
        return set(self.reject_status or ()) if by_output else super().rejecting_statuses()

    def spelling(self, keyword: str, value: str) -> str | None:
        if self.function and (keyword, value) == ("kind", "dfa"):  # --kind is for files alone
            return "--predicate in place of --function"
        return super().spelling(keyword, value)
