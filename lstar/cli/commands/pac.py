"""`lstar pac`: a function for each of its commands."""

import sys
from contextlib import ExitStack, redirect_stdout
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from lstar import pac
from lstar.cli.bounds import applicable_bounds
from lstar.cli.models import load_model
from lstar.cli.options.pac import Dimension, Error, Experiment, Learn, Samples, Shatter
from lstar.cli.options.targets import Reading
from lstar.cli.printing import print_json, print_report, print_table
from lstar.cli.samples import sample_over
from lstar.cli.status import Status
from lstar.cli.teachers import black_box, calling
from lstar.core.alphabet import brief
from lstar.core.budget import Budget
from lstar.core.result import percent
from lstar.core.values import to_plain
from lstar.errors import FormatError, InputError, NoFitError
from lstar.formats.tables import numbers, parse_tokens, read_labelled
from lstar.models.finite import Dfa
from lstar.pac.catalogue import entry_named, learner_named
from lstar.pac.confidence import rounded_up
from lstar.pac.plots import check_plot
from lstar.pac.schedules import check_accuracy, check_share
from lstar.pac.sizes import whole
from lstar.pac.sources import Labelled, seeded
from lstar.regex import from_regex
from oracles.experiments import lstar_experiment
from oracles.membership.words import cached_function
from oracles.samplers import RandomWords
from oracles.search.scene import NEARBY, Scene

_MAX_DRAWS = 10_000_000  # all of them are held in memory


def samples(options: Samples) -> None:
    check_accuracy(options.epsilon, options.delta)
    bounds, delta, examples = applicable_bounds(options), options.delta, options.examples
    if examples is None:
        question = {"epsilon": options.epsilon, "delta": delta}
        heading = f"examples for ε = {options.epsilon:g}, δ = {delta:g}"
        values: dict[str, Any] = {name: f(options.epsilon, delta) for name, f in bounds.items()}
    else:
        question = {"examples": examples, "delta": delta}
        heading = f"ε for {examples:,} examples, δ = {delta:g}"
        values = {name: pac.epsilon_for(examples, f, delta) for name, f in bounds.items()}
    if options.as_json:
        print_json(question | {"bounds": values})
    else:
        print_table([["bound", heading], *([name, _number(v)] for name, v in values.items())])


def _number(value: float | None) -> str:
    if value is None:
        return "none"
    return f"{value:,}" if isinstance(value, int) else f"{rounded_up(value):g}"


def _dfa(path: Path, options: Reading) -> Dfa:
    if not isinstance(model := load_model(path, options), Dfa):
        raise InputError(f"{path} holds a {model.name}, and this needs a DFA")
    return model


def error(options: Error) -> None:
    check_share("delta", options.delta)
    options.box()  # a sample counts as one
    options.refuse_idle_options()
    model = _dfa(options.model, options)
    if options.sample:
        pairs = list(sample_over(model.alphabet, options.sample, options.label))
        distribution = f"that of {options.sample}"
    else:
        pairs, distribution = _ask_box(model, options), NEARBY
    bound = pac.error_bound(model, pairs, options.delta)
    fields = {"Model": str(bound), "Drawn": f"{distribution}."}
    print_report(options.as_json, asdict(bound) | {"distribution": distribution}, fields)


def _ask_box(model: Dfa, options: Error) -> list[Labelled]:
    # Not the stream that `lstar learn` drew from with this seed: the draws must be fresh.
    scene = Scene(model.minimize(), Random(f"error bound {seeded(options.seed).random()}"))
    words = [scene.nearby_word() for _ in range(whole("draws", options.draws, most=_MAX_DRAWS))]
    is_tokens = options.regex is not None and not model.alphabet.is_text
    join = options.join or "" if is_tokens else options.join
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        function = black_box(options, join)
        oracle = cached_function(function, model.alphabet, Dfa, False, **calling(options, stack))
        stack.callback(oracle.end)
        oracle.begin(Budget())
        return list(zip(map(model.alphabet.decode, words), oracle.ask(words), strict=True))


def learn(options: Learn) -> None:
    check_share("delta", options.delta)
    learner = learner_named(options.concept, options.k)
    table = read_labelled(options.file, options.label)
    columns = list(range(len(table.rows[0].cells)))
    if options.features:
        folded = [name.casefold() for name in table.names]
        wanted = parse_tokens(options.features)
        if missing := [name for name in wanted if name.casefold() not in folded]:
            raise FormatError(f"{table.path} has no feature {brief(missing[0])}")
        columns = [folded.index(name.casefold()) for name in wanted]
    try:
        names = [table.names[column] for column in columns] if table.names else None
        learner.fit(numbers(table, columns), table.labels, names)
    except NoFitError as failure:
        at = "" if failure.example is None else f"; see line {table.rows[failure.example].line}"
        raise NoFitError(f"{failure} of {table.path}{at}", failure.example) from None
    count, epsilon = len(table.rows), None
    try:
        epsilon = pac.epsilon_for(count, partial(learner.samples, len(columns)), options.delta)
        claim = "none; there are too few examples."
        if epsilon < 1:
            claim = (
                f"if the examples are independent draws, labelled by a member of the class, then "
                f"with {percent(1 - options.delta)} confidence the error is at most "
                f"{rounded_up(epsilon):g}."
            )
    except InputError as why:
        claim = f"none; {options.explain(why)}."
    facts = {"hypothesis": str(learner), "examples": count, "epsilon": epsilon}
    fields = {"Learned": str(learner), "Agrees": f"with all {count:,} examples."}
    print_report(options.as_json, facts | {"delta": options.delta}, fields | {"Guarantee": claim})


def shatter(options: Shatter) -> Status:
    learner = learner_named(options.concept, options.k)
    try:
        points = [[float(value) for value in text.split(",")] for text in options.points.split()]
    except ValueError:
        raise InputError(f"points look like '0,0 1,0 0,1', not {brief(options.points)}") from None
    found = pac.shatters(learner, points)
    if options.output:
        pac.plot_labellings(learner, points, options.output)
    texts = {_signs(labelling): str(fitted) for labelling, fitted in found.hypotheses.items()}
    failing = found.failing and _signs(found.failing)
    if options.as_json:
        print_json({"shattered": bool(found), "failing": failing, "hypotheses": texts})
    elif found:
        print("\n".join(["Shattered.", *(f"{signs}  {text}" for signs, text in texts.items())]))
    else:
        print(f"Not shattered: no member gives the labelling {failing}")
    return Status.DONE if found else Status.NO


def _signs(labelling: tuple[bool, ...]) -> str:
    return "".join("-+"[label] for label in labelling)


def dimension(options: Dimension) -> None:
    automata = [_dfa(path, options) for path in options.models]
    found = pac.automata_dimension(automata, options.length, options.max_seconds)
    facts = {"lower": found.lower, "upper": found.upper, "words": to_plain(found.points)}
    value = f"{found.lower}" if found.exact else f"from {found.lower} to {found.upper}"
    words = ", ".join(map(brief, found.points)) or "only the empty set"
    fields = {"Dimension": f"{value}, up to length {options.length}.", "Shattered": words}
    print_report(options.as_json, facts, fields)


def experiment(options: Experiment) -> None:
    if options.output:
        check_plot(options.output)
    settings = options.epsilon, options.delta, options.runs, options.seed
    skewed = options.distribution == "skewed"
    if options.concept == "lstar":
        target = from_regex(options.regex or "[ab]*abba[ab]*", "ab")
        sampler = RandomWords("ab", weights={"b": 3} if skewed else None)
        outcome = lstar_experiment(target, sampler, *settings)
    elif options.regex:
        raise InputError("--regex goes with the class lstar")
    else:
        entry = entry_named(options.concept)
        draw = partial(entry.draw, skewed=skewed)
        outcome = pac.experiment(entry.make(), entry.target.contains, draw, *settings)
    rows = outcome.rows()
    if options.as_json:
        print_json({"epsilon": outcome.epsilon, "delta": outcome.delta, "trials": rows})
    else:
        head = [
            "examples",
            "guaranteed",
            "median error",
            f"{1 - outcome.delta:g} quantile",
            "above ε",
        ]
        print_table([head, *([*map(_number, row.values())] for row in rows)])
    if options.output:
        pac.plot_experiment(outcome, options.output)
