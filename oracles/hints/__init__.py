"""Strings from a black box's code and error messages. They only suggest membership queries."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from lstar.core.alphabet import Word
from oracles.hints.messages import Messages


@dataclass
class Hints:
    words: list[str] = field(default_factory=list)
    """Drawn from the box's patterns."""
    constants: list[str] = field(default_factory=list)
    """Its short strings, the likeliest first."""
    messages: Messages = field(default_factory=Messages)
    is_safe: Callable[[Word], bool] = lambda _: True
    """Whether a word that was made from a hint may be sent to the box."""

    @property
    def tokens(self) -> list[str]:
        return [*self.messages.quoted, *self.constants]
