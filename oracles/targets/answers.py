"""What a black box returns, as an answer that can be compared, kept and sent between processes."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from enum import Enum
from types import AsyncGeneratorType
from typing import Any

import numpy as np

from lstar.core.alphabet import brief
from lstar.errors import BoxError
from lstar.models.finite import Automaton, Dfa


def plain_answer(answer: Any, kind: type[Automaton] | None) -> Any:
    """A function's answer: its truth for a DFA, and its value unless only its truth can matter."""
    if answer is True or answer is False:
        return answer
    _refuse_lazy(answer)
    if kind is Dfa or (kind is None and _equals_only_itself(answer)):
        return bool(answer)  # such as a `re.Match`
    return checked_output(answer, ". To read it as true or false, pass kind=lstar.Dfa")


def checked_output(output: Any, advice: str = "") -> Any:
    if type(output) in (str, int, bool):
        return output
    _refuse_lazy(output)
    if isinstance(output, np.generic | np.ndarray) and output.size == 1:
        output = output.item()
    try:
        hash(output)
    except TypeError:
        pass
    else:
        if output == output:
            return output
    raise BoxError(
        f"returned {brief(output)}, which cannot be an output: it must be hashable and equal "
        f"itself{advice}"
    )


def _equals_only_itself(answer: Any) -> bool:
    singleton = answer is None or isinstance(answer, Enum | type)
    return not singleton and answer.__class__.__eq__ is object.__eq__


def _refuse_lazy(answer: Any) -> None:
    # These are always truthy, which would read as "accepts everything".
    refuse_awaitable(answer)
    if isinstance(answer, Iterator):
        raise BoxError(f"returned a {type(answer).__name__} instead of an answer; consume it there")


def refuse_awaitable(answer: Any) -> None:
    if type(answer) is AsyncGeneratorType or hasattr(type(answer), "__await__"):
        if inspect.iscoroutine(answer):
            answer.close()
        raise BoxError(
            f"returned a {type(answer).__name__} instead of an answer; await it there, or pass "
            "the async function itself"
        )
