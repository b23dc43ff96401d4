"""Expressions in the syntax of `re`. The constructors simplify, to keep the text short."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from lstar.regex.expressions import Expression, quantifier
from lstar.render.labels import class_body

_SPECIAL = set("\\.^$*+?{}[]|()")
_MAX_SPELLED_OUT = 3  # aaa is shorter than a{3}
_LONG_UNIT = 12  # items; repeats of so many are not looked for, to bound the time
_SHORT_UNIT = 5  # characters; so few written twice are no longer than (…){2}
_MERGE_SLACK = 4  # characters that joining two alternatives may add, for brackets


@dataclass(frozen=True, eq=False)
class Pattern(Expression):
    """Only a `repeat` has counts. Two patterns are equal if their text is."""

    text: str = ""
    characters: frozenset[str] = frozenset()
    """Those that a leaf matches."""
    depth: int = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def base(self) -> Pattern:
        """What is repeated, from `least` to `most` times."""
        return self.parts[0] if self.shape == "repeat" else self


EMPTY = Pattern("sequence")


def one_of(characters: Iterable[str]) -> Pattern:
    members = frozenset(characters)
    if len(members) > 1:
        text = f"[{class_body(members, _in_class)}]"
    else:
        [character] = members
        text = "\\" + character if character in _SPECIAL else _printable(character)
    return Pattern("name", name=text, text=text, characters=members)


def _printable(character: str) -> str:
    return character if character.isprintable() else character.encode("unicode_escape").decode()


def _in_class(character: str) -> str:
    return "\\" + character if character in "\\[]^-" else _printable(character)


def repeat(inner: Pattern, least: int, most: float) -> Pattern:
    if inner == EMPTY or least == most == 1:
        return inner
    # (x{a,b}){c,d} is x{ac,bd} unless that would fill gaps between the possible counts.
    if inner.shape == "repeat" and (
        least == most or inner.least * (least + 1) <= (inner.most * least if least else 0) + 1
    ):
        return repeat(inner.base, inner.least * least, inner.most * most)
    atom = inner.text if inner.shape == "name" else f"({inner.text})"
    text, depth = atom + quantifier(least, most), inner.depth + 1
    if least == most and len(inner.text) == 1 and least <= _MAX_SPELLED_OUT:
        text, depth = inner.text * least, 1
    return Pattern("repeat", (inner,), least=least, most=most, text=text, depth=depth)


def sequence(*parts: Pattern) -> Pattern:
    items = list(parts[0].items) if parts else []
    for part in parts[1:]:
        for item in part.items:
            items.append(item)
            while _merge_last(items):
                pass
    return _plain_sequence(items)


def _plain_sequence(items: Iterable[Pattern]) -> Pattern:
    parts = tuple(items)
    if len(parts) == 1:
        return parts[0]
    text = "".join(f"({part.text})" if part.shape == "choice" else part.text for part in parts)
    return Pattern("sequence", parts, text=text, depth=1 + max((p.depth for p in parts), default=0))


def _merge_last(items: list[Pattern]) -> bool:
    """x·x*, x*·x and x·x become one repeat, where x may be several items."""
    last = items[-1]
    if len(items) > 1 and items[-2].base == last.base:
        before = items[-2]
        items[-2:] = repeat(last.base, before.least + last.least, before.most + last.most).items
        return True
    unit = last.base.items
    if last.shape == "repeat" and tuple(items[-1 - len(unit) : -1]) == unit:
        items[-1 - len(unit) :] = [repeat(last.base, last.least + 1, last.most + 1)]
        return True
    for size in range(2, min(len(items), _LONG_UNIT)):
        tail, before = items[-size:], items[-size - 1]
        if before.shape == "repeat" and before.base.items == tuple(tail):
            items[-size - 1 :] = [repeat(before.base, before.least + 1, before.most + 1)]
            return True
        if items[-2 * size : -size] == tail and sum(len(item.text) for item in tail) > _SHORT_UNIT:
            items[-2 * size :] = [repeat(_plain_sequence(tail), 2, 2)]
            return True
    return False


def choice(*options: Pattern) -> Pattern:
    ways: dict[Pattern, None] = {}
    for option in options:
        if option.shape == "repeat" and (option.least, option.most) == (0, 1):
            ways[EMPTY], option = None, option.base
        ways |= dict.fromkeys(option.parts if option.shape == "choice" else [option])
    optional = EMPTY in ways
    parts = [way for way in ways if way != EMPTY]
    while _merge_a_pair(parts):
        pass
    if len(parts) <= 1:
        whole = parts[0] if parts else EMPTY
    else:
        parts.sort(key=lambda part: (len(part.text), part.text))
        depth = 1 + max(part.depth for part in parts)
        whole = Pattern("choice", tuple(parts), text="|".join(p.text for p in parts), depth=depth)
    return repeat(whole, 0, 1) if optional and not whole.nullable else whole


def _merge_a_pair(parts: list[Pattern]) -> bool:
    for index, one in enumerate(parts):
        for other in parts[index + 1 :]:
            merged = _merged(one, other)
            if merged and len(merged.text) <= len(one.text) + len(other.text) + _MERGE_SLACK:
                parts[index] = merged
                parts.remove(other) if merged != other else parts.pop(index)
                return True
    return False


def _merged(one: Pattern, other: Pattern) -> Pattern | None:
    """Two alternatives as one: by joining sets or counts, or taking out a common start or end."""
    if one.shape == other.shape == "name":
        return one_of(one.characters | other.characters)
    if one.base == other.base and max(one.least, other.least) <= min(one.most, other.most) + 1:
        return repeat(one.base, min(one.least, other.least), max(one.most, other.most))
    for step in (1, -1):
        first, second = one.items[::step], other.items[::step]
        shared = next(
            (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b),
            min(len(first), len(second)),
        )
        if shared:
            rests = (_plain_sequence(items[shared:][::step]) for items in (first, second))
            return sequence(*(_plain_sequence(first[:shared][::step]), choice(*rests))[::step])
    return None


def backwards(expression: Pattern) -> Pattern:
    """The expression of the reversed words."""
    parts = [backwards(part) for part in expression.parts]
    match expression.shape:
        case "sequence":
            return sequence(EMPTY, *reversed(parts))
        case "choice":
            return choice(*parts)
        case "repeat":
            return repeat(parts[0], expression.least, expression.most)
    return expression
