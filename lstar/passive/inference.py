"""From a sample to an automaton: the methods by name, and the choice among them."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import numpy as np

from lstar.alphabet import Symbols, Word, brief
from lstar.automata import Automaton, Dfa
from lstar.automata.analysis import dead_states
from lstar.errors import InputError, TooLargeError
from lstar.passive import positive as from_positive
from lstar.passive.evidence import Evidence, Labels, NoisyLabels, Paths, path_bits
from lstar.passive.merging import Merger, Outgrown, by_evidence, in_shortlex_order
from lstar.passive.sample import Sample
from lstar.passive.tree import SampleTree

MERGING = ("edsm", "rpni", "paths")  # paths wins a tie, since it has weighed more
POSITIVE_ONLY = ("testable", "reversible", "distinguishable")
MOST_TRANSITIONS = 30_000
_WINDOWS = (4, 2, 8, 1, 3, 6, 12)  # greedy merging is chaotic, so hard samples get several tries

Distinguish = Callable[[Symbols], Hashable]


@dataclass(frozen=True)
class Inferred:
    automaton: Automaton
    """Minimal. It agrees with the sample, but for the mislabelled words that were allowed."""
    method: str
    k: int | None = None


def infer(
    positive: Iterable[Symbols],
    negative: Iterable[Symbols] = (),
    *,
    alphabet: Iterable[Hashable] | None = None,
    method: str | None = None,
    k: int | None = None,
    distinguish: Distinguish | None = None,
    mislabelled: int = 0,
) -> Dfa:
    """A DFA that accepts the positive words and rejects the negative ones. See `fit`."""
    for words in (positive, negative):
        if isinstance(words, str | bytes) or not isinstance(words, Iterable):
            raise InputError(f"infer takes lists of words, not {brief(words)}")
    pairs = [*((word, True) for word in positive), *((word, False) for word in negative)]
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
) -> Inferred:
    """Learn a machine of the sample's kind, which may disagree with `mislabelled` of its words.

    By default the merging methods all run, and the model with the fewest transitions wins. If
    every word is accepted, the default is the k-testable language that describes them best.
    """
    if not (isinstance(sample, Sample) and sample.traces):
        raise InputError(f"fit needs a Sample with some words, not {brief(sample)}")
    all_accepted = sample.kind is Dfa and not sample.negative
    if method is None and (all_accepted or k is not None or distinguish):
        method = "distinguishable" if distinguish else "testable"
    _check(sample, method, k, distinguish, mislabelled)
    if method in POSITIVE_ONLY:
        return _from_accepted(sample, method, k, distinguish)
    if all_accepted:
        raise InputError(
            f"without a rejected word, {method} would merge all states; use one of "
            + ", ".join(POSITIVE_ONLY)
        )
    # An allowance far above the truth lets states merge that differ, so try smaller ones too.
    allowances = sorted({mislabelled, mislabelled // 2, mislabelled // 4}, reverse=True)
    methods = [method] if method else MERGING
    found = [_by_merging(sample, methods, allowance) for allowance in allowances]
    if not (models := list(filter(None, found))):
        raise TooLargeError(
            f"no model with at most {MOST_TRANSITIONS:,} transitions was found: the words are "
            "too few for their target, some are mislabelled, or it is not regular"
        )
    return min(models, key=lambda each: _bits(each.automaton, sample) if mislabelled else 0)


def _bits(machine: Automaton, sample: Sample) -> float:
    """To spell the model, and to name the words that it gets wrong."""
    naming = math.log2(len(sample.traces))
    return _transitions(machine) * math.log2(machine.size) + len(sample.errors(machine)) * naming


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


def _by_merging(sample: Sample, methods: Iterable[str], mislabelled: int) -> Inferred | None:
    tree = SampleTree(sample.kind, sample.alphabet, sample.traces)

    def merged(method: str, most: float, window: int | None = None) -> Automaton:
        graph = tree.copy()
        evidence: Evidence = NoisyLabels(graph, mislabelled) if mislabelled else Labels(graph)
        traffic = graph.traffic
        if method == "paths":
            evidence = Paths(graph, evidence)
            traffic = evidence.traffic
        merger = Merger(graph, evidence, method != "edsm", most)
        in_shortlex_order(merger) if method == "rpni" else by_evidence(merger, traffic, window)
        return graph.machine(sample.kind)

    def likeliest_paths(most: float) -> Automaton:
        found = [merged("paths", 2 * most)]
        for window in _WINDOWS if _transitions(found[0]) < 1.5 * most else ():
            with suppress(Outgrown):
                found.append(merged("paths", 1.5 * _transitions(found[0]), window))
        accepted = _accepted(sample)
        return min(found, key=lambda dfa: path_bits(cast(Dfa, dfa), accepted))

    best, fewest = None, MOST_TRANSITIONS
    runs: list[tuple[str, int | None]] = [(method, None) for method in methods]
    for method, window in runs + [("edsm", window) for window in _WINDOWS if len(runs) > 1]:
        is_extra = len(runs) > 1 and (method == "paths" or window)
        if is_extra and (sample.kind is not Dfa or _settled(fewest, sample)):
            break
        with suppress(Outgrown):
            machine = (
                likeliest_paths(fewest) if method == "paths" else merged(method, fewest, window)
            )
            if best is None or _transitions(machine) < fewest + (method == "paths"):
                best, fewest = Inferred(machine, method), _transitions(machine)
    return best


def _settled(transitions: int, sample: Sample) -> bool:
    """Occam's razor: a model far shorter than the labels that it explains is no accident."""
    rarer = min(len(sample.positive), len(sample.negative))
    return 1.5 * transitions * math.log2(transitions + 1) < rarer


def _transitions(machine: Automaton) -> int:
    """Those that do not lead to a state that only rejects, or only gives None."""
    idle = dead_states(machine) or {
        state
        for state, row in enumerate(machine.successors)
        if set(row) == {state} and {machine.values[c] for c in machine.code_rows[state]} == {None}
    }
    return int(np.isin(machine.transitions, list(idle), invert=True).sum())


def _accepted(sample: Sample) -> list[Word]:
    return [word for word, (label,) in sample.traces.items() if label]


def _from_accepted(
    sample: Sample, method: str, k: int | None, distinguish: Distinguish | None
) -> Inferred:
    alphabet, words = sample.alphabet, _accepted(sample)
    if method == "distinguishable":
        dfa = from_positive.distinguishable(alphabet, words, distinguish or frozenset)
    elif method == "reversible":
        k = 1 if k is None else k
        dfa = from_positive.k_reversible(alphabet, words, k)
    elif k is None:
        k, dfa = _best_testable(sample, words)
    else:
        dfa = from_positive.k_testable(alphabet, words, k)
    if wrong := sample.errors(dfa):
        name = method if k is None else f"{k}-{method}"
        raise InputError(
            f"every {name} language with the accepted words has the rejected word "
            f"{brief(wrong[0])} too; use another method" + ("" if k is None else ", or a larger k")
        )
    return Inferred(dfa, method, k)


def _best_testable(sample: Sample, words: list[Word]) -> tuple[int, Dfa]:
    """From 2, the first k that rejects what it must, and then on while the description shrinks."""
    k, longest = 2, max(map(len, sample.traces))
    dfa = from_positive.k_testable(sample.alphabet, words, k)
    while dfa.accepting.all() or sample.errors(dfa):
        # From the longest word on, only the words themselves are accepted.
        k = k + 1 if k < 16 else min(2 * k, longest + 2)
        dfa = from_positive.k_testable(sample.alphabet, words, k)
    bits = path_bits(dfa, words) if words else -math.inf
    with suppress(TooLargeError):
        while True:
            finer = from_positive.k_testable(sample.alphabet, words, k + 1)
            if (fewer := path_bits(finer, words)) >= bits:
                break
            k, dfa, bits = k + 1, finer, fewer
    return k, dfa
