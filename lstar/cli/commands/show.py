"""`lstar show`: a summary of a model."""

import re
from itertools import islice

from lstar.automata import Dfa
from lstar.cli.models import chosen_model
from lstar.cli.options.questions import Show
from lstar.cli.printing import print_fields, print_json
from lstar.cli.status import Status
from lstar.cli.words import listed, plain_word
from lstar.errors import InputError, TooLargeError
from lstar.regex import to_regex
from lstar.render.labels import SetLabels, output_label
from lstar.result import counted, described, facts

_SHORTEST = 5  # words of each verdict: they fit on a line


def show(options: Show) -> Status:
    machine = chosen_model(options)
    minimal = machine.minimize()
    report = facts(machine) | {
        "minimal_states": minimal.size,
        "alphabet": plain_word(machine.alphabet),
    }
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
            pattern, shown = None, f"none: {options.explain(error)}."
        finite = minimal.is_finite()
        report |= {
            "finite": finite,
            "shortest_accepted": [*map(plain_word, accepted)],
            "shortest_rejected": [*map(plain_word, rejected)],
            "regex": pattern,
        }
        fields |= {
            "Accepts": listed(accepted) + ("" if finite else ", and infinitely many more"),
            "Rejects": listed(rejected),
            "Regex": shown,
        }
    else:
        outputs = [machine.values[code] for code in sorted(set(minimal.codes.ravel().tolist()))]
        report["outputs"] = plain_word(outputs)
        fields["Outputs"] = ", ".join(map(output_label, outputs))
    print_json(report) if options.as_json else print_fields(fields, unwrapped=["Regex"])
    return Status.DONE
