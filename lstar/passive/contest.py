"""One early merge can spoil a greedy run, so several runs compete, and the smallest model wins."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cached_property
from typing import cast

import numpy as np

from lstar.core.alphabet import Word
from lstar.models.finite import Automaton, Dfa
from lstar.models.finite.analysis import dead_states
from lstar.passive.evidence import Evidence, Labels, NoisyLabels, Paths, Perturbed, path_bits
from lstar.passive.graph import MergeGraph
from lstar.passive.homing import pieces
from lstar.passive.merging import Merger, Outgrown, by_evidence, in_shortlex_order
from lstar.passive.result import Inferred
from lstar.passive.sample import Sample

MERGING = ("edsm", "rpni", "paths")
MAX_TRANSITIONS = 30_000  # a step tries every red node, so time grows quadratically
_WINDOWS = (4, 2, 8, 1, 3, 6, 12)  # blue nodes that `paths` compares; no one number suits all
_PATHS_WIN = 0.7  # of the size by labels; a model this small shows that restarts are in vain
_RESTARTS = 64  # for small samples, which never use up the work below
_RESTART_WORK = 15_000_000  # pairs of nodes, not seconds, so that every machine finds the same
_MIN_RESTARTS = 3  # however much work they take
_NOISY_SLOWDOWN = 10  # noisy labels are slower to weigh, and get a contest for each allowance
_OCCAM_MARGIN = 1.5  # labels of the rarer class for each bit of a model that ends the contest
_PATHS_FIRST_SLACK, _PATHS_SLACK = 2, 1.5  # times the size to beat; larger runs are given up


class Contest:
    def __init__(self, sample: Sample, mislabelled: int) -> None:
        self._sample, self._mislabelled = sample, mislabelled
        self.best: Inferred | None = None
        """None while every model has been too large."""
        self._fewest = MAX_TRANSITIONS
        self._work = 0

    @cached_property
    def _unmerged(self) -> MergeGraph:
        return MergeGraph(self._sample.kind, self._sample.alphabet, self._sample.traces)

    def run(self, method: str | None) -> None:
        """Run one merging method or, given None, all of them."""
        if method in (None, "edsm") and not self._mislabelled:
            self._enter_pieces()
        for each in [method] if method else ["edsm", "rpni"]:
            self._enter(each)
        if method or not self._is_open():
            return
        by_labels = self._fewest
        self._enter("paths")
        if self._fewest > _PATHS_WIN * by_labels:
            enough = self._work + _RESTART_WORK / (_NOISY_SLOWDOWN if self._mislabelled else 1)
            for seed in range(_RESTARTS):
                if not self._is_open() or (seed >= _MIN_RESTARTS and self._work >= enough):
                    break
                self._enter("edsm", seed)

    def _is_open(self) -> bool:
        """Occam's razor: a model far shorter than the labels that it explains is no accident."""
        if self._sample.kind is not Dfa:
            return False
        rarer = min(len(self._accepted), len(self._sample.traces) - len(self._accepted))
        return _OCCAM_MARGIN * self._fewest * math.log2(self._fewest + 1) >= rarer

    @cached_property
    def _accepted(self) -> list[Word]:
        return accepted_words(self._sample)

    def _enter(self, method: str, seed: int | None = None) -> None:
        with suppress(Outgrown):
            if method == "paths":
                machine = self._likeliest_paths()
            else:
                machine = self._merged(method, self._fewest, seed=seed)
            self._judge(machine, method)

    def _enter_pieces(self) -> None:
        """EDSM on cut traces. The whole ones stay in the tree, so the model is still consistent."""
        sample = self._sample
        if not (cut := pieces(sample.traces)):
            return
        with suppress(Outgrown):
            graph = MergeGraph(sample.kind, sample.alphabet, sample.traces, cut)
            by_evidence(Merger(graph, Labels(graph), False, self._fewest), graph.traffic)
            self._judge(graph.machine(sample.kind), "edsm")

    def _judge(self, machine: Automaton, method: str) -> None:
        size = live_transitions(machine)
        # `paths` wins a tie, since it has weighed more.
        if self.best is None or size < self._fewest + (method == "paths"):
            self.best, self._fewest = Inferred(machine, sample=self._sample, method=method), size

    def _likeliest_paths(self) -> Automaton:
        found = [self._merged("paths", _PATHS_FIRST_SLACK * self._fewest)]
        size = live_transitions(found[0])
        for window in _WINDOWS if size < _PATHS_SLACK * self._fewest else ():
            with suppress(Outgrown):
                found.append(self._merged("paths", _PATHS_SLACK * size, window))
        return min(found, key=lambda dfa: path_bits(cast(Dfa, dfa), self._accepted))

    def _merged(
        self, method: str, most: float, window: int | None = None, seed: int | None = None
    ) -> Automaton:
        graph, allowed = self._unmerged.copy(), self._mislabelled
        evidence: Evidence = NoisyLabels(graph, allowed) if allowed else Labels(graph)
        traffic = graph.traffic
        if method == "paths":
            evidence = Paths(graph, evidence)
            traffic = evidence.traffic
        if seed is not None:
            evidence = Perturbed(evidence, seed)
        merger = Merger(graph, evidence, method != "edsm", most)
        try:
            in_shortlex_order(merger) if method == "rpni" else by_evidence(merger, traffic, window)
        finally:
            self._work += merger.work + len(graph.moves)
        return graph.machine(self._sample.kind)


def live_transitions(machine: Automaton) -> int:
    """Count the transitions that do not lead to a state that only rejects, or only gives None."""
    idle = dead_states(machine) or {
        state
        for state, row in enumerate(machine.successors)
        if set(row) == {state} and {machine.values[c] for c in machine.code_rows[state]} == {None}
    }
    return int(np.isin(machine.transitions, list(idle), invert=True).sum())


def accepted_words(sample: Sample) -> list[Word]:
    return [word for word, (label,) in sample.traces.items() if label]
