"""Which sample sizes apply to the options of `lstar pac samples`."""

import math
import re
from collections.abc import Callable
from functools import partial

from lstar import pac
from lstar.cli.options.pac import Samples
from lstar.core.alphabet import brief
from lstar.errors import InputError
from lstar.pac.catalogue import entry_named, learner_named

Bound = Callable[[float, float], int]
_MAX_VARIABLES = 10_000  # for all Boolean functions, whose bound has as many bits


def applicable_bounds(options: Samples) -> dict[str, Bound]:
    bounds: dict[str, Bound] = {}
    variables, k = options.variables, options.k
    if options.length is not None and options.dimension is None:
        raise InputError("--length goes with --dimension")
    if variables is None and (k is not None or options.concept in ("conjunction", "cnf", "dnf")):
        raise InputError("give the number of --variables")
    if options.concept:
        learner = learner_named(options.concept, k)
        features = entry_named(options.concept).features if variables is None else variables
        bounds[f"{learner!r} on {features} features"] = partial(learner.samples, features)
    elif variables is not None:
        bounds["conjunctions"] = partial(pac.conjunction_samples, variables)
        if k is not None:
            bounds[f"{k}-term DNF, if one is found"] = partial(pac.dnf_samples, variables, k)
            bounds[f"{k}-CNF, and DNF through it"] = partial(pac.cnf_samples, variables, k)
        if variables <= _MAX_VARIABLES:
            bounds["all Boolean functions"] = partial(pac.boolean_function_samples, variables)
    if options.size is not None:
        bounds["finite class"] = partial(pac.occam_samples, _logarithm(options.size), log=True)
    if options.log_size is not None:
        bounds["finite class, by logarithm"] = partial(
            pac.occam_samples, options.log_size, log=True
        )
    if options.dimension is not None:
        bounds["VC dimension (Blumer et al.)"] = partial(pac.vc_samples, options.dimension)
        if options.length is not None:
            words = partial(pac.natarajan_samples, options.length, options.dimension)
            bounds["binary words (Natarajan)"] = words
    if (states := options.states) is not None:
        bounds["any consistent DFA"] = partial(pac.dfa_samples, states, options.symbols)
        bounds["L*, all tests, Angluin's schedule"] = partial(pac.lstar_samples, states)
        bounds["L*, all tests, tight schedule"] = partial(
            pac.lstar_samples, states, schedule="tight"
        )
    return bounds or {
        "L*, first test": partial(pac.angluin_samples, 0),
        "threshold on a line": pac.threshold_samples,
        "lexicographic threshold": pac.lexicographic_samples,
        "the same, as a polynomial": partial(pac.lexicographic_samples, polynomial=True),
    }


def _logarithm(size: str) -> float:
    match = re.fullmatch(
        r"0*([1-9][0-9]{0,3999})(?:(?:\*\*|\^)([0-9]{1,300}))?", size.replace(" ", "")
    )
    if not match:
        raise InputError(
            f"--size must be a whole number or a power such as 2**4096, not {brief(size)}"
        )
    return math.log(int(match[1])) * int(match[2] or 1)
