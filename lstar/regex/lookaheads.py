"""A limit on length as a lookahead, to stand where its field begins."""

from __future__ import annotations

from lstar.core.alphabet import Alphabet
from lstar.errors import TooLargeError
from lstar.models.finite.limits import CLOSES, RELEASES, Limit
from lstar.regex.patterns import EMPTY, Pattern, one_of, repeat, sequence

_END = r"\Z"


def lookahead(limit: Limit, alphabet: Alphabet) -> Pattern:
    def symbols(*weights: int) -> str:
        chosen = [s for s, w in zip(alphabet, limit.weights, strict=True) if w in weights]
        return r"[\s\S]" if len(chosen) == len(alphabet) else one_of(chosen).text

    if max(limit.weights) != 1:
        raise TooLargeError("a regular expression cannot count bytes, as this model's limit does")
    unit = f"({symbols(0)}*{symbols(1)})" if 0 in limit.weights else symbols(1)
    text = f"{unit}{{{limit.most + 1}}}"
    if RELEASES in limit.weights or not limit.at_end:
        ends = [symbols(CLOSES)] if CLOSES in limit.weights else []
        text += f"{symbols(0, 1)}*({'|'.join(ends + [_END] * limit.at_end) or '(?!)'})"
    return Pattern("assertion", text=f"(?!{text})")


def counted_repeat(expression: Pattern, most: int) -> list[Pattern]:
    """The expression for words of at most this length, if only one run in it varies."""
    items = list(expression.items)
    varying = [index for index, item in enumerate(items) if item.least != item.most]
    if len(varying) != 1 or any(item.base.shape != "name" for item in items):
        return []
    run, spare = items[varying[0]], most - sum(item.least for item in items)
    items[varying[0]] = repeat(run.base, run.least, min(run.most, run.least + spare))
    return [sequence(EMPTY, *items)] if spare > 0 else []
