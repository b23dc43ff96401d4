"""The name under which the command imports the cache of a function."""

from typing import Any

from oracles.membership.words import WordCache
from oracles.targets.function import FunctionTarget


def FunctionOracle(*arguments: Any) -> WordCache:
    return WordCache(FunctionTarget(*arguments))
