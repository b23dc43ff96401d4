"""Strategies that try hints from the black box's code and error messages."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from lstar.core.alphabet import Word
from oracles.hints.messages import Lead
from oracles.search.discovery import fillers, placed, reserved
from oracles.search.effort import PAUSE
from oracles.search.scene import Scene

_LIKELY_TOKENS, _LIKELY_WORDS = 150, 1500  # the first tokens get a budget of their own
_LEADS, _LEADS_IF_EMPTY = 12, 60  # more while the hypothesis accepts nothing
_WIDTHS = (1, 2, 3, 4, 6, 8)


def hinted_words(scene: Scene) -> Iterator[Word]:
    """The box's own strings and words of its patterns: alone, and inside other words."""
    hints = scene.hints
    tokens = scene.spelled(hints.tokens)
    few, rest = tokens[:_LIKELY_TOKENS], tokens[_LIKELY_TOKENS:]
    words = chain(
        scene.spelled(hints.words),
        tokens,
        reserved(scene, few, scene.scaled(_LIKELY_WORDS)),
        placed(scene, few, scene.scaled(_LIKELY_WORDS)),
        placed(scene, rest, scene.scaled(2 * len(rest))),
    )
    return filter(hints.is_safe, words)


def leads(scene: Scene) -> Iterator[Word]:
    """Rejected words with a new error message or a later error position, taken a step further."""
    messages = scene.hints.messages
    yield PAUSE
    while len(messages.followed) < scene.scaled(_LEADS if scene.live else _LEADS_IF_EMPTY):
        lead = messages.next_lead(lambda prefix: scene.hypothesis.walk(prefix) in scene.distance)
        if lead is None:
            return
        yield from filter(scene.hints.is_safe, _continuations(scene, lead))
        yield PAUSE
        messages.followed.add(lead)


def _continuations(scene: Scene, lead: Lead) -> Iterator[Word]:
    word, place = lead.word, len(lead.word) if lead.position is None else lead.position
    quoted = scene.spelled(lead.quoted)
    runs = [filler * width for filler in fillers(scene) for width in _WIDTHS]
    # Positions count from 0 or from 1, and point at the fault or at the token that has it.
    for cut in dict.fromkeys([place, max(place - 1, 0), place + 1, place + 2, len(word)]):
        for piece in quoted + runs:
            yield word[:cut] + piece + word[cut:]
        yield from (word[:cut] + piece for piece in quoted)
    for cut in dict.fromkeys([place, len(word)]):
        yield from ((*word[:cut], symbol) for symbol in range(scene.width))
    if 0 < place == len(word) and lead.position is not None:
        yield from ((*word[:-1], symbol) for symbol in range(scene.width))
