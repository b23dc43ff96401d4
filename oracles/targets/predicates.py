"""Turn a parser into a black box."""

from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from types import AsyncGeneratorType
from typing import Any, TypeAlias

from lstar.core.alphabet import brief
from lstar.errors import InputError
from oracles.hints.messages import rejection
from oracles.targets.answers import refuse_awaitable
from oracles.targets.workers import is_async

Errors: TypeAlias = type[BaseException] | tuple[type[BaseException], ...]

_MAX_ITEMS = 100_000  # a parser may well return an endless iterator, such as a schedule


def parses(function: Callable[[Any], Any], errors: Errors = ValueError) -> Callable[[Any], Any]:
    """A predicate that is true unless `function` raises one of `errors`.

    What the function returns plays no part: `float("0")` is falsy, yet it parsed.
    """
    kinds = tuple(errors) if isinstance(errors, tuple | list) else (errors,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise InputError(f"errors must be exception classes, not {brief(errors)}")
    if not callable(function):
        raise InputError(f"the parser must be a function, not {brief(function)}")
    awaits = is_async(function) or inspect.isasyncgenfunction(function)
    return (_AsyncParser if awaits else Parser)(function, kinds)


# Classes instead of closures, so that process pools can send them to their workers.
@dataclass(frozen=True)
class Parser:
    function: Callable[[Any], Any]
    errors: tuple[type[BaseException], ...]

    def __call__(self, word: Any) -> Any:
        return self.explain(word) is True

    def explain(self, word: Any) -> Any:
        try:
            # A generator or `map` has checked nothing until it is consumed.
            if isinstance(outcome := self.function(word), Iterator):
                _consume(outcome)
            elif outcome is not None:
                refuse_awaitable(outcome)
        except self.errors as error:
            return rejection(error)
        return True


class _AsyncParser(Parser):
    async def __call__(self, word: Any) -> Any:
        return await self.explain(word) is True

    async def explain(self, word: Any) -> Any:
        try:
            if isinstance(outcome := self.function(word), AsyncGeneratorType):
                async for _ in outcome:
                    pass
            elif isinstance(outcome := await outcome, Iterator):
                _consume(outcome)
        except self.errors as error:
            return rejection(error)
        return True


def _consume(items: Iterator[Any]) -> None:
    deque(islice(items, _MAX_ITEMS), maxlen=0)
