"""Scores for state merging. Each is computed from the pairs of nodes that a merge joins."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import tee
from math import lgamma
from random import Random
from typing import Protocol, TypeAlias

from lstar.core.alphabet import Word
from lstar.core.observations import UNKNOWN
from lstar.models.finite import Dfa
from lstar.passive.deadline import paced
from lstar.passive.graph import MergeGraph

Pairs: TypeAlias = Iterable[tuple[int, int]]
"""Each is a node that stays, and a node that is folded into it."""

END = -1
"""Stands for the end of a word among the symbols that leave a node."""
_MIN_LABELS_PER_ERROR = 4  # caps the assumed noise rate, so that an outvoted label costs bits
_NOISE_SIGMAS, _NOISE_SLACK = 3, 2  # deviations, plus labels, by which noise may exceed its mean
_MIN_SCALE = 0.25  # the least factor on a perturbed score, so that clear winners still win


class Evidence(Protocol):
    def weigh(self, pairs: Pairs, commit: bool) -> float | None:
        """Bits in favour of the merge, or None if it is ruled out. `commit` records it as made."""


class Labels:
    """EDSM's evidence (Lang, Pearlmutter and Price 1998): a bit for each pair of equal labels."""

    def __init__(self, graph: MergeGraph) -> None:
        self._labels = graph.labels

    def weigh(self, pairs: Pairs, commit: bool) -> float | None:
        labels, matches = self._labels, 0
        gained: dict[int, int] = {}
        for kept, folded in pairs:
            if (label := labels[folded]) == UNKNOWN:
                continue
            own = labels[kept]
            if own == UNKNOWN:
                if kept not in gained:
                    gained[kept] = label
                    continue
                own = gained[kept]
            if own != label:
                return None
            matches += 1
        if commit:
            for node, label in gained.items():
                labels[node] = label
        return matches


class NoisyLabels:
    """As `Labels`, but a node takes the label of its majority, and `allowed` may be outvoted.

    A merge may outvote about as many labels as noise at that rate would explain. Each costs the
    bits that it takes to name it among all labels.
    """

    def __init__(self, graph: MergeGraph, allowed: int) -> None:
        self._labels, self._allowed = graph.labels, allowed
        self._votes = [
            {} if label == UNKNOWN else {label: graph.witnesses[node]}
            for node, label in paced(enumerate(graph.labels))
        ]
        self._rate = allowed / max(_MIN_LABELS_PER_ERROR * allowed, sum(graph.witnesses))

    def weigh(self, pairs: Pairs, commit: bool) -> float | None:
        votes, compared, outvoted = self._votes, 0, 0
        joined: dict[int, dict[int, int]] = {}
        for kept, folded in pairs:
            if not (incoming := votes[folded]):
                continue
            own = joined.get(kept) or votes[kept]
            if not own:
                joined[kept] = incoming
                continue
            joined[kept] = both = own.copy()
            for label, count in incoming.items():
                both[label] = both.get(label, 0) + count
            compared += 1
            if lost := max(own.values()) + max(incoming.values()) - max(both.values()):
                outvoted += lost
                expected = 2 * self._rate * compared  # either side may be the wrong one
                plausible = expected + _NOISE_SIGMAS * math.sqrt(expected) + _NOISE_SLACK
                if outvoted > min(self._allowed, plausible):
                    return None
        bits = compared + outvoted * math.log2(self._rate)
        if commit:
            self._allowed -= outvoted
            for node, tally in joined.items():
                votes[node] = tally
                self._labels[node] = max(sorted(tally), key=tally.__getitem__)
        return None if bits < 0 else bits


class Perturbed:
    """Another score times a random factor, so that restarts decide close cases differently."""

    def __init__(self, evidence: Evidence, seed: int) -> None:
        self._evidence, self._uniform = evidence, Random(seed).uniform

    def weigh(self, pairs: Pairs, commit: bool) -> float | None:
        bits = self._evidence.weigh(pairs, commit)
        return bits and bits * self._uniform(_MIN_SCALE, 1)


class Paths:
    """Evidence from the paths of accepted words; the labels only rule merges out.

    Each state picks its next symbol, or the end, from its own distribution, with a Dirichlet prior.
    The score is the Bayes factor of one distribution for a joined pair, against two.
    """

    def __init__(self, graph: MergeGraph, labels: Evidence) -> None:
        self._labels = labels
        self._prior = 1 / (len(graph.alphabet) + 1)
        self._exits: list[dict[int, int]] = [{} for _ in paced(graph.moves)]
        self.traffic = [0] * len(graph.moves)
        """How many accepted words pass each node."""
        for node in paced(reversed(range(len(graph.moves)))):  # children come after their parents
            if graph.useful[node]:
                exits = {
                    a: self.traffic[c] for a, c in graph.moves[node].items() if graph.useful[c]
                }
                self._exits[node] = exits | ({END: 1} if graph.labels[node] == 1 else {})
                self.traffic[node] = sum(self._exits[node].values())

    def weigh(self, pairs: Pairs, commit: bool) -> float | None:
        pairs, seen = tee(pairs)
        if self._labels.weigh(pairs, commit) is None:
            return None
        prior, empty, nats = self._prior, lgamma(self._prior), 0.0
        joined: dict[int, dict[int, int]] = {}
        totals: dict[int, int] = {}
        for kept, folded in seen:
            if not (more := self.traffic[folded]):
                continue
            if kept not in joined:
                joined[kept], totals[kept] = self._exits[kept].copy(), self.traffic[kept]
            exits, total = joined[kept], totals[kept]
            totals[kept] += more
            nats += lgamma(1 + total) + lgamma(1 + more) - lgamma(1 + total + more)
            for symbol, count in self._exits[folded].items():
                if own := exits.get(symbol, 0):
                    nats += lgamma(prior + own + count) + empty
                    nats -= lgamma(prior + own) + lgamma(prior + count)
                exits[symbol] = own + count
        if commit:
            for node, exits in joined.items():
                self._exits[node], self.traffic[node] = exits, totals[node]
        return nats / math.log(2)


def path_bits(dfa: Dfa, words: Iterable[Word]) -> float:
    """The description length of the transitions used and of the words, under the `Paths` prior."""
    exits: dict[int, Counter[int]] = defaultdict(Counter)
    for word in paced(words):
        for state, symbol in zip(dfa.path(word), (*word, END), strict=True):
            exits[state][symbol] += 1
    prior, nats = 1 / (len(dfa.alphabet) + 1), 0.0
    for counts in exits.values():
        nats += lgamma(1 + counts.total()) + math.log(len(exits)) * (len(counts) - (END in counts))
        nats -= sum(lgamma(prior + count) - lgamma(prior) for count in counts.values())
    return nats / math.log(2)
