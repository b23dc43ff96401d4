"""Turn a parser into a black box."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from lstar.alphabet import brief
from lstar.errors import InputError
from oracles.workers import is_async

Errors: TypeAlias = type[BaseException] | tuple[type[BaseException], ...]


def parses(function: Callable[[Any], Any], errors: Errors = ValueError) -> Callable[[Any], Any]:
    """A predicate that is true unless `function` raises one of `errors`.

    What the function returns plays no part: `float("0")` is falsy, yet it parsed.
    """
    kinds = tuple(errors) if isinstance(errors, tuple | list) else (errors,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise InputError(f"errors must be exception classes, not {brief(errors)}")
    if not callable(function):
        raise InputError(f"the parser must be a function, not {brief(function)}")
    return (_AsyncParser if is_async(function) else _Parser)(function, kinds)


# Classes instead of closures, so that process pools can send them to their workers.
@dataclass(frozen=True)
class _Parser:
    function: Callable[[Any], Any]
    errors: tuple[type[BaseException], ...]

    def __call__(self, word: Any) -> Any:
        try:
            self.function(word)
        except self.errors:
            return False
        return True


class _AsyncParser(_Parser):
    async def __call__(self, word: Any) -> Any:
        try:
            await self.function(word)
        except self.errors:
            return False
        return True
