"""`lstar learn`: check, learn, write, report."""

import os
import re
import shlex
import sys
from contextlib import ExitStack, closing, redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lstar.cli.options.declaring import present
from lstar.cli.options.learners import Learn
from lstar.cli.outputs import check_outputs, rescue_model, unwritten, write_model
from lstar.cli.printing import print_fields, print_json, spinner
from lstar.cli.status import Status, complain, status_of
from lstar.cli.streams import reporting
from lstar.cli.teachers import build_teacher, rescue_answers
from lstar.core.budget import Halt
from lstar.core.result import Result, Stop, counted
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
from lstar.learning import Round, Run, rounds
from lstar.pac.schedules import check_accuracy
from lstar.report import Report
from lstar.teacher import Oracle
from oracles.teachers.composed import ComposedTeacher

_STATUS_OF_STOP = {
    Stop.PASSED: Status.DONE,
    Stop.NO_ACCEPTED_WORD: Status.NOTHING_ACCEPTED,
    Stop.INTERRUPTED: Status.INTERRUPTED,
}


def learn(options: Learn) -> Status:
    check_accuracy(options.epsilon, options.delta)
    outputs = check_outputs(options.output, [options.cache], [*MODELS, *IMAGES, ".html"])
    options = replace(options, output=outputs)
    error = None
    history: list[Round] = []
    # What the black box prints must not mix with the report.
    with redirect_stdout(sys.stderr):
        with ExitStack() as stack:
            teacher = build_teacher(options, stack)
            try:
                result = _learn(teacher, options, history)
            except (LstarError, Interrupted) as failure:
                if not (failure.result and failure.result.cost and failure.result.cost.calls):
                    raise
                result, error = failure.result, failure
        return _conclude(teacher, history, result, error, options)


def _conclude(
    teacher: Oracle,
    history: list[Round],
    result: Result,
    error: BaseException | None,
    options: Learn,
) -> Status:
    notes = tuple(map(options.explain, result.notes))
    result = replace(result, reason=options.explain(result.reason, error), notes=notes)
    written, problems = _write(Report(history, result, _title(options)), options)
    cache = None
    if error and not isinstance(error, FlakyError):
        cache = None if isinstance(error, CacheError) else options.cache
        with suppress(FormatError):
            cache = cache or rescue_answers(teacher)
    if isinstance(error, LstarError):
        problems.insert(0, error)
    try:
        with reporting():
            _report(result, written, cache, options.as_json)
    finally:
        for problem in problems:
            complain(options.explain(problem) + _advice(problem, options))
    if problems:
        return status_of(problems[0])
    return _STATUS_OF_STOP.get(result.stop, Status.LIMIT)


def _abandon(
    teacher: Oracle, run: Run, history: list[Round], options: Learn, error: LstarError
) -> None:
    """The main thread is stuck in a call that nothing interrupts: report from here, and exit."""
    status = Status.BAD_INPUT
    try:
        stop = error.stop if isinstance(error, Halt) else Stop.ERROR
        result = run.finish(stop, str(error))
        status = _conclude(teacher, history, result, error if stop is Stop.ERROR else None, options)
    except LstarError as problem:
        complain(options.explain(problem))
    finally:
        if os.isatty(2):
            os.write(2, b"\x1b[?25h")  # the spinner has hidden the cursor
        os._exit(status)


def _advice(problem: LstarError, options: Learn) -> str:
    if not (options.parser and isinstance(problem, BoxError) and problem.__cause__):
        return ""
    error = type(problem.__cause__)
    name = f"{error.__module__}:{error.__qualname__}".removeprefix("builtins:")
    return f"; if that means reject, add --rejects {name}"


def _learn(teacher: Oracle, options: Learn, history: list[Round]) -> Result:
    limits = present(max_queries=options.max_queries, max_seconds=options.max_seconds)
    run = rounds(teacher, options.learner, max_states=options.max_states, **limits)
    if options.each_round:
        _prepare_folder(options.each_round)
    if isinstance(teacher, ComposedTeacher):
        teacher.when_stuck = partial(_abandon, teacher, run, history, options)
    stage = "Starting"
    with closing(run), spinner(lambda: f"{stage}, {counted(teacher.budget.calls, 'call')}"):
        for current in run:
            try:
                stage = f"Round {current.number}: {counted(current.hypothesis.size, 'state')}"
                if not any(map(_is_page, options.output or ())):
                    history.clear()
                history.append(current)
                if options.each_round:
                    _write_round(current, options.each_round, options)
            except (LstarError, KeyboardInterrupt) as error:
                run.abort(error)
    return run.result


def _is_page(path: Path) -> bool:
    return path.suffix.lower() == ".html"


def _title(options: Learn) -> str:
    # A command's arguments may hold secrets, and a page gets passed around.
    program = options.command or options.process or options.system_process
    if options.model:
        return f"Learning {options.model.name}"
    name = Path(shlex.split(program)[0]).name if program else options.box()[1]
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


def _write_round(current: Round, folder: Path, options: Learn) -> None:
    suffixes = dict.fromkeys(path.suffix for path in options.output or () if not _is_page(path))
    for suffix in suffixes or [".svg"]:
        path = folder / f"round-{current.number:03}{suffix}"
        try:
            save(current.hypothesis, path, show_dead=options.show_dead)
        except TooLargeError:
            save(current.hypothesis, path.with_suffix(".dot"), show_dead=options.show_dead)


def _write(report: Report, options: Learn) -> tuple[list[Path], list[LstarError]]:
    """Write every output that can be written."""
    result = report.result
    broken_off = result.stop in (Stop.ERROR, Stop.INTERRUPTED)
    blank = not (result.cost and result.cost.rounds)
    if result.stop is Stop.NO_ACCEPTED_WORD or (broken_off and blank):
        return [], []
    paths = [
        # An existing file may hold a finished model.
        p.with_suffix(".partial" + p.suffix) if (broken_off or blank) and p.exists() else p
        for p in options.output or ()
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
