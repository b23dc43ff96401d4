"""Build the teacher that the options of `lstar learn` describe."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import oracles
from lstar.alphabet import PRINTABLE_ASCII, Alphabet, Symbols
from lstar.automata import Dfa
from lstar.cli.imports import find_callable, find_exception
from lstar.cli.models import load_model
from lstar.cli.options import CALLING, flag_of, given_options
from lstar.cli.outputs import spare_file
from lstar.cli.samples import sample_over
from lstar.cli.systems import system_teacher
from lstar.cli.words import given_alphabet, parse_word, read_words
from lstar.errors import CacheError, InputError
from lstar.extras import optional
from lstar.formats.tables import parse_tokens
from lstar.regex.compiling import compile_pattern
from lstar.teacher import Oracle
from oracles.box import Box
from oracles.samplers import Mixture, Mutations, RandomWords
from oracles.workers import is_async

_WORD_BOXES = ("parser", "predicate", "function", "regex", "command", "process")
_SYSTEMS = ("system", "system_process", "system_tcp")
_BOXES = (*_WORD_BOXES, *_SYSTEMS, "model")
_EXAMPLES = ("example", "examples", "negative_example", "negative_examples", "sample")

# An option that would be ignored is an error: the user expects it to do something.
_GOES_WITH = {
    "rejects": ("parser",),
    "batch": ("predicate", "function"),
    **dict.fromkeys(["answer", "reject_status", "newline", "file_suffix"], ("command",)),
    **dict.fromkeys(["join", "teacher", "dask", "no_hints", *_EXAMPLES], _WORD_BOXES),
    **dict.fromkeys(["mapping", "extra_states", "suite", "initial"], _SYSTEMS),
    **dict.fromkeys(
        ["alphabet", "symbols", "effort", "schedule", *CALLING], _WORD_BOXES + _SYSTEMS
    ),
    **dict.fromkeys(["kind", "split_labels", "start"], ("model",)),
}


def build_teacher(options: SimpleNamespace, stack: ExitStack) -> Oracle:
    box = chosen_box(options)
    if box == "model":
        return oracles.ExactTeacher(load_model(options.model, options))
    settings = given_options(
        options, "epsilon", "delta", "seed", "schedule", "effort", "batch", *CALLING
    )
    if box in _SYSTEMS:
        settings |= given_options(options, "extra_states", "suite")
        return system_teacher(options, given_alphabet(options.alphabet, options.symbols), settings)
    alphabet = given_alphabet(options.alphabet, options.symbols)
    if alphabet is None and options.teacher == "pac":
        alphabet = Alphabet(PRINTABLE_ASCII)
    positive = _examples(options.example, options.examples, alphabet)
    negative = _examples(options.negative_example, options.negative_examples, alphabet)
    function = _word_function(box, options)
    settings["kind"] = Dfa if box in ("parser", "predicate", "regex") else None
    if options.dask:
        settings["workers"] = stack.enter_context(dask_client(options.dask))
    sample = options.sample and sample_over(alphabet, options.sample)
    if options.teacher != "pac":
        if sample:
            positive, negative = positive + sample.positive, negative + sample.negative
        settings |= {"negative_examples": negative, "hints": not options.no_hints}
        return oracles.BlackBoxTeacher(function, alphabet, positive, **settings)
    assert alphabet
    if sample:
        if positive or negative:
            raise InputError("with --teacher pac, the test draws from --sample or from examples")
        settings["source"] = sample.shuffled(options.seed)
    elif words := positive + negative:
        settings["sampler"] = Mixture({RandomWords(alphabet): 1, Mutations(words, alphabet): 1})
    return oracles.PacTeacher(function, alphabet, **settings)


def chosen_box(options: SimpleNamespace) -> str:
    boxes = list(given_options(options, *_BOXES))
    if len(boxes) != 1:
        raise InputError(f"name exactly one black box: {', '.join(map(flag_of, _BOXES))}")
    for name in given_options(options, *_GOES_WITH):
        if boxes[0] not in _GOES_WITH[name]:
            raise InputError(f"{flag_of(name)} does not go with {flag_of(boxes[0])}")
    for pair in (("workers", "dask"), ("process", "dask")):
        if len(given_options(options, *pair)) == 2:
            raise InputError(f"give {flag_of(pair[0])} or {flag_of(pair[1])}, not both")
    if options.join is not None and options.symbols is None:
        raise InputError("--join goes with --symbols")
    if options.effort is not None and options.teacher == "pac":
        raise InputError("--effort scales the search, and --teacher pac has none")
    return boxes[0]


def _examples(
    words: list[str] | None, files: list[Any] | None, alphabet: Alphabet | None
) -> list[Symbols]:
    typed = [parse_word(word, alphabet, "the example") for word in words or ()]
    return typed + [word for path in files or () for word in read_words(path, alphabet)]


def _word_function(box: str, options: SimpleNamespace) -> Callable[[Any], Any]:
    if box == "process":
        return oracles.LineProcess(options.process, **given_options(options, "join"))
    if box == "command":
        end, suffix = "\n" * options.newline, options.file_suffix or ""
        others = given_options(options, "answer", "join")
        return command_box(options.command, options.reject_status, end=end, suffix=suffix, **others)
    join = options.join or "" if box == "regex" and options.symbols else options.join
    return function_box(box, getattr(options, box), options.rejects, join, options.batch)


def command_box(command: str, reject_status: list[int] | None, **options: Any) -> oracles.Command:
    usual = [] if options.get("answer") == "output" else [1]
    rejects = {*usual, *reject_status} if reject_status else None
    return oracles.Command(command, rejects=rejects, **options)


def function_box(
    box: str, name: str, rejects: list[str] | None, join: str | None = None, batch: bool = False
) -> Callable[[Any], Any]:
    """`box` is the option that gave `name`: regex, parser, predicate or function."""
    function = compile_pattern(name).fullmatch if box == "regex" else find_callable(name)
    if box == "parser":
        errors = [error for given in rejects or () for error in parse_tokens(given)]
        function = oracles.parses(
            function, (ValueError, *(find_exception(e, name) for e in errors))
        )
    if join is None:
        return function
    return (_AsyncJoined if is_async(function) else _Joined)(function, join, batch)


@dataclass(frozen=True)
class _Joined:
    function: Callable[[Any], Any]
    join: str
    batched: bool

    def __call__(self, task: Any) -> Any:
        return self.function([*map(self.join.join, task)] if self.batched else self.join.join(task))


class _AsyncJoined(_Joined):
    async def __call__(self, task: Any) -> Any:
        return await super().__call__(task)


def dask_client(address: str) -> Any:
    client = optional("distributed", "dask").Client
    try:
        return client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None


def rescue_answers(teacher: Oracle) -> Path | None:
    """Put what a broken-off run has asked into a new cache file."""
    if not (isinstance(teacher, Box) and teacher.remembered()):
        return None
    path = spare_file(".sqlite")
    try:
        teacher.save_answers(path)
    except CacheError:
        path.unlink()
        return None
    return path
