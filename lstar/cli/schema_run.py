"""What `lstar schema` does, and `lstar diff` on two DTDs."""

from __future__ import annotations

import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

from lstar import schema as schemas
from lstar.budget import Halt
from lstar.cli.options import CALLING, flag_of, given_options
from lstar.cli.outputs import check_outputs
from lstar.cli.printing import print_fields, print_json, spinner
from lstar.cli.status import Status, complain
from lstar.errors import BoxError, FlakyError, FormatError, InputError, LstarError
from lstar.result import PacGuarantee, Stop, counted, guarantee_facts, percent
from lstar.schema import Comparison, ElementType, Schema
from lstar.schema.declarations import read_dtd
from lstar.schema.saving import EXTENSIONS, Written, make_folder

_T = TypeVar("_T")
_VALIDATORS = ("predicate", "parser", "command")
_LEARNING = ("effort", "max_queries", "max_seconds")
_GOES_WITH = {
    **dict.fromkeys([*_LEARNING, *CALLING, "dask"], _VALIDATORS),
    "rejects": ("parser",),
    "reject_status": ("command",),
    "shared_names": ("compare",),
}


def run(options: SimpleNamespace) -> Status:
    inputs = [*options.documents, options.compare, options.cache]
    outputs = check_outputs(options.output, inputs, EXTENSIONS)
    for name in given_options(options, *_GOES_WITH):
        if not given_options(options, *_GOES_WITH[name]):
            raise InputError(
                f"{flag_of(name)} goes with {' or '.join(map(flag_of, _GOES_WITH[name]))}"
            )
    if options.compare:
        read_dtd(options.compare)  # a bad file should fail before the work
    if options.draw:
        make_folder(options.draw)
    try:
        with spinner(lambda: "Inferring the schema"):
            if given_options(options, *_VALIDATORS):
                schema = _from_validator(options)
            else:
                method = options.method or "sore"
                schema = schemas.infer(options.documents, method=method, k=options.k)
    except Halt as halt:
        complain(str(halt))
        return Status.LIMIT
    _deliver(schema, outputs, options)
    return Status.DONE if schema.stop in (None, Stop.PASSED) else Status.LIMIT


def _deliver(schema: Schema, outputs: list[Path], options: SimpleNamespace) -> None:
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
    drawn = options.draw and attempt(schemas.draw, options.draw)
    written = [each for each in (*saved.values(), *spares, drawn) if each]
    compared = options.compare and attempt(
        schemas.compare, options.compare, shared_names=options.shared_names
    )
    is_kept = any(saved.values()) or any(spares)
    try:
        if options.as_json:
            _print_json(schema, written, compared)
        else:
            _print_text(schema, written, compared, options, is_kept)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except (OSError, LstarError) as error:
        if isinstance(error, OSError):
            problems.append(f"cannot write to standard output: {error.strerror}")
            with suppress(OSError):
                sys.stdout.close()  # or Python would try again at its exit
        else:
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


def _from_validator(options: SimpleNamespace) -> Schema:
    import oracles
    from lstar.cli.teachers import command_box, dask_client, function_box, rescue_answers
    from oracles.schemas.validator import Validator

    [box, *others] = given_options(options, *_VALIDATORS, "method", "k")
    if others:
        raise InputError(f"{flag_of(others[0])} does not go with {flag_of(box)}")
    settings = given_options(options, *_LEARNING, "epsilon", "delta", "seed")
    asking = given_options(options, *CALLING)
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        if box == "command":
            validator: Any = command_box(options.command, options.reject_status, suffix=".xml")
        else:
            validator = function_box(box, getattr(options, box), options.rejects)
        if options.dask:
            asking["workers"] = stack.enter_context(dask_client(options.dask))
        oracle = Validator(validator, **asking)
        try:
            return oracles.learn_schema(options.documents, oracle, **settings)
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


def _print_text(
    schema: Schema, written: list[Written], compared: Any, options: SimpleNamespace, is_kept: bool
) -> None:
    for label, kind in schema.types.items() if schema.cost or not is_kept else ():
        print(f"{label}: {kind}" + (f"  [{_basis(kind)}]" if schema.cost else ""))
    documents = counted(schema.documents, "document")
    fields = {"Learned": f"{counted(len(schema.types), 'element type')} from {documents}."}
    fields["Guarantee"] = "it accepts these documents; others may differ."
    if schema.cost:
        tested = sum(kind.guarantee is not None for kind in schema.types.values())
        fields["Cost"] = f"{counted(schema.cost.calls, 'call')}, {schema.cost.seconds:.2f} s."
        fields["Guarantee"] = (
            f"it accepts these documents. {counted(tested, 'content model')} passed a PAC test: "
            f"each, with {percent(1 - options.delta)} confidence, is wrong on at most "
            f"{percent(options.epsilon)} of the sequences in and near it, over the names seen, at "
            "the place where it was learned."
        )
    files = [str(path) for each in written for path in each.files if path.suffix != ".svg"]
    if any(path.suffix == ".svg" for each in written for path in each.files):
        files.append(f"pictures in {options.draw}")
    print_fields(fields | ({"Wrote": ", ".join(files)} if files else {}))
    for note in schema.notes:
        print_fields({"Note": note})
    for note in dict.fromkeys(note for each in written for note in each.notes):
        print_fields({"Widened": f"{note}."})
    if compared:
        _print_comparison(compared, ", by their children alone")


def _print_json(schema: Schema, written: list[Written], compared: Any) -> None:
    types = {
        label: {
            "name": kind.name,
            "content": str(kind),
            "attributes": {name: each._asdict() for name, each in kind.attributes.items()},
            "basis": kind.basis,
            "guarantee": guarantee_facts(kind.guarantee),
        }
        for label, kind in schema.types.items()
    }
    print_json(
        {
            "documents": schema.documents,
            "types": types,
            "stop": schema.stop,
            "cost": schema.cost and asdict(schema.cost),
            "notes": schema.notes,
            "widened": list(dict.fromkeys(note for each in written for note in each.notes)),
            "comparison": compared and _comparison_facts(compared),
            "files": [str(path) for each in written for path in each.files],
        }
    )


def _comparison_facts(compared: dict[str, Comparison]) -> dict[str, dict[str, Any]]:
    return {
        name: {key: value for key, value in each._asdict().items() if key != "others" or value}
        for name, each in compared.items()
    }


def _print_comparison(compared: dict[str, Comparison], scope: str = "") -> None:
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


def diff_dtds(options: SimpleNamespace) -> Status:
    paths: list[Path] = options.models
    if [path.suffix.lower() for path in paths] != [".dtd"] * 2 or options.regex or options.output:
        raise InputError("a DTD is compared with one other DTD, without --regex or --output")
    compared = schemas.compare(paths[0], paths[1], shared_names=options.shared_names)
    equal = all(each.verdict == "equal" for each in compared.values())
    if options.as_json:
        elements = _comparison_facts(compared)
        print_json(
            {"a": str(paths[0]), "b": str(paths[1]), "equivalent": equal, "elements": elements}
        )
    else:
        _print_comparison(compared)
    return Status.DONE if equal else Status.NO
