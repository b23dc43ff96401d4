"""What all concept learners share: scikit-learn's manner, and learning from EX."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from importlib import import_module
from itertools import islice
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lstar.errors import InputError, NoFitError, TooLargeError
from lstar.pac.schedules import check_accuracy
from lstar.pac.sources import Source, draws_from, seeded

Flags: TypeAlias = NDArray[np.bool_]
Table: TypeAlias = NDArray[Any]

MAX_DRAWN_CELLS = 200_000_000
_EXAMPLE_OVERHEAD = 20  # cells, for the Python objects around each drawn example


class Concept(Protocol):
    """A hypothesis."""

    def contains(self, points: Table) -> Flags: ...

    def describe(self, names: Sequence[str]) -> str: ...


@dataclass
class ConceptLearner(ABC):
    """After `fit` or `learn`, `hypothesis_` is the concept, and `str` gives it in words."""

    @abstractmethod
    def samples(self, features: int, epsilon: float, delta: float) -> int:
        """How many examples suffice for this learner."""

    @abstractmethod
    def _propose(self, positive: Table, negative: Table) -> Concept | None:
        """A member that is consistent if any is."""

    def _points(self, examples: ArrayLike) -> Table:
        return as_table(examples, float)

    def fit(self, X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> Self:
        """Labels are Booleans, 1 and 0, or 1 and −1. Raises `NoFitError` if no member fits."""
        vars(self).pop("hypothesis_", None)
        points, labels = self._points(X), np.asarray(y)
        classes = _classes_of(labels, len(points))
        wanted = labels == 1
        concept = self._propose(points[wanted], points[~wanted])
        wrong = None if concept is None else np.flatnonzero(concept.contains(points) != wanted)
        if concept is None or (wrong is not None and wrong.size):
            raise NoFitError(
                f"no member of {self!r} agrees with all {len(points):,} examples",
                None if wrong is None else int(wrong[0]),
            )
        self.hypothesis_, self.classes_, self.examples_ = concept, classes, len(points)
        self.n_features_in_ = points.shape[1]
        given = getattr(X, "columns", ()) if names is None else names
        self.names_ = [*map(str, given)] or default_names(points.shape[1])
        return self

    def learn(self, source: Source, epsilon: float, delta: float, seed: int | None = 0) -> Self:
        """Draw as many examples as the guarantee needs, and fit them."""
        check_accuracy(epsilon, delta)
        draws = draws_from(source, seeded(seed))
        pairs = list(islice(draws, 1))
        features = self._points([example for example, _ in pairs]).shape[1] if pairs else 1
        needed = self.samples(features, epsilon, delta)
        if needed * (features + _EXAMPLE_OVERHEAD) > MAX_DRAWN_CELLS:
            raise TooLargeError(f"this needs {needed:,} examples, which would not fit in memory")
        pairs += islice(draws, needed - len(pairs))
        if len(pairs) < needed:
            raise InputError(f"the source ran out after {len(pairs):,} of {needed:,} examples")
        return self.fit([example for example, _ in pairs], [label for _, label in pairs])

    def predict(self, X: ArrayLike) -> Table:
        if not hasattr(self, "hypothesis_"):
            raise InputError("the learner has no hypothesis: fit it first")
        points = self._points(X)
        if points.shape[1] != self.n_features_in_:
            raise InputError(f"examples need {self.n_features_in_} features, not {points.shape[1]}")
        return self.classes_[self.hypothesis_.contains(points).astype(np.intp)]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of right predictions."""
        return float(np.mean((self.predict(X) == 1) == (np.asarray(y) == 1)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        if unknown := parameters.keys() - self.get_params():
            raise InputError(f"{type(self).__name__} has no parameter {min(unknown)}")
        vars(self).update(parameters)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = import_module("sklearn.utils")  # only scikit-learn itself asks
        return tags.Tags("classifier", tags.TargetTags(True), None, tags.ClassifierTags())

    def __str__(self) -> str:
        fitted = hasattr(self, "hypothesis_")
        return self.hypothesis_.describe(self.names_) if fitted else repr(self)


def as_table(examples: ArrayLike, dtype: type | None) -> Table:
    """One example a row. A flat list is one feature."""
    try:
        table: Table = np.asarray(examples, dtype)
    except (TypeError, ValueError) as error:
        raise InputError(f"examples must be rows of numbers of one length: {error}") from None
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"examples must be rows of numbers, and their shape is {table.shape}")
    if table.dtype.kind == "f" and not np.isfinite(table).all():
        raise InputError("examples must be finite numbers")
    return table


def default_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{index + 1}" for index in range(count)]


def _classes_of(labels: Table, count: int) -> Table:
    if labels.shape != (count,):
        raise InputError(f"{count:,} examples need as many labels, not shape {labels.shape}")
    for negative in (0, -1):
        if labels.dtype.kind in "biufO" and ((labels == 1) | (labels == negative)).all():
            return np.array([negative, 1], labels.dtype)
    raise InputError("labels must be true and false, 1 and 0, or 1 and -1")
