"""Passive learning: the methods by name, and the choice among them."""

import math
import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import cast

from lstar.core.alphabet import Symbols, Word, brief
from lstar.errors import InputError, TooLargeError
from lstar.models.finite import Automaton, Dfa
from lstar.passive import positive as from_positive
from lstar.passive.contest import (
    MAX_TRANSITIONS,
    MERGING,
    Contest,
    accepted_words,
    live_transitions,
)
from lstar.passive.deadline import OutOfTimeError, time_limit
from lstar.passive.evidence import path_bits
from lstar.passive.graph import check_size
from lstar.passive.result import Inferred
from lstar.passive.sample import Sample

POSITIVE_ONLY = ("testable", "reversible", "distinguishable")
_MAX_STEPPED_K = 16  # from here k doubles, since each k costs a pass over all words

Distinguish = Callable[[Symbols], Hashable]


def infer(
    positive: Iterable[Symbols],
    negative: Iterable[Symbols] = (),
    *,
    alphabet: Iterable[Hashable] | None = None,
    method: str | None = None,
    k: int | None = None,
    distinguish: Distinguish | None = None,
    mislabelled: int = 0,
    max_seconds: float | None = None,
) -> Dfa:
    """A DFA that accepts the positive words and rejects the negative ones. See `fit`."""
    for words in (positive, negative):
        if isinstance(words, str | bytes) or not isinstance(words, Iterable):
            raise InputError(f"infer takes lists of words, not {brief(words)}")
    pairs = chain(((word, True) for word in positive), ((word, False) for word in negative))
    with time_limit(max_seconds):
        sample = Sample(pairs, Dfa, alphabet)
        found = fit(sample, method=method, k=k, distinguish=distinguish, mislabelled=mislabelled)
    return cast(Dfa, found.automaton)


def fit(
    sample: Sample,
    *,
    method: str | None = None,
    k: int | None = None,
    distinguish: Distinguish | None = None,
    mislabelled: int = 0,
    max_seconds: float | None = None,
) -> Inferred:
    """Learn a machine of the sample's kind, which may disagree with `mislabelled` of its words.

    By default the merging methods all run, and the model with the fewest transitions wins. If
    every word is accepted, the default is the k-testable language that describes them best.
    After `max_seconds` the best model so far is returned; if there is none, a `TooLargeError`.
    """
    if not (isinstance(sample, Sample) and sample.distinct):
        raise InputError(f"fit needs a Sample with some words, not {brief(sample)}")
    all_accepted = sample.kind is Dfa and not sample.negative
    if method is None and (all_accepted or k is not None or distinguish):
        method = "distinguishable" if distinguish else "testable"
    _check(sample, method, k, distinguish, mislabelled)
    if all_accepted and method not in POSITIVE_ONLY:
        raise InputError(
            f"without a rejected word, {method} would merge all states; use one of "
            + ", ".join(POSITIVE_ONLY)
        )
    started = time.monotonic()
    with time_limit(max_seconds):
        check_room(sample, method)
        if method in POSITIVE_ONLY:
            found = _from_accepted(sample, method, k, distinguish)
        else:
            found = _by_merging(sample, method, mislabelled)
    return replace(found, notes=sample.notes, seconds=time.monotonic() - started)


def check_room(sample: Sample, method: str | None) -> None:
    """Refuse words that are too many for the method's prefix tree, if it has one."""
    if method != "testable" and (method or sample.kind is not Dfa or sample.negative):
        words = (
            sample.positive if method in POSITIVE_ONLY and sample.kind is Dfa else sample.distinct
        )
        check_size(sample.kind, sample.alphabet, words)


def _by_merging(sample: Sample, method: str | None, mislabelled: int) -> Inferred:
    best, fewest_bits = None, math.inf
    # An allowance far above the truth lets states merge that differ, so try smaller ones too.
    for allowance in sorted({mislabelled, mislabelled // 2, mislabelled // 4}, reverse=True):
        contest = Contest(sample, allowance)
        try:
            contest.run(method)
            if not contest.best:
                continue
            if (bits := _bits(contest.best.automaton, sample) if mislabelled else 0) < fewest_bits:
                best, fewest_bits = contest.best, bits
        except OutOfTimeError:
            if so_far := best or contest.best:
                return so_far.cut_short()
            raise
    if not best:
        raise TooLargeError(
            f"no model with at most {MAX_TRANSITIONS:,} transitions was found: the words are "
            "too few for their target, some are mislabelled, or it is not regular"
        )
    return best


def _bits(machine: Automaton, sample: Sample) -> float:
    """The description length of the model and of the words that it gets wrong."""
    model = live_transitions(machine) * math.log2(machine.size)
    return model + len(sample.errors(machine)) * math.log2(len(sample.traces))


def _check(
    sample: Sample, method: str | None, k: int | None, distinguish: object, mislabelled: int
) -> None:
    if method not in (None, *MERGING, *POSITIVE_ONLY):
        raise InputError(
            f"the method must be one of {', '.join(MERGING + POSITIVE_ONLY)}, not {brief(method)}"
        )
    if sample.kind is not Dfa and method in ("paths", *POSITIVE_ONLY):
        raise InputError(f"{method} learns a DFA; for a {sample.kind.name} use edsm or rpni")
    if k is not None and method not in ("testable", "reversible"):
        raise InputError("k goes with the methods testable and reversible")
    if k is not None and not (isinstance(k, int) and k >= (method == "testable")):
        raise InputError(f"k must be a whole number from {int(method == 'testable')}, not {k!r}")
    if distinguish is not None and not (method == "distinguishable" and callable(distinguish)):
        raise InputError("distinguish is a function of a word, for the method distinguishable")
    if not (isinstance(mislabelled, int) and mislabelled >= 0):
        raise InputError(f"mislabelled must be a whole number from 0, not {brief(mislabelled)}")
    if mislabelled and method in POSITIVE_ONLY:
        raise InputError("mislabelled words can be found only among accepted and rejected ones")


def _from_accepted(
    sample: Sample, method: str, k: int | None, distinguish: Distinguish | None
) -> Inferred:
    alphabet, words = sample.alphabet, accepted_words(sample)
    if method == "distinguishable":
        dfa = from_positive.distinguishable(alphabet, words, distinguish or frozenset)
    elif method == "reversible":
        k = 1 if k is None else k
        dfa = from_positive.k_reversible(alphabet, words, k)
    elif k is None:
        return _best_testable(sample, words)
    else:
        dfa = from_positive.k_testable(alphabet, words, k)
    if wrong := sample.errors(dfa):
        name = method if k is None else f"{k}-{method}"
        raise InputError(
            f"every {name} language with the accepted words has the rejected word "
            f"{brief(wrong[0])} too; use another method" + ("" if k is None else ", or a larger k")
        )
    return Inferred(dfa, sample=sample, method=method, k=k)


def _best_testable(sample: Sample, words: list[Word]) -> Inferred:
    """From 2, the first k that rejects what it must, and then on while the description shrinks."""
    k, longest = 2, max(map(len, sample.traces))
    dfa = from_positive.k_testable(sample.alphabet, words, k)
    while dfa.accepting.all() or sample.errors(dfa):
        # From the longest word on, only the words themselves are accepted.
        k = k + 1 if k < _MAX_STEPPED_K else min(2 * k, longest + 2)
        dfa = from_positive.k_testable(sample.alphabet, words, k)
    with suppress(TooLargeError):
        try:
            bits = path_bits(dfa, words) if words else -math.inf
            while True:
                finer = from_positive.k_testable(sample.alphabet, words, k + 1)
                if (fewer := path_bits(finer, words)) >= bits:
                    break
                k, dfa, bits = k + 1, finer, fewer
        except OutOfTimeError:
            return Inferred(dfa, sample=sample, method="testable", k=k).cut_short()
    return Inferred(dfa, sample=sample, method="testable", k=k)
