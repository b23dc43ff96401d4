"""Distributions of words for the PAC test. Each describes itself, for the guarantee to quote."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import accumulate, islice, pairwise
from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from lstar.core.alphabet import Alphabet, Symbols, Word, brief
from lstar.core.result import counted
from lstar.errors import InputError

SamplerFunction: TypeAlias = Callable[[Generator], Symbols]


class Sampler(ABC):
    """A `sampler(rng)` that can also draw many independent words at once, which is faster."""

    @abstractmethod
    def draw(self, rng: Generator, count: int) -> list[Symbols]: ...

    def draw_encoded(self, rng: Generator, count: int, alphabet: Alphabet) -> list[Word]:
        return [alphabet.encode(word, "the sample") for word in self.draw(rng, count)]

    def fixed_words(self) -> Iterable[Symbols]:
        """Words that cover all it draws from, so that a teacher can check them at the start."""
        return ()

    def __call__(self, rng: Generator) -> Symbols:
        return self.draw(rng, 1)[0]


def as_sampler(sampler: SamplerFunction) -> Sampler:
    if not callable(sampler):
        raise InputError(f"a sampler is a function of a random generator, not {brief(sampler)}")
    return sampler if isinstance(sampler, Sampler) else _UserSampler(sampler)


class _UserSampler(Sampler):
    def __init__(self, function: SamplerFunction) -> None:
        self._function = function

    def draw(self, rng: Generator, count: int) -> list[Symbols]:
        return [self._function(rng) for _ in range(count)]

    def __str__(self) -> str:
        name = getattr(self._function, "__name__", None) or str(self._function)
        return "words from your sampler" + ("" if name.startswith("<") else f" {name}")


class _OverAlphabet(Sampler):
    """Draws indices, which a teacher with the same alphabet takes as they are."""

    _alphabet: Alphabet

    @abstractmethod
    def _indices(self, rng: Generator, count: int) -> list[Word]: ...

    def draw(self, rng: Generator, count: int) -> list[Symbols]:
        return self._alphabet.decode_many(self._indices(rng, count))

    def draw_encoded(self, rng: Generator, count: int, alphabet: Alphabet) -> list[Word]:
        if alphabet == self._alphabet:
            return self._indices(rng, count)
        return super().draw_encoded(rng, count, alphabet)

    def fixed_words(self) -> Iterable[Symbols]:
        return [(symbol,) for symbol in self._alphabet]


class RandomWords(_OverAlphabet):
    """Independent symbols, uniform or by `weights` (a symbol that is left out weighs 1).

    The length is geometric from 0 with `mean_length`, unless `lengths` lists equally likely
    lengths, such as `range(11)`, or maps lengths to weights.
    """

    def __init__(
        self,
        alphabet: Iterable[Hashable],
        *,
        mean_length: float = 6,
        lengths: Iterable[int] | Mapping[int, float] | None = None,
        weights: Mapping[Hashable, float] | None = None,
    ) -> None:
        self._alphabet = Alphabet(alphabet)
        self._mean_length = _checked_mean("mean_length", mean_length)
        self._symbol_shares = None
        if weights is not None:
            self._alphabet.encode(list(weights), "the list of weighted symbols")
            self._symbol_shares = _shares([weights.get(symbol, 1) for symbol in self._alphabet])
        self._lengths = None if lengths is None else list(lengths)
        if self._lengths is not None and not (
            self._lengths and all(isinstance(n, Integral) and n >= 0 for n in self._lengths)
        ):
            raise InputError(f"lengths must be whole numbers from 0, not {brief(lengths)}")
        self._length_shares = _shares(lengths.values()) if isinstance(lengths, Mapping) else None

    def _indices(self, rng: Generator, count: int) -> list[Word]:
        if self._lengths is None:
            lengths = _geometric(rng, self._mean_length, count)
        else:
            lengths = rng.choice(self._lengths, count, p=self._length_shares).tolist()
        indices = rng.choice(len(self._alphabet), sum(lengths), p=self._symbol_shares)
        stream = tuple(indices.tolist())
        return [stream[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0))]

    def __str__(self) -> str:
        symbols = "uniform" if self._symbol_shares is None else "weighted"
        if self._lengths is None:
            length = f"geometric length from 0 with mean {self._mean_length:g}"
        else:
            low, high = min(self._lengths), max(self._lengths)
            even = self._length_shares is None and sorted(self._lengths) == [*range(low, high + 1)]
            length = f"{'uniform' if even else 'weighted'} length from {low} to {high}"
        return f"random words of {symbols} symbols, {length}"


class Corpus(Sampler):
    """One of the given words, with replacement. A word listed twice is twice as likely."""

    def __init__(self, words: Iterable[Symbols], weights: Iterable[float] | None = None) -> None:
        self._words = word_list(words, "a corpus")
        if not self._words:
            raise InputError("there are no words to draw from")
        self._shares = None if weights is None else _shares(weights)
        if self._shares is not None and len(self._shares) != len(self._words):
            raise InputError("a corpus needs one weight per word")

    def draw(self, rng: Generator, count: int) -> list[Symbols]:
        return [self._words[i] for i in rng.choice(len(self._words), count, p=self._shares)]

    def fixed_words(self) -> Iterable[Symbols]:
        return self._words

    def __str__(self) -> str:
        how = "uniformly" if self._shares is None else "by weight"
        return f"words drawn {how} from a corpus of {len(self._words):,}"


class Mutations(_OverAlphabet):
    """An example after a geometric number of edits, from 0 with `mean_edits`."""

    def __init__(
        self, examples: Iterable[Symbols], alphabet: Iterable[Hashable], *, mean_edits: float = 1
    ) -> None:
        self._alphabet = Alphabet(alphabet)
        self._mean_edits = _checked_mean("mean_edits", mean_edits)
        self._examples = [
            self._alphabet.encode(word, "the example") for word in word_list(examples, "examples")
        ]
        if not self._examples:
            raise InputError("there are no examples to mutate")

    def _indices(self, rng: Generator, count: int) -> list[Word]:
        words, counts = [], _geometric(rng, self._mean_edits, count)
        chances = iter(rng.random((sum(counts), 3)).tolist())
        picks = rng.integers(len(self._examples), size=count).tolist()
        for pick, edits in zip(picks, counts, strict=True):
            word = list(self._examples[pick])
            for action, place, symbol in islice(chances, edits):
                new = int(symbol * len(self._alphabet))
                if action < 1 / 3 or not word:
                    word.insert(int(place * (len(word) + 1)), new)
                elif action < 2 / 3:
                    word[int(place * len(word))] = new
                else:
                    del word[int(place * len(word))]
            words.append(tuple(word))
        return words

    def __str__(self) -> str:
        return (
            f"{counted(len(self._examples), 'example')} with random insertions, replacements and "
            f"deletions, {self._mean_edits:g} on average"
        )


class Mixture(Sampler):
    """Each word comes from one of several samplers, chosen by weight."""

    def __init__(self, weights: Mapping[SamplerFunction, float]) -> None:
        self._parts = [as_sampler(sampler) for sampler in weights]
        self._shares = _shares(weights.values())

    def draw(self, rng: Generator, count: int) -> list[Symbols]:
        choices = rng.choice(len(self._parts), count, p=self._shares).tolist()
        streams = [iter(part.draw(rng, choices.count(i))) for i, part in enumerate(self._parts)]
        return [next(streams[choice]) for choice in choices]

    def fixed_words(self) -> Iterable[Symbols]:
        return [word for part in self._parts for word in part.fixed_words()]

    def __str__(self) -> str:
        shares = zip(self._shares, self._parts, strict=True)
        return "; ".join(f"{100 * share:.3g}% {part}" for share, part in shares)


def word_list(words: Iterable[Symbols], role: str) -> list[Symbols]:
    # A lone string would pass for a list of one-character words.
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise InputError(f"{role} must be a list of words, not {brief(words)}")
    return sorted(words, key=repr) if isinstance(words, set | frozenset) else list(words)


def _geometric(rng: Generator, mean: float, count: int) -> list[int]:
    numbers: list[int] = (rng.geometric(1 / (mean + 1), count) - 1).tolist()
    return numbers


def _checked_mean(name: str, mean: float) -> float:
    if not 0 <= mean <= 100_000:
        raise InputError(f"{name} must be from 0 to 100,000, not {mean!r}")
    return mean


def _shares(weights: Iterable[float]) -> NDArray[np.float64]:
    values = np.array(list(weights), float)
    if not (np.isfinite(values).all() and (values >= 0).all() and values.any()):
        raise InputError("weights must be finite, not negative, and not all zero")
    shares: NDArray[np.float64] = values / values.sum()
    return shares
