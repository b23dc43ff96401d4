"""Tell children that may not repeat from children whose values may not, as under xs:unique."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from oracles.xml.contents import Children, Learned
from oracles.xml.places import Place
from oracles.xml.trees import Kind, Pieces, Value
from oracles.xml.validator import Validator
from oracles.xml.variations import Variation, variations

_MAX_RUN = 3  # children that are repeated together
_PLENTY = 1000  # a variation whose value of this number is valid is taken never to run out


class Clashes(NamedTuple):
    words: list[Children]
    """Refused as copies, but valid with different values."""
    is_mended: bool
    """Whether copies now get new values. If not, too few valid ones could be made."""


class Uniqueness:
    def __init__(self, validator: Validator) -> None:
        self._validator = validator
        self._variations: dict[tuple[Kind, int], Variation | None] = {}

    def clashes(self, place: Place, learned: Learned | None, examples: list[Children]) -> Clashes:
        """Ask again, with different values, repetitions that seemed to be refused."""
        bases = {name: learned.having(name) for name in learned.content.names} if learned else {}
        suspects = [*examples, *(word for n in bases for word in _repetitions(bases[n], n))]
        found = []
        for word in dict.fromkeys(suspects):
            if learned and learned.accepts(word):
                continue
            pieces = place.unsettled(word)
            copies = Counter(piece for piece in pieces if isinstance(piece, Value))
            kinds = sorted({value.kind for value in copies if copies[value] > 1})
            valid = [*(place.unsettled(bases[n]) for n in set(word) & bases.keys()), place.whole]
            trial = self._lasting(place, kinds, sorted(valid, key=len), 1)
            if not trial or not self._accepts(place, pieces, trial):
                continue
            if self._accepts(place, pieces, {}):
                continue
            lasting = self._lasting(place, trial, valid, _PLENTY)
            for kind in sorted(trial, key=lasting.__contains__):
                fewer = {other: trial[other] for other in trial if other != kind}
                trial = fewer if self._accepts(place, pieces, fewer) else trial
            if trial.keys() <= lasting.keys():
                place.references.varied.update((kind, lasting[kind]) for kind in trial)
                return Clashes([word], True)
            found.append(word)
        return Clashes(found, False)

    def _accepts(self, place: Place, pieces: Pieces, trial: dict[Kind, Variation]) -> bool:
        return self._validator.accepts_one(place.references.document(place.doctype, pieces, trial))

    def _lasting(
        self, place: Place, kinds: Iterable[Kind], valid: list[Pieces], wanted: int
    ) -> dict[Kind, Variation]:
        """For the kinds that still get copied, a way to make so many values, if there is one."""
        found = {}
        for kind in kinds:
            if (kind, wanted) not in self._variations:
                for pieces in valid:
                    values = [piece for piece in pieces if isinstance(piece, Value)]
                    if value := next((each for each in values if each.kind == kind), None):
                        self._variations[kind, wanted] = self._tried(place, pieces, value, wanted)
                        break
            if kind not in place.references.varied and (
                way := self._variations.get((kind, wanted))
            ):
                found[kind] = way
        return found

    def _tried(self, place: Place, pieces: Pieces, value: Value, wanted: int) -> Variation | None:
        at, present = pieces.index(value), set(pieces)

        def is_valid(variation: Variation, least: int) -> bool:
            texts = (variation(value.text, number) for number in count(least))
            text = next(t for t in texts if t is None or Value(value.kind, t) not in present)
            changed = [*pieces[:at], Value(value.kind, text or ""), *pieces[at + 1 :]]
            return text is not None and self._accepts(place, changed, {})

        ways = variations(place.stock.values[value.kind])
        return next((way for way in ways if is_valid(way, 1) and is_valid(way, wanted)), None)


def _repetitions(word: Children, name: str) -> Iterator[Children]:
    start = word.index(name)
    for end in range(start + 1, min(start + _MAX_RUN, len(word)) + 1):
        yield word[:end] + word[start:]
    yield (*word, name)
    yield word + word
