"""`lstar schema`: infer an XML schema from documents, or learn it from a validator."""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TypeVar

from lstar import schema as schemas
from lstar.cli.options.declaring import flag_of, present
from lstar.cli.options.learners import Schema as SchemaOptions
from lstar.cli.options.targets import ACCEPTORS
from lstar.cli.outputs import check_outputs
from lstar.cli.printing import print_fields, print_json, spinner
from lstar.cli.status import Status, complain
from lstar.core.budget import Halt
from lstar.core.result import PacGuarantee, percent
from lstar.errors import BoxError, FlakyError, FormatError, InputError, LstarError
from lstar.schema import Comparison, ElementType, Schema
from lstar.schema.declarations import read_dtd
from lstar.schema.saving import EXTENSIONS, Written, make_folder

_T = TypeVar("_T")


def schema(options: SchemaOptions) -> Status:
    inputs = [*options.documents, options.compare, options.cache]
    outputs = check_outputs(options.output, inputs, EXTENSIONS)
    options.refuse_idle_options()
    if options.compare:
        read_dtd(options.compare)  # a bad file should fail before the work
    if options.draw:
        make_folder(options.draw)
    try:
        with spinner(lambda: "Inferring the schema"):
            if options.given(*ACCEPTORS):
                found = _from_validator(options)
            else:
                method = options.method or "sore"
                found = schemas.infer(options.documents, method=method, k=options.k)
    except Halt as halt:
        complain(options.explain(halt))
        return Status.LIMIT
    _deliver(found, outputs, options)
    return Status.DONE if found.passed else Status.LIMIT


def _deliver(schema: Schema, outputs: list[Path], options: SchemaOptions) -> None:
    """Do all that can be done. No failure may cost the schema, or the other outputs."""
    problems: list[str] = []

    def attempt(work: Callable[..., _T], *arguments: Any, **keywords: Any) -> _T | None:
        try:
            return work(schema, *arguments, **keywords)
        except LstarError as error:
            problems.append(str(error))
            return None

    saved = {path: attempt(schemas.save, path) for path in outputs}
    spares = [_spare(schema, path.name) for path in outputs if not saved[path]]
    drawn = attempt(schemas.draw, options.draw) if options.draw else None
    written = [each for each in (*saved.values(), *spares, drawn) if each]
    compared = options.compare and attempt(
        schemas.compare, options.compare, shared_names=options.shared_names
    )
    is_kept = any(saved.values()) or any(spares)
    try:
        if options.as_json:
            _print_json(schema, written, compared, options)
        else:
            _print_text(schema, written, compared, options, is_kept)
        sys.stdout.flush()
    except LstarError as error:
        problems.append(str(error))
        spares += [] if is_kept else [_spare(schema, "schema.rng")]
    if problems:
        kept = ", ".join(str(each.files[0]) for each in spares if each)
        raise FormatError("; ".join(problems + [f"the schema is in {kept}"] * bool(kept)))


def _spare(schema: Schema, name: str) -> Written | None:
    """In a new temporary folder, and as RELAX NG if its own format is the trouble."""
    with suppress(OSError):
        folder = Path(tempfile.mkdtemp(prefix="lstar-"))
        for path in (folder / name, folder / "schema.rng"):
            with suppress(LstarError):
                return schemas.save(schema, path)
        folder.rmdir()
    return None


def _from_validator(options: SchemaOptions) -> Schema:
    import oracles
    from lstar.cli.teachers import black_box, calling, rescue_answers
    from oracles.xml.validator import Validator

    [box, *others] = options.given(*ACCEPTORS, "method", "k")
    if others:
        raise InputError(f"{flag_of(others[0])} does not go with {flag_of(box)}")
    settings = present(epsilon=options.epsilon, delta=options.delta, effort=options.effort)
    settings |= present(max_queries=options.max_queries, max_seconds=options.max_seconds)
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        oracle = Validator(black_box(options, suffix=".xml"), **calling(options, stack))
        try:
            return oracles.learn_schema(options.documents, oracle, seed=options.seed, **settings)
        except (BoxError, KeyboardInterrupt) as error:
            is_flaky = isinstance(error, FlakyError)
            if is_flaky or not (kept := options.cache or rescue_answers(oracle)):
                raise
            advice = f"every answer is kept; run again with --cache {kept}"
            if isinstance(error, BoxError):
                raise BoxError(f"{error}; {advice}") from error
            complain(f"interrupted; {advice}")
            raise


def _basis(kind: ElementType) -> str:
    if not isinstance(tested := kind.guarantee, PacGuarantee):
        return f"not tested: from {kind.basis}"
    claim = f"error at most {percent(tested.epsilon)}, {tested.draws:,} draws"
    return f"{claim}, before it was widened" if kind.widened else claim


def _widenings(written: list[Written], options: SchemaOptions) -> list[str]:
    return list(dict.fromkeys(options.explain(note) for each in written for note in each.notes))


def _print_text(
    schema: Schema, written: list[Written], compared: Any, options: SchemaOptions, is_kept: bool
) -> None:
    for label, kind in schema.types.items() if schema.cost or not is_kept else ():
        print(f"{label}: {kind}" + (f"  [{_basis(kind)}]" if schema.cost else ""))
    fields = {key: text for key, text in schema.summary().items() if key != "Note"}
    files = [str(path) for each in written for path in each.files if path.suffix != ".svg"]
    if any(path.suffix == ".svg" for each in written for path in each.files):
        files.append(f"pictures in {options.draw}")
    print_fields(fields | ({"Wrote": ", ".join(files)} if files else {}))
    for note in map(options.explain, schema.notes):
        print_fields({"Note": note})
    for note in _widenings(written, options):
        print_fields({"Widened": f"{note}."})
    if compared:
        print_comparison(compared, ", by their children alone")


def _print_json(
    schema: Schema, written: list[Written], compared: Any, options: SchemaOptions
) -> None:
    print_json(
        schema.to_dict()
        | {
            "notes": [*map(options.explain, schema.notes)],
            "widened": _widenings(written, options),
            "comparison": compared and comparison_facts(compared),
            "files": [str(path) for each in written for path in each.files],
        }
    )


def comparison_facts(compared: dict[str, Comparison]) -> dict[str, dict[str, Any]]:
    return {
        name: {key: value for key, value in each._asdict().items() if key != "others" or value}
        for name, each in compared.items()
    }


def print_comparison(compared: dict[str, Comparison], scope: str = "") -> None:
    for name, (verdict, *witnesses, others) in compared.items():
        shown = [
            f"; {side} ({', '.join(children)})"
            for side, children in zip(("also accepts", "lacks"), witnesses, strict=True)
            if children is not None
        ]
        shown += [f"; {text}" for text in others]
        print(f"{name}: {verdict}{''.join(shown)}")
    counts = Counter(each.verdict for each in compared.values()).most_common()
    summary = ", ".join(f"{count:,} {verdict}" for verdict, count in counts)
    print_fields({"Compared": f"{summary}{scope}."})
