"""`lstar show`: a summary of a model."""

import re

from lstar.cli.models import chosen_model
from lstar.cli.options.questions import Show
from lstar.cli.printing import print_fields, print_json
from lstar.cli.status import Status
from lstar.errors import InputError, TooLargeError
from lstar.models.finite import Dfa
from lstar.regex import to_regex


def show(options: Show) -> Status:
    model = chosen_model(options)
    fields, report = model.details()
    if isinstance(model, Dfa):  # patterns are built on DFAs, so a DFA cannot add its own
        try:
            report["regex"] = pattern = to_regex(model)
            fields["Regex"] = re.sub(r"^ | $", "[ ]", pattern) or "()"  # an end blank must show
        except (InputError, TooLargeError) as error:
            report["regex"], fields["Regex"] = None, f"none: {options.explain(error)}."
    print_json(report) if options.as_json else print_fields(fields, unwrapped=["Regex"])
    return Status.DONE
