"""`lstar run`: a model's answer for each word."""

import json
import sys
from collections.abc import Iterator
from itertools import islice

from lstar.cli.models import load_model
from lstar.cli.options.questions import Run
from lstar.cli.status import Status
from lstar.cli.words import parse_word, plain_word, spell_word
from lstar.core.alphabet import Symbols
from lstar.core.values import to_plain
from lstar.models.protocol import Model

_LINES_AT_ONCE = 20_000  # enough for array operations to pay, and little memory


def run(options: Run) -> Status:
    model = load_model(options.model, options)
    separator = "["
    for words in _word_batches(options, model):
        lines = answer_lines(model, words, options.as_json)
        sys.stdout.write(
            separator + ",\n".join(lines) if options.as_json else "\n".join(lines) + "\n"
        )
        sys.stdout.flush()
        separator = ",\n"
    if options.as_json:
        print("[]" if separator == "[" else "]")
    return Status.DONE


def _word_batches(options: Run, model: Model) -> Iterator[list[Symbols]]:
    alphabet = model.alphabet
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


def answer_lines(model: Model, words: list[Symbols], as_json: bool) -> list[str]:
    """For each word, the answer, a tab and the word; or a JSON object."""
    answers = model.answers(words)
    pairs = zip(words, answers, strict=True)
    if as_json:
        key = model.answer_key
        return [json.dumps({"word": plain_word(w), key: to_plain(answer)}) for w, answer in pairs]
    texts = {answer: model.answer_text(answer) for answer in set(answers)}
    return [f"{texts[answer]}\t{spell_word(word)}" for word, answer in pairs]
