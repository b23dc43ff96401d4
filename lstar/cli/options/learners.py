"""The commands that learn: `learn`, `infer` and `schema`."""

from dataclasses import MISSING
from pathlib import Path
from typing import Literal

from lstar.cli.options import targets
from lstar.cli.options.declaring import Options, Panel, argument, option, switch
from lstar.cli.options.questions import MODEL_FILES, Drawing, output_option
from lstar.cli.options.targets import KIND_CHOICES, WORDS, Acceptor, KindName, Target

TESTING, LIMITS = Panel.TESTING, Panel.LIMITS
_EXAMPLES = ("example", "examples", "negative_example", "negative_examples")


class Timed(Options):
    max_seconds: float | None = LIMITS.option("SECONDS", "Stop after this long.")


class Active(Timed):
    """The equivalence oracle and the budget of active learning."""

    effort: float | None = TESTING.option("NUMBER", "Scales the search. [default: 1]")
    epsilon: float = TESTING.option("NUMBER", "The error that the PAC test allows.", default=0.01)
    delta: float = TESTING.option("NUMBER", "The chance that the test misses more.", default=0.01)
    seed: int = TESTING.option("N", "Equal seeds give equal runs.", default=0)
    max_queries: int | None = LIMITS.option("N", "Make at most this many calls.")


class Learn(Drawing, Active, Target):
    """Learn what a black box accepts.

    Name one box, by --parser, by --command, or from the list of black boxes below:

    \b
    lstar learn --parser builtins:float -o float.svg

    Exit status: 0 learned, 2 bad input, 3 stopped at a limit, 4 no accepted word found,
    5 the box failed, 130 interrupted.
    """

    first = ("parser", "command", "alphabet", "example", "output")
    goes_with = Target.goes_with | {
        **dict.fromkeys(["effort", "schedule"], targets.WORD_BOXES + targets.SYSTEMS),
        **dict.fromkeys(["teacher", "no_hints", "sample", *_EXAMPLES], targets.WORD_BOXES),
        **dict.fromkeys(["extra_states", "suite", "initial"], targets.SYSTEMS),
    }

    example: list[str] | None = WORDS.option("WORD", "An accepted word. Repeatable.")
    examples: list[Path] | None = WORDS.option("FILE", "Accepted words, one a line.")
    negative_example: list[str] | None = WORDS.option("WORD", "A rejected word.")
    negative_examples: list[Path] | None = WORDS.option("FILE", "Rejected words, one a line.")
    sample: Path | None = WORDS.option(
        "FILE", "Labelled words as examples; with --teacher pac, the test draws them."
    )
    output: list[Path] | None = output_option(f"Write {MODEL_FILES}, or the run as .html.")
    each_round: Path | None = Panel.OUTPUT.option("DIR", "Write every hypothesis here.")
    learner: str | None = TESTING.option("NAME", "angluin, lstar, ttt or lsharp.")
    teacher: Literal["search", "pac"] | None = TESTING.option(
        "search|pac", "Directed search and then the PAC test (default), or the test alone."
    )
    no_hints: bool = TESTING.switch(
        "--no-hints", "Use the box's answers alone, not its code or its messages."
    )
    schedule: str | None = TESTING.option("angluin|tight", "How the PAC tests share delta.")
    extra_states: int | None = TESTING.option(
        "K", "For a system: end with a suite that is complete for K more states."
    )
    suite: Literal["w", "wp"] | None = TESTING.option("w|wp", "Which suite. [default: wp]")
    initial: Path | None = TESTING.option("FILE", "For a system: a model of an earlier version.")
    max_states: int | None = LIMITS.option("N", "Stop before a larger model.")


class Infer(Drawing, Timed):
    """Learn from given words, when there is nothing to ask.

    Name a file of labelled words, or lists of words with --positive and --negative.
    """

    file: Path | None = argument("FILE", "Abbadingo, StaMinA, CSV, TSV or JSON Lines.")
    positive: list[Path] | None = option("FILE", "Accepted words, one a line.")
    negative: list[Path] | None = option("FILE", "Rejected words, one a line.")
    output: list[Path] | None = output_option(f"Write {MODEL_FILES}.")
    method: str | None = TESTING.option(
        "NAME",
        "edsm, rpni or paths; from accepted words alone testable, reversible or distinguishable. "
        "[default: the best]",
    )
    k: int | None = TESTING.option("K", "For testable and reversible.", "-k", "--k")
    mislabelled: int = TESTING.option("N", "The model may disagree with N words.", default=0)
    hold_out: float | None = TESTING.option("SHARE", "Set this share aside, and test on it.")
    delta: float = TESTING.option("NUMBER", "The chance that the bound fails.", default=0.01)
    seed: int = TESTING.option("N", "Picks the held-out words.", default=0)
    kind: KindName | None = option(
        KIND_CHOICES, "Labels are truth values, outputs, or one output a symbol."
    )
    tokens: bool = switch("--tokens", "Words are tokens between blanks or commas, not characters.")
    alphabet: str | None = option("CHARS", "Characters and ranges. [default: those in the words]")
    symbols: str | None = option("A,B,C", "The tokens; implies --tokens.")
    word: str | None = option("NAME", "The column or key of the words.")
    label: str | None = option("NAME", "The column or key of the labels.")
    blank_lines: Literal["word", "skip"] | None = option(
        "word|skip", "In a list: whether a blank line is the empty word."
    )
    verbatim: bool = switch(
        "--verbatim", "Each line of a list is a word, even if it looks like a table."
    )
    symbol_data: Literal["keep", "drop"] | None = option(
        "keep|drop", "In FlexFringe's symbol/data: whether the data are part of a symbol."
    )


class Schema(Active, Acceptor):
    """Infer an XML schema, from documents or a validator.

    A validator is a black box that gets each document as bytes.

    Exit status: 0 done, 2 bad input, 3 stopped at a limit, 5 the validator failed.
    """

    goes_with = Acceptor.goes_with | {
        **dict.fromkeys(["effort", "max_queries", "max_seconds"], targets.ACCEPTORS),
        **dict.fromkeys(targets.CALLING_OPTIONS, targets.ACCEPTORS),
        "shared_names": ("compare",),
    }

    # Not as paths: there may be thousands, and Typer checks each one slowly.
    documents: list[str] = argument(
        "FILES_OR_FOLDERS", "Folders give their .xml files.", default=MISSING
    )
    output: list[Path] | None = output_option("Write .xsd, .dtd or .rng.")
    draw: Path | None = Panel.OUTPUT.option("DIR", "Draw each content model here.")
    method: str | None = option("NAME", "sore (default), testable, reversible or distinguishable.")
    k: int | None = option("K", "For testable and reversible.", "-k", "--k")
    compare: Path | None = option("DTD", "Compare the content models with these.")
    shared_names: bool = switch("--shared-names", "Count only the names that both declare.")
