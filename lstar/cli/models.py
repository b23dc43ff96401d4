"""Read the models that commands name."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace

from lstar.automata import Automaton, Dfa, Moore
from lstar.cli.words import parse_alphabet
from lstar.errors import FormatError, InputError
from lstar.formats import load
from lstar.formats.json_model import KINDS
from lstar.regex.compiling import default_alphabet, from_regex


def load_model(path: Path, options: SimpleNamespace) -> Automaton:
    kind, start = KINDS.get(options.kind), options.start
    return load(path, kind=kind, split_labels=options.split_labels, start=start)


def chosen_model(options: SimpleNamespace) -> Automaton:
    if (options.model is None) == (options.regex is None):
        raise InputError("name a model file or give --regex, but not both")
    paths = [options.model] if options.model else []
    return _named_models(paths, [] if paths else [options.regex], options)[0][1]


def compared_models(options: SimpleNamespace) -> list[tuple[str, Automaton]]:
    paths, patterns = options.models or [], options.regex or []
    if len(paths) + len(patterns) != 2:
        raise InputError("name two models; --regex may stand for either or both")
    models = _named_models(paths, patterns, options)
    if options.kind is None and all(isinstance(m, Dfa) and m.is_empty() for _, m in models):
        # Drawings with no accepting state would be called equivalent whatever their states say.
        for path in paths:
            if _may_be_moore(path, options):
                raise InputError(
                    f"no state of {path} is accepting, so the labels of its states may be "
                    "outputs. Say what it is with --kind dfa or moore"
                )
    return models


def _may_be_moore(path: Path, options: SimpleNamespace) -> bool:
    try:
        load(path, kind=Moore, split_labels=options.split_labels, start=options.start)
    except FormatError:
        return False
    return True


def _named_models(
    paths: list[Path], patterns: list[str], options: SimpleNamespace
) -> list[tuple[str, Automaton]]:
    if options.alphabet is not None and not patterns:
        raise InputError("--alphabet goes with --regex; a model has its own")
    models = [(str(path), load_model(path, options)) for path in paths]
    if options.alphabet is not None:
        alphabet: Iterable[str] = parse_alphabet(options.alphabet)
    else:
        alphabet = models[0][1].alphabet if models else default_alphabet(*patterns)
    return models + [(f"regex {pattern}", from_regex(pattern, alphabet)) for pattern in patterns]
