"""`lstar sample`: random words of a model, or a test suite."""

import re
import sys

from lstar.cli.commands.run import answer_lines
from lstar.cli.models import chosen_model
from lstar.cli.options.questions import Sample
from lstar.cli.printing import print_json
from lstar.cli.status import Status
from lstar.cli.words import plain_word, spell_word
from lstar.core.alphabet import brief
from lstar.errors import InputError, UnsupportedError

_USUAL_COUNT = 10


def sample(options: Sample) -> Status:
    model = chosen_model(options)
    if not options.as_json:
        model = model.avoiding(("\0", "\n", "\r"))  # a line of text cannot hold these
    if options.cover:
        if options.count is not None or options.rejected or options.length:
            raise InputError("--cover does not go with --count, --rejected or --length")
        lines = answer_lines(model, model.covering_words(), options.as_json)
        print("[" + ",\n".join(lines) + "]" if options.as_json else "\n".join(lines))
        return Status.DONE
    count = _USUAL_COUNT if options.count is None else options.count
    try:
        source = model.complement() if options.rejected else model
        words = source.sample(count, _lengths(options.length), options.seed)
    except UnsupportedError as error:
        raise InputError(f"{error}; --cover makes a test suite") from None
    if options.as_json:
        print_json([plain_word(word) for word in words])
    else:
        sys.stdout.write("".join([spell_word(word) + "\n" for word in words]))
    return Status.DONE


def _lengths(text: str | None) -> range | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text)):
        raise InputError(f"--length must be N or N-M, not {brief(text)}")
    return range(int(match[1]), int(match[2] or match[1]) + 1)
