"""What `lstar learn` does: check, learn, write, report."""

from __future__ import annotations

import os
import re
import shlex
import sys
from contextlib import ExitStack, closing, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from lstar.budget import Halt
from lstar.cli.outputs import check_outputs, rescue_model, unwritten, write_model
from lstar.cli.printing import print_fields, print_json, spinner
from lstar.cli.status import Status, complain, status_of
from lstar.cli.streams import reporting
from lstar.cli.teachers import build_teacher, chosen_box, rescue_answers
from lstar.errors import (
    BoxError,
    CacheError,
    FlakyError,
    FormatError,
    Interrupted,
    LstarError,
    TooLargeError,
)
from lstar.formats import IMAGES, MODELS, save
from lstar.formats.files import check_writable
from lstar.learning import Round, rounds
from lstar.pac.schedules import check_accuracy
from lstar.report import Report
from lstar.result import Result, Stop, counted
from lstar.teacher import Oracle
from oracles.box import Box

_STATUS_OF_STOP = {
    Stop.PASSED: Status.DONE,
    Stop.NO_ACCEPTED_WORD: Status.NOTHING_ACCEPTED,
    Stop.INTERRUPTED: Status.INTERRUPTED,
}


def run(options: SimpleNamespace) -> Status:
    check_accuracy(options.epsilon, options.delta)
    options.output = check_outputs(options.output, [options.cache], [*MODELS, *IMAGES, ".html"])
    error = None
    history: list[Round] = []
    # What the black box prints must not mix with the report.
    with redirect_stdout(sys.stderr):
        with ExitStack() as stack:
            teacher = build_teacher(options, stack)
            try:
                result = _learn(teacher, options, history)
            except (LstarError, Interrupted) as failure:
                if failure.result is None or not failure.result.cost.calls:
                    raise
                result, error = failure.result, failure
        return _conclude(teacher, Report(history, result, _title(options)), error, options)


def _conclude(
    teacher: Oracle, report: Report, error: BaseException | None, options: SimpleNamespace
) -> Status:
    written, problems = _write(report, options)
    cache = None
    if error and not isinstance(error, FlakyError):
        cache = None if isinstance(error, CacheError) else options.cache
        with suppress(FormatError):
            cache = cache or rescue_answers(teacher)
    if isinstance(error, LstarError):
        problems.insert(0, error)
    try:
        with reporting():
            _report(report.result, written, cache, options.as_json)
    finally:
        for problem in problems:
            complain(str(problem) + _advice(problem, options))
    if problems:
        return status_of(problems[0])
    return _STATUS_OF_STOP.get(report.result.stop, Status.LIMIT)


def _abandon(
    teacher: Oracle, history: list[Round], options: SimpleNamespace, error: LstarError
) -> None:
    """The main thread is stuck in a call that nothing interrupts: report from here, and exit."""
    status = Status.BAD_INPUT
    try:
        stop = error.stop if isinstance(error, Halt) else Stop.ERROR
        if history:
            model, reason, number = history[-1].hypothesis, str(error), history[-1].number
        else:
            kind: Any = teacher.kind
            width = len(teacher.alphabet)
            blank = kind(teacher.alphabet, [[0] * width], [[None] * width if kind.lag else False])
            model, reason, number = blank, f"{error} before the first hypothesis", 0
        result = Result(model.minimize(), stop, reason, None, teacher.budget.cost(number))
        report = Report(history, result, _title(options))
        status = _conclude(teacher, report, error if stop is Stop.ERROR else None, options)
    except LstarError as problem:
        complain(str(problem))
    finally:
        if os.isatty(2):
            os.write(2, b"\x1b[?25h")  # the spinner has hidden the cursor
        os._exit(status)


def _advice(problem: LstarError, options: SimpleNamespace) -> str:
    if not (options.parser and isinstance(problem, BoxError) and problem.__cause__):
        return ""
    error = type(problem.__cause__)
    name = f"{error.__module__}:{error.__qualname__}".removeprefix("builtins:")
    return f"; if that means reject, add --rejects {name}"


def _learn(teacher: Oracle, options: SimpleNamespace, history: list[Round]) -> Result:
    limits = {name: getattr(options, name) for name in ("max_queries", "max_seconds", "max_states")}
    run = rounds(teacher, options.learner, **limits)
    if options.each_round:
        _prepare_folder(options.each_round)
    if isinstance(teacher, Box):
        teacher.when_stuck = partial(_abandon, teacher, history, options)
    stage = "Starting"
    with closing(run), spinner(lambda: f"{stage}, {counted(teacher.budget.calls, 'call')}"):
        for current in run:
            try:
                stage = f"Round {current.number}: {counted(current.hypothesis.size, 'state')}"
                if not any(map(_is_page, options.output)):
                    history.clear()
                history.append(current)
                if options.each_round:
                    _write_round(current, options)
            except (LstarError, KeyboardInterrupt) as error:
                run.abort(error)
    return run.result


def _is_page(path: Path) -> bool:
    return path.suffix.lower() == ".html"


def _title(options: SimpleNamespace) -> str:
    # A command's arguments may hold secrets, and a page gets passed around.
    program = options.command or options.process or options.system_process
    if options.model:
        return f"Learning {options.model.name}"
    name = Path(shlex.split(program)[0]).name if program else getattr(options, chosen_box(options))
    return f"Learning {name}"


def _prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = [p for p in folder.iterdir() if re.fullmatch(r"round-\d+\.\w+", p.name)]
    except OSError as error:
        raise FormatError(f"cannot write to the folder {folder}: {error.strerror}") from None
    if earlier:  # mixing two runs would mislead, and deleting one is not ours to do
        raise FormatError(f"{folder} already holds rounds; remove them, or name another folder")
    check_writable(folder / "round-001.json")


def _write_round(current: Round, options: SimpleNamespace) -> None:
    for suffix in dict.fromkeys(p.suffix for p in options.output if not _is_page(p)) or (".svg",):
        path = options.each_round / f"round-{current.number:03}{suffix}"
        try:
            save(current.hypothesis, path, show_dead=options.show_dead)
        except TooLargeError:
            save(current.hypothesis, path.with_suffix(".dot"), show_dead=options.show_dead)


def _write(report: Report, options: SimpleNamespace) -> tuple[list[Path], list[LstarError]]:
    """Write every output that can be written."""
    result = report.result
    broken_off = result.stop in (Stop.ERROR, Stop.INTERRUPTED)
    blank = not result.cost.rounds
    if result.stop is Stop.NO_ACCEPTED_WORD or (broken_off and blank):
        return [], []
    paths = [
        # An existing file may hold a finished model.
        p.with_suffix(".partial" + p.suffix) if (broken_off or blank) and p.exists() else p
        for p in options.output
    ]
    models = [path for path in paths if not _is_page(path)]
    written, problems = write_model(result.automaton, models, options.show_dead)
    for path in filter(_is_page, paths):
        try:
            report.save(path)
            written.append(path)
        except Exception as error:
            problems.append(unwritten(path, error))
            if not any(each.suffix.lower() in MODELS for each in written):
                written += rescue_model(result.automaton, problems)
    return written, problems


def _report(result: Result, written: list[Path], cache: Path | None, as_json: bool) -> None:
    files = [str(path) for path in written]
    if as_json:
        print_json(result.to_dict() | {"files": files, "cache": cache and str(cache)})
        return
    lines = result.summary()
    if files:
        lines["Wrote"] = ", ".join(files)
    if cache:
        lines["Resume"] = f"every answer is kept; run again with --cache {cache}"
    print_fields(lines)
