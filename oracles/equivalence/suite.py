"""The W and Wp methods as an equivalence oracle, for functions and systems alike."""

from __future__ import annotations

from typing import Literal

from lstar.core.alphabet import brief
from lstar.core.result import CompleteGuarantee
from lstar.errors import InputError
from oracles.conformance.suites import complete_suite
from oracles.equivalence.chain import Query, Verdict


class CompleteSuite:
    """Finds a counterexample, unless the target has over `extra_states` more than the model."""

    def __init__(self, extra_states: int | None, suite: Literal["w", "wp"] = "wp") -> None:
        if suite not in ("w", "wp"):
            raise InputError(f"suite must be 'w' or 'wp', not {brief(suite)}")
        if extra_states is None:
            raise InputError("a complete suite needs extra_states=")
        if not (isinstance(extra_states, int) and extra_states >= 0):
            raise InputError(f"extra_states must be a whole number, not {brief(extra_states)}")
        self._extra_states, self._suite = extra_states, suite

    def __call__(self, query: Query) -> Verdict:
        model, extra = query.minimal, self._extra_states
        word = query.cache.first_failure(model, complete_suite(model, extra, self._suite == "wp"))
        return CompleteGuarantee(self._suite, extra, model.size) if word is None else word
