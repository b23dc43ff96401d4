"""What a run found, why it stopped, what it guarantees and what it cost."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, ClassVar

from lstar.core.notebook import html_table


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


class Stop(StrEnum):
    """Why a run ended. Only `PASSED` comes with a guarantee."""

    PASSED = "passed"
    MAX_QUERIES = "max_queries"
    MAX_SECONDS = "max_seconds"
    MAX_STATES = "max_states"
    GROWING = "growing"
    NO_ACCEPTED_WORD = "no_accepted_word"
    OUT_OF_EXAMPLES = "out_of_examples"
    INTERRUPTED = "interrupted"
    ERROR = "error"


@dataclass(frozen=True)
class Guarantee:
    """What a teacher has established when it finds no counterexample. This base claims nothing."""

    kind: ClassVar[str] = "teacher"

    def __str__(self) -> str:
        return "the teacher found no counterexample; it does not say how hard it looked."


@dataclass(frozen=True)
class ExactGuarantee(Guarantee):
    kind = "exact"

    def __str__(self) -> str:
        return "the model equals the target on every word."


@dataclass(frozen=True)
class CompleteGuarantee(Guarantee):
    kind = "complete"

    suite: str
    extra_states: int
    states: int

    def __str__(self) -> str:
        return (
            f"the model is equivalent unless the system has more than "
            f"{counted(self.extra_states, 'extra state')} (more than "
            f"{self.states + self.extra_states:,} in all): it passed a complete "
            f"{self.suite.capitalize()} suite."
        )


@dataclass(frozen=True)
class PacGuarantee(Guarantee):
    """With probability 1 − δ, the model errs on at most a share ε of `distribution`."""

    kind = "pac"

    epsilon: float
    delta: float
    distribution: str
    schedule: str
    tests: int
    """How many hypotheses were tested by sampling, the last included."""
    draws: int
    """The draws of the last test."""
    accepted_draws: int | None
    """How many of them the target accepted; None if it is not an acceptor."""
    exact_up_to: int | None = None
    """Every word of at most this length was asked, and the model is right on it."""

    @property
    def vacuous(self) -> bool:
        """Whether rejecting everything would have passed the same test."""
        return self.accepted_draws == 0

    def __str__(self) -> str:
        text = (
            f"with {percent(1 - self.delta)} confidence, the model is wrong on at most "
            f"{percent(self.epsilon)} (ε = {self.epsilon:g}, δ = {self.delta:g}) of this "
            f"distribution: {self.distribution}. It agreed on all {self.draws:,} draws of the "
            "last test"
        )
        if self.vacuous:
            return (
                f"{text}, but none of them was an accepted word: rejecting everything would have "
                "passed the same test. Give examples, or a sampler that reaches accepted words."
            )
        if self.accepted_draws is not None:
            text += f", {self.accepted_draws:,} of them accepted words"
        if self.exact_up_to:
            text += f", and is right on every word of up to {counted(self.exact_up_to, 'symbol')}"
        return f"{text}. This is not a proof: rarer words may differ."


def guarantee_facts(guarantee: Guarantee | None) -> dict[str, Any] | None:
    if guarantee is None:
        return None
    return {"kind": guarantee.kind, **asdict(guarantee), "statement": str(guarantee)}


def percent(share: float) -> str:
    return f"{100 * share:.14g}%"


@dataclass(frozen=True)
class Cost:
    calls: int
    """Queries that reached the target, for learning and testing together; a system's resets."""
    checks: int
    """How many of the calls asked a word again, to check an earlier answer."""
    steps: int | None
    """The inputs that reached a system; None for other targets."""
    rounds: int
    seconds: float

    def __str__(self) -> str:
        checks = f" ({self.checks:,} to check earlier answers)" if self.checks else ""
        spent = f"{counted(self.calls, 'call')} to the black box{checks}"
        if self.steps is not None:
            spent = f"{counted(self.calls, 'reset')}{checks} and {counted(self.steps, 'input')}"
        return f"{spent}, {counted(self.rounds, 'round')}, {self.seconds:.2f} s."


@dataclass(frozen=True)
class Result:
    """What active, passive and XML learning all return.

    A subclass may narrow `automaton`, add fields (with `kw_only=True`), and extend `summary` and
    `to_dict`; the text and the notebook display follow from those. If its model is not a `Model`,
    it also overrides `describe_model` and `model_facts`.
    """

    automaton: Any
    """The model, of any kind. From active learning: the last hypothesis, minimised."""
    stop: Stop
    reason: str
    """`stop` in plain words."""
    guarantee: Guarantee | None = None
    cost: Cost | None = None
    """None if no query was asked, as in passive learning."""
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.stop is Stop.PASSED

    def describe_model(self) -> str:
        return str(self.automaton.describe())

    def model_facts(self) -> dict[str, Any]:
        return dict(self.automaton.facts())

    def summary(self) -> dict[str, str]:
        """The report, as headings with a sentence or two each."""
        sections = {
            "Learned" if self.passed else "So far": self.describe_model(),
            "Stopped": self.reason and f"{self.reason}.",
            "Cost": str(self.cost or ""),
            "Guarantee": str(self.guarantee or "none; the model may be wrong."),
            "Note": " ".join(self.notes),
        }
        return {heading: text for heading, text in sections.items() if text}

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON values. `lstar.save` writes the model itself."""
        return self.model_facts() | {
            "stop": self.stop.value,
            "reason": self.reason,
            "guarantee": guarantee_facts(self.guarantee),
            "cost": self.cost and asdict(self.cost),
            "notes": list(self.notes),
        }

    def _repr_html_(self) -> str:
        picture = getattr(self.automaton, "_repr_svg_", str)()
        return html_table(self.summary().items()) + (picture or "")

    def __str__(self) -> str:
        return "\n".join(f"{heading}: {text}" for heading, text in self.summary().items())
