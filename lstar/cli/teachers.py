"""Build the black box, and the teacher around it, that the options describe."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import oracles
from lstar.cli.imports import find_callable, find_exception
from lstar.cli.models import load_model
from lstar.cli.options.declaring import present
from lstar.cli.options.learners import Learn
from lstar.cli.options.targets import SYSTEMS, Acceptor, Calling, Target
from lstar.cli.outputs import spare_file
from lstar.cli.samples import sample_over
from lstar.cli.systems import stateful_system
from lstar.cli.words import given_alphabet, parse_word, read_words
from lstar.core.alphabet import PRINTABLE_ASCII, Alphabet, Symbols
from lstar.core.extras import optional
from lstar.errors import CacheError, InputError
from lstar.formats import load
from lstar.formats.tables import parse_tokens
from lstar.models.finite import Automaton, Dfa, Mealy
from lstar.regex.compiling import compile_pattern
from lstar.teacher import Oracle
from oracles.membership.cache import Cache
from oracles.samplers import Mixture, Mutations, RandomWords
from oracles.targets.workers import is_async
from oracles.teachers.composed import ComposedTeacher

_DASK_PATIENCE = 10  # seconds; a mistyped address should fail soon


def build_teacher(options: Learn, stack: ExitStack) -> Oracle:
    box = _checked_box(options)
    if options.model:
        if not isinstance(target := load_model(options.model, options), Automaton):
            raise InputError(f"--model takes a finite automaton, not a {target.name}")
        return oracles.ExactTeacher(target)
    alphabet = given_alphabet(options.alphabet, options.symbols)
    settings = present(epsilon=options.epsilon, delta=options.delta, seed=options.seed)
    settings |= present(schedule=options.schedule, effort=options.effort, batch=options.batch)
    if box in SYSTEMS:
        system, inputs = stateful_system(options, alphabet)
        initial = options.initial and load(options.initial, kind=Mealy)
        settings |= present(extra_states=options.extra_states, suite=options.suite, initial=initial)
        return oracles.SystemTeacher(system, inputs, **settings, **calling(options, stack))
    to_jflap = any(path.suffix.lower() == ".jff" for path in options.output or ())  # no NUL in XML
    if alphabet is None and (options.teacher == "pac" or to_jflap):
        alphabet = Alphabet(PRINTABLE_ASCII)
    positive = _examples(options.example, options.examples, alphabet)
    negative = _examples(options.negative_example, options.negative_examples, alphabet)
    function = _word_function(options)
    settings["kind"] = Dfa if box in ("parser", "predicate", "regex") else None
    settings |= calling(options, stack)
    sample = sample_over(alphabet, options.sample) if options.sample else None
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


def _checked_box(options: Learn) -> str:
    box, _ = options.box()
    options.refuse_idle_options()
    if options.dask and options.process:
        raise InputError("give --process or --dask, not both")
    if options.join is not None and options.symbols is None:
        raise InputError("--join goes with --symbols")
    if options.effort is not None and options.teacher == "pac":
        raise InputError("--effort scales the search, and --teacher pac has none")
    return box


def _examples(
    words: list[str] | None, files: list[Path] | None, alphabet: Alphabet | None
) -> list[Symbols]:
    typed = [parse_word(word, alphabet, "the example") for word in words or ()]
    return typed + [word for path in files or () for word in read_words(path, alphabet)]


def _word_function(options: Target) -> Callable[[Any], Any]:
    if options.process is not None:
        return oracles.LineProcess(options.process, **present(join=options.join))
    join = options.join or "" if options.regex is not None and options.symbols else options.join
    end, suffix = "\n" * options.newline, options.file_suffix or ""
    return black_box(options, join, options.batch, end=end, suffix=suffix, answer=options.answer)


def black_box(
    options: Acceptor, join: str | None = None, batch: bool = False, **for_command: str | None
) -> Callable[[Any], Any]:
    """The function that --parser, --predicate, --function, --regex or --command names."""
    box, name = options.box()
    if box == "command":
        statuses = options.rejecting_statuses() if options.reject_status else None
        return oracles.Command(name, rejects=statuses, **present(join=join, **for_command))
    function = compile_pattern(name).fullmatch if box == "regex" else find_callable(name)
    if box == "parser":
        errors = [error for given in options.rejects or () for error in parse_tokens(given)]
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


def calling(options: Calling, stack: ExitStack) -> dict[str, Any]:
    """The library's keywords for how to call a box. `stack` closes the connection to Dask."""
    settings = present(workers=options.workers, timeout=options.timeout, votes=options.votes)
    settings |= present(cache=options.cache, trust_cache=options.trust_cache)
    if not (address := options.dask):
        return settings
    if options.workers is not None:
        raise InputError("give --workers or --dask, not both")
    connect = optional("distributed", "dask").Client
    try:
        client = connect(address, timeout=_DASK_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    return settings | {"workers": stack.enter_context(client)}


def rescue_answers(teacher: object) -> Path | None:
    """Put what a broken-off run has asked into a new cache file."""
    if not (isinstance(teacher, ComposedTeacher | Cache) and teacher.remembered()):
        return None
    path = spare_file(".sqlite")
    try:
        teacher.save_answers(path)
    except CacheError:
        path.unlink()
        return None
    return path
