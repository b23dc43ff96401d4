"""Read the models that commands name."""

from collections.abc import Iterable
from pathlib import Path

from lstar.cli.options.questions import Diff, Models, OneModel
from lstar.cli.options.targets import Reading
from lstar.cli.words import parse_alphabet
from lstar.errors import FormatError, InputError
from lstar.formats import load
from lstar.models.finite import Dfa, Moore
from lstar.models.kinds import KINDS
from lstar.models.protocol import Model
from lstar.regex.compiling import default_alphabet, from_regex


def load_model(path: Path, options: Reading, kind: type[Model] | None = None) -> Model:
    kind = kind or KINDS.get(options.kind or "")
    return load(path, kind=kind, split_labels=options.split_labels, start=options.start)


def chosen_model(options: OneModel) -> Model:
    paths = [options.model] if options.model else []
    patterns = [] if options.regex is None else [options.regex]
    if len(paths) + len(patterns) != 1:
        raise InputError("name a model file or give --regex, but not both")
    return _named_models(paths, patterns, options)[0][1]


def compared_models(options: Diff) -> list[tuple[str, Model]]:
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


def _may_be_moore(path: Path, options: Models) -> bool:
    try:
        load_model(path, options, Moore)
    except FormatError:
        return False
    return True


def _named_models(
    paths: list[Path], patterns: list[str], options: Models
) -> list[tuple[str, Model]]:
    if options.alphabet is not None and not patterns:
        raise InputError("--alphabet goes with --regex; a model has its own")
    models = [(str(path), load_model(path, options)) for path in paths]
    if options.alphabet is not None:
        alphabet: Iterable[str] = parse_alphabet(options.alphabet)
    else:
        alphabet = models[0][1].alphabet if models else default_alphabet(*patterns)
    return models + [(f"regex {pattern}", from_regex(pattern, alphabet)) for pattern in patterns]
