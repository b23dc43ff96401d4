"""EX, the oracle that draws a labelled example."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from lstar.core.alphabet import brief
from lstar.errors import InputError

Labelled: TypeAlias = tuple[Any, Any]
Source: TypeAlias = Iterable[Labelled] | Callable[[Generator], Labelled]
"""Independent draws from one distribution: as pairs, or as a function that draws one pair."""


def seeded(seed: int | None) -> Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"the seed must be a whole number from 0, not {brief(seed)}") from None


def draws_from(source: Source, rng: Generator) -> Iterator[Labelled]:
    if callable(source):
        return map(_checked, map(source, repeat(rng)))
    if not isinstance(source, Iterable):
        raise InputError(f"the source must be an iterable or a function, not {brief(source)}")
    return map(_checked, source.items() if isinstance(source, Mapping) else source)


def _checked(pair: object) -> Labelled:
    if isinstance(pair, str) or not (isinstance(pair, Collection) and len(pair) == 2):
        raise InputError(f"the source must give (example, label) pairs, not {brief(pair)}")
    example, label = pair
    return example, label
