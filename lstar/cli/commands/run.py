"""`lstar run`: a model's answer for each word."""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lstar.alphabet import Symbols
from lstar.automata import Automaton, Dfa, Mealy, Moore
from lstar.cli.models import load_model
from lstar.cli.options.questions import Run
from lstar.cli.status import Status
from lstar.cli.words import parse_word, plain_word, spell_word
from lstar.render.labels import output_label
from lstar.values import to_plain

_LINES_AT_ONCE = 20_000  # enough for array operations to pay, and little memory
_VERDICTS = ("rejected", "accepted")


def run(options: Run) -> Status:
    machine = load_model(options.model, options)
    separator = "["
    for words in _word_batches(options, machine):
        lines = answer_lines(machine, words, options.as_json)
        sys.stdout.write(
            separator + ",\n".join(lines) if options.as_json else "\n".join(lines) + "\n"
        )
        sys.stdout.flush()
        separator = ",\n"
    if options.as_json:
        print("[]" if separator == "[" else "]")
    return Status.DONE


def _word_batches(options: Run, machine: Automaton) -> Iterator[list[Symbols]]:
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


def answer_lines(machine: Automaton, words: list[Symbols], as_json: bool) -> list[str]:
    """For each word, the answer, a tab and the word; or a JSON object."""
    answers: list[Any]
    if isinstance(machine, Dfa | Moore):
        answers = machine.classify(words).tolist()
    else:
        answers = [machine.trace(machine.alphabet.encode(word)) for word in words]
    if as_json:
        key = {Dfa: "accepted", Moore: "output", Mealy: "outputs"}[type(machine)]
        pairs = zip(words, answers, strict=True)
        return [
            json.dumps({"word": plain_word(word), key: to_plain(answer)}) for word, answer in pairs
        ]
    texts = {answer: _answer_text(machine, answer) for answer in set(answers)}
    return [f"{texts[a]}\t{spell_word(word)}" for word, a in zip(words, answers, strict=True)]


def _answer_text(machine: Automaton, answer: Any) -> str:
    if isinstance(machine, Mealy):
        return ", ".join(map(output_label, answer))
    return _VERDICTS[answer] if isinstance(machine, Dfa) else output_label(answer)
