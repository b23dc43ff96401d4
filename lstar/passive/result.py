"""The result of passive learning."""

from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from lstar.core.alphabet import Symbols, brief
from lstar.core.result import Result, Stop, counted
from lstar.core.values import to_plain
from lstar.models.finite import Automaton
from lstar.passive.deadline import seconds_allowed
from lstar.passive.sample import Sample


@dataclass(frozen=True)
class Inferred(Result):
    automaton: Automaton
    """Minimal. It agrees with the sample, but for the mislabelled words that were allowed."""
    stop: Stop = Stop.PASSED
    reason: str = ""
    _: KW_ONLY
    sample: Sample = field(repr=False, compare=False)
    method: str
    k: int | None = None
    seconds: float = field(default=0, compare=False)

    @property
    def out_of_time(self) -> bool:
        """Whether `max_seconds` ended the search, so that this is only the best so far."""
        return self.stop is Stop.MAX_SECONDS

    @cached_property
    def disagrees(self) -> list[Symbols]:
        return self.sample.errors(self.automaton)

    def cut_short(self) -> Self:
        reason = f"at the limit of {seconds_allowed():g} s, with the best so far"
        return replace(self, stop=Stop.MAX_SECONDS, reason=reason)

    def summary(self) -> dict[str, str]:
        method = self.method if self.k is None else f"{self.k}-{self.method}"
        words = counted(len(self.sample.distinct), "distinct word")
        wrong = self.disagrees and f" but {len(self.disagrees):,}: {brief(self.disagrees)[1:-1]}"
        sections = {
            "Learned": self.describe_model(),
            "Method": f"{method}, {self.seconds:.2f} s.",
            "Agrees": f"with all {words} that it learned from{wrong or ''}.",
        } | super().summary()
        sections.pop("So far", None)
        return sections | {"Guarantee": "none for other words."}

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "stop": self.stop.value if self.out_of_time else None,  # there was no test to pass
            "method": self.method,
            "k": self.k,
            "seconds": self.seconds,
            "words": len(self.sample.distinct),
            "disagrees": to_plain(tuple(self.disagrees)),
            "out_of_time": self.out_of_time,
        }
