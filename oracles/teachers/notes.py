"""What the user should hear about the examples that they gave, or did not give."""

from __future__ import annotations

from collections.abc import Iterator

from lstar.core.alphabet import Word
from oracles.membership.words import WordCache

_SHOWN = 3  # examples in one note


def notes_on_examples(cache: WordCache, examples: dict[Word, bool], passed: bool) -> Iterator[str]:
    for expected, verb in ((True, "rejects your"), (False, "accepts your negative")):
        surprises = [
            cache.alphabet.quote(word)
            for word, accepted in examples.items()
            if accepted == expected != cache.known.get(word, expected)
        ]
        if surprises:
            more = f" and {len(surprises) - _SHOWN:,} more" if len(surprises) > _SHOWN else ""
            noun = "example" if len(surprises) == 1 else "examples"
            yield (f"The black box {verb} {noun} {', '.join(surprises[:_SHOWN])}{more}.")
    if passed and all(cache.known.values()):
        yield (
            "The black box never rejected a word. Check that it reports a rejection in the "
            "way that you named, and give a negative example."
        )
    elif passed and not any(examples.values()):
        yield (
            "No example was given. If you know of an accepted word that the model rejects, "
            "give it as an example."
        )
