"""`lstar sample`: random words of a model, or a test suite."""

import re
import sys

from lstar.alphabet import brief
from lstar.automata import Automaton, Dfa
from lstar.cli.commands.run import answer_lines
from lstar.cli.models import chosen_model
from lstar.cli.options.questions import Sample
from lstar.cli.printing import print_json
from lstar.cli.status import Status
from lstar.cli.words import plain_word, spell_word
from lstar.errors import InputError

_USUAL_COUNT = 10


def sample(options: Sample) -> Status:
    machine = chosen_model(options)
    if not options.as_json:
        machine = _one_word_a_line(machine)
    if options.cover:
        if options.count is not None or options.rejected or options.length:
            raise InputError("--cover does not go with --count, --rejected or --length")
        lines = answer_lines(machine, machine.covering_words(), options.as_json)
        print("[" + ",\n".join(lines) + "]" if options.as_json else "\n".join(lines))
        return Status.DONE
    if not isinstance(machine, Dfa):
        raise InputError(
            f"a {machine.name} neither accepts nor rejects; --cover makes a test suite"
        )
    dfa = ~machine if options.rejected else machine
    count = _USUAL_COUNT if options.count is None else options.count
    words = dfa.sample(count, _lengths(options.length), options.seed)
    if options.as_json:
        print_json([plain_word(word) for word in words])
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
