"""`lstar infer`: passive learning from files of words."""

from contextlib import suppress
from typing import Any, cast

from lstar.cli.options.declaring import flag_of, present
from lstar.cli.options.learners import Infer
from lstar.cli.outputs import check_outputs, write_model
from lstar.cli.printing import print_report, spinner
from lstar.cli.status import Status, complain
from lstar.cli.words import given_alphabet
from lstar.core.result import counted, percent
from lstar.errors import FormatError, InputError
from lstar.models.finite import Automaton, Dfa
from lstar.models.kinds import KINDS
from lstar.pac.confidence import clopper_pearson, rounded_up
from lstar.pac.schedules import check_share
from lstar.passive import Sample, fit, read_lists, read_sample
from lstar.passive.deadline import OutOfTimeError, time_limit
from lstar.passive.inference import check_room

_LARGE_FILE = 20_000_000  # bytes; reading more takes long enough to be worth a preview


def infer(options: Infer) -> Status:
    check_share("delta", options.delta)
    outputs = check_outputs(options.output, [options.file])
    try:
        with time_limit(options.max_seconds):
            _refuse_by_preview(options)
            whole = _read(options)
            sample, held = _split(whole, options)
            with spinner(lambda: f"Learning from {counted(len(sample.distinct), 'word')}"):
                found = fit(
                    sample, method=options.method, k=options.k, mislabelled=options.mislabelled
                )
    except OutOfTimeError as error:
        complain(options.explain(error))
        return Status.LIMIT
    model = found.automaton
    written, problems = write_model(model, outputs, options.show_dead)
    accuracy = _accuracy(model, held, options.delta) if held else None

    fields = {key: text for key, text in found.summary().items() if key != "Note"}
    if accuracy:
        del fields["Guarantee"]
        fields["Held out"] = _statement(accuracy)
    else:
        fields["Guarantee"] = "none for other words; --hold-out 0.2 measures the accuracy."
    notes = [*map(options.explain, whole.notes)]
    fields |= {"Note": " ".join(notes), "Wrote": ", ".join(map(str, written))}
    report = found.to_dict() | {"held_out": accuracy, "notes": notes}
    print_report(options.as_json, report | {"files": [*map(str, written)]}, fields)
    for problem in problems:
        complain(options.explain(problem))
    if problems:
        return Status.BAD_INPUT
    return Status.LIMIT if found.out_of_time else Status.DONE


def _split(whole: Sample, options: Infer) -> tuple[Sample, Sample | None]:
    return (
        (whole, None) if options.hold_out is None else whole.split(options.hold_out, options.seed)
    )


def _refuse_by_preview(options: Infer) -> None:
    """A part of a large file may show that it is too large. Other faults wait for the whole."""
    with suppress(OSError, FormatError, InputError):
        if options.file and options.k is None and options.file.stat().st_size > _LARGE_FILE:
            check_room(_split(_read(options, preview=True), options)[0], options.method)


def _read(options: Infer, preview: bool = False) -> Sample:
    reading: dict[str, Any] = {
        "alphabet": given_alphabet(options.alphabet, options.symbols),
        "tokens": options.tokens or options.symbols is not None,
    }
    if bool(options.file) == bool(options.positive) or (options.file and options.negative):
        raise InputError("name one file of labelled words, or lists with --positive and --negative")
    of_lists = present(blank_lines=options.blank_lines, verbatim=options.verbatim)
    of_files = present(word=options.word, label=options.label, symbol_data=options.symbol_data)
    if options.file:
        for name in of_lists:
            raise InputError(f"{flag_of(name)} goes with lists of words")
        kind = cast("type[Automaton] | None", KINDS.get(options.kind or ""))
        return read_sample(options.file, kind=kind, preview=preview, **of_files, **reading)
    for name in present(kind=options.kind not in (None, "dfa")) | of_files:
        raise InputError(f"{flag_of(name)} goes with a file of labelled words")
    return read_lists(options.positive or (), options.negative or (), **of_lists, **reading)


def _accuracy(model: Automaton, held: Sample, delta: float) -> dict[str, Any]:
    wrong, count = set(held.errors(model)), len(held)
    sides = [held.positive, held.negative] if held.kind is Dfa else []
    rates = [1 - len(wrong.intersection(words)) / len(words) for words in sides if words]
    return {
        "words": count,
        "errors": len(wrong),
        "accuracy": 1 - len(wrong) / count,
        "balanced_accuracy": sum(rates) / 2 if len(rates) == 2 else None,
        "accepted_only": bool(sides) and not sides[1],
        "delta": delta,
        "least_accuracy": round(1 - rounded_up(clopper_pearson(len(wrong), count, delta)), 12),
    }


def _statement(found: dict[str, Any]) -> str:
    balanced = found["balanced_accuracy"]
    text = (
        f"right on {found['words'] - found['errors']:,} of {found['words']:,} other words "
        f"({found['accuracy']:.1%}{'' if balanced is None else f'; balanced {balanced:.1%}'}). "
        f"With {percent(1 - found['delta'])} confidence, its accuracy on new words drawn like "
        f"these is at least {percent(found['least_accuracy'])}."
    )
    if found["accepted_only"]:
        text += " All of them are accepted words, so this does not show that it rejects enough."
    return text
