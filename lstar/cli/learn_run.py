"""What `lstar learn` does: check, learn, write, report."""

from __future__ import annotations

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from lstar.automata import Automaton
from lstar.cli.printing import print_fields, print_json
from lstar.cli.status import Status, complain, status_of
from lstar.cli.teachers import build_teacher, chosen_box
from lstar.errors import CacheError, FlakyError, FormatError, Interrupted, LstarError, TooLargeError
from lstar.formats import IMAGES, MODELS, check_destination, save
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
    options.output = list(dict.fromkeys(options.output or ()))
    for path in options.output:
        check_destination(path, [*MODELS, *IMAGES, ".html"])
        if options.cache and path.resolve() == options.cache.resolve():
            raise FormatError(f"{path} cannot be both an output and the cache")
    error = None
    history: list[Round] = []
    # What the black box prints must not mix with the report.
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        teacher = build_teacher(options, stack)
        try:
            result = _learn(teacher, options, history)
        except (LstarError, Interrupted) as failure:
            if failure.result is None or not failure.result.cost.calls:
                raise
            result, error = failure.result, failure

    written, problems = _write(Report(history, result, _title(options)), options)
    cache = None
    if error and not isinstance(error, FlakyError | CacheError):
        cache = options.cache or _rescue_answers(teacher)
    _report(result, written, cache, options.as_json)
    if isinstance(error, LstarError):
        problems.insert(0, error)
    for problem in problems:
        complain(str(problem))
    return status_of(problems[0]) if problems else _STATUS_OF_STOP.get(result.stop, Status.LIMIT)


def _learn(teacher: Oracle, options: SimpleNamespace, history: list[Round]) -> Result:
    limits = {name: getattr(options, name) for name in ("max_queries", "max_seconds", "max_states")}
    run = rounds(teacher, options.learner, **limits)
    if options.each_round:
        _prepare_folder(options.each_round)
    with closing(run), _progress(teacher) as show:
        for current in run:
            try:
                show(current)
                if any(map(_is_page, options.output)):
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


@contextmanager
def _progress(teacher: Oracle) -> Iterator[Callable[[Round], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner

    stage = "Starting"
    spinner = Spinner("dots")

    def render() -> Spinner:
        spinner.update(text=f"{stage}, {counted(teacher.budget.calls, 'call')}")
        return spinner

    def show(current: Round) -> None:
        nonlocal stage
        stage = f"Round {current.number}: {counted(current.hypothesis.size, 'state')}"

    with Live(get_renderable=render, console=Console(stderr=True), transient=True):
        yield show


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
    written: list[Path] = []
    problems: list[LstarError] = []
    for path in options.output:
        if (broken_off or blank) and path.exists():  # it may hold a finished model
            path = path.with_suffix(".partial" + path.suffix)
        try:
            if _is_page(path):
                report.save(path)
            else:
                save(result.automaton, path, show_dead=options.show_dead)
            written.append(path)
        except LstarError as error:
            problems.append(error)
    if problems and not any(path.suffix.lower() == ".json" for path in written):
        written += _rescue_model(result.automaton)
    return written, problems


def _rescue_model(automaton: Automaton) -> list[Path]:
    """The queries are paid for, so a failed picture must not lose the model."""
    path = _spare_file(".json")
    try:
        save(automaton, path)
    except LstarError:
        path.unlink()
        return []
    return [path]


def _rescue_answers(teacher: Oracle) -> Path | None:
    if not (isinstance(teacher, Box) and teacher.remembered()):
        return None
    path = _spare_file(".sqlite")
    try:
        teacher.save_answers(path)
    except CacheError:
        path.unlink()
        return None
    return path


def _spare_file(suffix: str) -> Path:
    descriptor, name = tempfile.mkstemp(suffix, prefix="lstar-")
    os.close(descriptor)
    return Path(name)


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
