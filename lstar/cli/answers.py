"""What `show`, `run`, `diff`, `sample` and `convert` do."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import Any

from lstar.alphabet import Symbols, brief
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.cli.models import chosen_model, compared_models, load_model
from lstar.cli.printing import print_fields, print_json
from lstar.cli.status import Status
from lstar.cli.words import parse_word, spell_word
from lstar.errors import InputError, TooLargeError
from lstar.formats import IMAGES, check_destination, save
from lstar.formats.files import write_atomically
from lstar.regex import to_regex
from lstar.render.differences import difference_view
from lstar.render.labels import SetLabels, output_label
from lstar.render.layout import draw
from lstar.result import counted, described, facts
from lstar.values import to_plain

_SHORTEST = 5
_LINES_AT_ONCE = 20_000
_VERDICTS = ("rejected", "accepted")


def _plain(word: Symbols) -> Any:
    return to_plain(word if isinstance(word, str) else tuple(word))


def _listed(words: Sequence[Symbols]) -> str:
    return ", ".join(map(brief, words)) or "none"


def show(options: SimpleNamespace) -> Status:
    machine = chosen_model(options)
    minimal = machine.minimize()
    report = facts(machine) | {"minimal_states": minimal.size, "alphabet": _plain(machine.alphabet)}
    size = "minimal" if minimal.size == machine.size else f"{minimal.size:,} when minimised"
    fields = {
        "Model": f"a {machine.name} with {counted(machine.size, 'state')} ({size}).",
        "Alphabet": SetLabels(machine.alphabet).whole(),
    }
    if machine.outline:
        fields["Model"] = f"{described(machine)} Written out, it has {machine.size:,} states."
    if isinstance(minimal, Dfa):
        accepted, rejected = (list(islice(d.words(), _SHORTEST)) for d in (minimal, ~minimal))
        try:
            pattern = to_regex(minimal)
            shown = re.sub(r"^ | $", "[ ]", pattern) or "()"  # a blank at an end would not show
        except (InputError, TooLargeError) as error:
            pattern, shown = None, f"none: {error}."
        finite = minimal.is_finite()
        report |= {
            "finite": finite,
            "shortest_accepted": [*map(_plain, accepted)],
            "shortest_rejected": [*map(_plain, rejected)],
            "regex": pattern,
        }
        fields |= {
            "Accepts": _listed(accepted) + ("" if finite else ", and infinitely many more"),
            "Rejects": _listed(rejected),
            "Regex": shown,
        }
    else:
        outputs = [machine.values[code] for code in sorted(set(minimal.codes.ravel().tolist()))]
        report["outputs"] = _plain(outputs)
        fields["Outputs"] = ", ".join(map(output_label, outputs))
    print_json(report) if options.as_json else print_fields(fields, unwrapped=["Regex"])
    return Status.DONE


def run(options: SimpleNamespace) -> Status:
    machine = load_model(options.model, options)
    separator = "["
    for words in _word_batches(options, machine):
        lines = _answer_lines(machine, words, options.as_json)
        sys.stdout.write(
            separator + ",\n".join(lines) if options.as_json else "\n".join(lines) + "\n"
        )
        sys.stdout.flush()
        separator = ",\n"
    if options.as_json:
        print("[]" if separator == "[" else "]")
    return Status.DONE


def _word_batches(options: SimpleNamespace, machine: Automaton) -> Iterator[list[Symbols]]:
    alphabet = machine.alphabet
    if options.words:
        yield [parse_word(text, alphabet, "the word") for text in options.words]
        return
    with open(0, encoding="utf-8-sig", errors="surrogateescape", closefd=False) as stdin:
        done, size = 0, 1 if stdin.isatty() else _LINES_AT_ONCE
        while lines := [line.removesuffix("\n") for line in islice(stdin, size)]:
            if alphabet.is_text and set("".join(lines)) <= set(alphabet):
                yield list(lines)
            else:
                numbered = enumerate(lines, done + 1)
                yield [parse_word(text, alphabet, f"line {n}: the word") for n, text in numbered]
            done += len(lines)


def _answer_lines(machine: Automaton, words: list[Symbols], as_json: bool) -> list[str]:
    """For each word, the answer, a tab and the word; or a JSON object."""
    answers: list[Any]
    if isinstance(machine, Dfa | Moore):
        answers = machine.classify(words).tolist()
    else:
        answers = [machine.trace(machine.alphabet.encode(word)) for word in words]
    if as_json:
        key = {Dfa: "accepted", Moore: "output", Mealy: "outputs"}[type(machine)]
        pairs = zip(words, answers, strict=True)
        return [json.dumps({"word": _plain(word), key: to_plain(answer)}) for word, answer in pairs]
    texts = {answer: _answer_text(machine, answer) for answer in set(answers)}
    return [f"{texts[a]}\t{spell_word(word)}" for word, a in zip(words, answers, strict=True)]


def _answer_text(machine: Automaton, answer: Any) -> str:
    if isinstance(machine, Mealy):
        return ", ".join(map(output_label, answer))
    return _VERDICTS[answer] if isinstance(machine, Dfa) else output_label(answer)


def diff(options: SimpleNamespace) -> Status:
    if any(path.suffix.lower() == ".dtd" for path in options.models or ()):
        from lstar.cli.schema_run import diff_dtds

        return diff_dtds(options)
    if options.shared_names:
        raise InputError("--shared-names goes with two DTDs")
    for path in options.output or ():
        check_destination(path, IMAGES)
    (first_name, first), (second_name, second) = compared_models(options)
    found = first.differences(second, options.count)
    unshared = sorted(set(first.alphabet) ^ set(second.alphabet), key=repr)
    fields = {"A": first_name, "B": second_name}
    if not found:
        fields["Result"] = f"they are equivalent over {SetLabels(first.alphabet).whole()}"
    elif isinstance(first, Dfa):
        fields["Only A"] = _listed([each.word for each in found if each.first])
        fields["Only B"] = _listed([each.word for each in found if each.second])
    else:
        for number, (word, one, other) in enumerate(found, 1):
            fields[f"Word {number}"] = f"{word!r} gives {one!r} in A, and {other!r} in B"
    if unshared:
        fields["Note"] = f"only one alphabet has {brief(unshared)}; the other model rejects them."
    if options.as_json:
        listed = [{"word": _plain(w), "a": to_plain(a), "b": to_plain(b)} for w, a, b in found]
        names = {"a": first_name, "b": second_name, "unshared_symbols": _plain(unshared)}
        print_json(names | {"equivalent": not found, "differences": listed})
    else:
        print_fields(fields)
    for path in options.output or ():
        write_atomically(path, draw(path.suffix[1:].lower(), difference_view(first, second)))
    return Status.NO if found else Status.DONE


def sample(options: SimpleNamespace) -> Status:
    machine = chosen_model(options)
    if not options.as_json:
        machine = _one_word_a_line(machine)
    if options.cover:
        if options.count is not None or options.rejected or options.length:
            raise InputError("--cover does not go with --count, --rejected or --length")
        lines = _answer_lines(machine, machine.covering_words(), options.as_json)
        print("[" + ",\n".join(lines) + "]" if options.as_json else "\n".join(lines))
        return Status.DONE
    if not isinstance(machine, Dfa):
        raise InputError(
            f"a {machine.name} neither accepts nor rejects; --cover makes a test suite"
        )
    dfa = ~machine if options.rejected else machine
    count = 10 if options.count is None else options.count
    words = dfa.sample(count, _lengths(options.length), options.seed)
    if options.as_json:
        print_json([_plain(word) for word in words])
    else:
        sys.stdout.write("".join([spell_word(word) + "\n" for word in words]))
    return Status.DONE


def _one_word_a_line(machine: Automaton) -> Automaton:
    """Without the symbols that a line of text cannot hold, if words are left then."""
    printable = [i for i, symbol in enumerate(machine.alphabet) if symbol not in ("\0", "\n", "\r")]
    if len(printable) in (0, len(machine.alphabet)):
        return machine
    smaller = machine.over(printable)
    return machine if isinstance(smaller, Dfa) and smaller.is_empty() else smaller


def _lengths(text: str | None) -> range | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text)):
        raise InputError(f"--length must be N or N-M, not {brief(text)}")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def convert(options: SimpleNamespace) -> Status:
    for path in options.output:
        check_destination(path)
    machine = chosen_model(options)
    machine = machine.minimize() if options.minimize else machine
    for path in options.output:
        around = options.around if path.suffix.lower() in IMAGES else None
        save(machine, path, show_dead=options.show_dead, around=around, plain=options.plain)
    files = [str(path) for path in options.output]
    if options.as_json:
        print_json(facts(machine) | {"files": files})
    else:
        size = f"a {machine.name} with {counted(machine.core.size, 'state')}."
        model = described(machine) if machine.outline else size
        print_fields({"Model": model, "Wrote": ", ".join(files)})
    return Status.DONE
