"""Active learners. Each sees the target only through a `MembershipOracle`."""

from lstar.errors import InputError
from lstar.learners.lsharp import LSharp
from lstar.learners.lstar import Angluin, LStar
from lstar.learners.protocol import Learner, LearnerFactory
from lstar.learners.ttt import Ttt

LEARNERS: dict[str, LearnerFactory] = {
    "angluin": Angluin,
    "lstar": LStar,
    "ttt": Ttt,
    "lsharp": LSharp,
}

__all__ = ["LEARNERS", "Learner", "LearnerFactory", "learner_factory"]


def learner_factory(learner: str | LearnerFactory) -> LearnerFactory:
    if callable(learner):
        return learner
    if not isinstance(learner, str) or learner not in LEARNERS:
        raise InputError(f"unknown learner {learner!r}; choose from {', '.join(LEARNERS)}")
    return LEARNERS[learner]
