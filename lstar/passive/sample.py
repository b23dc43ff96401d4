"""Given words with what is known of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from random import Random
from typing import Any

from lstar.core.alphabet import Alphabet, Symbols, Word, brief
from lstar.errors import InputError
from lstar.models.finite import Automaton, Dfa, Moore
from lstar.passive.deadline import paced


class Sample:
    """(word, label) pairs in their given order, repeats included.

    A label is a truth value for a `Dfa`, and one output for each symbol for a `Mealy` machine. For
    a `Moore` machine it is the word's output or, with `traces`, all that `Moore.run` gives.
    `places` names the source of each pair in messages.
    """

    def __init__(
        self,
        pairs: Iterable[tuple[Symbols, Any]] | Mapping[Any, Any],
        kind: type[Automaton] = Dfa,
        alphabet: Iterable[Hashable] | None = None,
        *,
        traces: bool = False,
        places: Callable[[int], str] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        if kind not in Automaton.__subclasses__():
            raise InputError(f"kind must be lstar.Dfa, Moore or Mealy, not {brief(kind)}")
        if traces and kind is Dfa:
            raise InputError("traces go with a Moore or Mealy machine")
        self.kind, self.notes, self.places = kind, tuple(notes), places
        self._whole_traces = traces or bool(kind.lag)
        try:
            items = pairs.items() if isinstance(pairs, Mapping) else pairs
            self._pairs = [(w if isinstance(w, str) else tuple(w), x) for w, x in paced(items)]
            self.alphabet = Alphabet(self._symbols() if alphabet is None else alphabet)
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(
                f"a sample is (word, label) pairs, each word a sequence of symbols: {error}"
            ) from None
        self.distinct: dict[Symbols, tuple[Hashable, ...]] = {}
        """Each distinct word, with the outputs of its last prefixes."""
        self._index_words(are_known=alphabet is None)

    @cached_property
    def traces(self) -> dict[Word, tuple[Hashable, ...]]:
        """`distinct` with encoded words, which are several times larger: made only if needed."""
        return {self.alphabet.encode(word): trace for word, trace in paced(self.distinct.items())}

    @cached_property
    def counts(self) -> Counter[Symbols]:
        """How often each word of `distinct` was given."""
        encode, decode = self.alphabet.encode, self.alphabet.decode
        return Counter(w if w in self.distinct else decode(encode(w)) for w, _ in self._pairs)

    def _symbols(self) -> Sequence[Hashable]:
        symbols = set(chain.from_iterable(word for word, _ in paced(self._pairs)))
        if not symbols:
            raise InputError("no word has a symbol, so there is no alphabet to learn over")
        if all(isinstance(word, str) for word, _ in self._pairs):
            return "".join(sorted(symbols))
        # Tokens that are numbers should come as 2, 10 and not as 10, 2.
        return sorted(symbols, key=lambda s: (str(s).isdigit() and len(str(s)), repr(s)))

    def _index_words(self, are_known: bool) -> None:
        alphabet = self.alphabet
        known = set(alphabet)
        first: dict[Symbols, int] = {}
        for index, (symbols, label) in enumerate(paced(self._pairs)):
            try:
                word: Symbols = symbols
                is_text = isinstance(word, str)
                if is_text != alphabet.is_text or not (
                    are_known or (is_text and known.issuperset(word))
                ):
                    word = alphabet.decode(alphabet.encode(word))
                trace = self._trace(symbols, label)
            except InputError as error:
                raise InputError(f"{self.where(index)}{error}") from None
            if self.distinct.setdefault(word, trace) != trace:
                self._contradiction(word, first[word], index)
            first.setdefault(word, index)
        if self._whole_traces:
            ordered = self._in_order()  # a shared prefix is shared by neighbours
            for one, other in paced(pairwise(ordered)):
                outputs = zip(self.distinct[one], self.distinct[other], strict=False)
                for length, (this, that) in enumerate(outputs, self.kind.lag):
                    if length and one[length - 1] != other[length - 1]:
                        break
                    if this != that:
                        self._contradiction(one[:length], *sorted([first[one], first[other]]))

    def _in_order(self) -> list[Symbols]:
        """The distinct words, in the order of the alphabet."""
        if self.alphabet.is_text and sorted(self.alphabet) == list(self.alphabet):
            return sorted(self.distinct, key=str)
        return sorted(
            self.distinct, key=dict(zip(self.distinct, self.traces, strict=True)).__getitem__
        )

    def _trace(self, word: Symbols, label: Any) -> tuple[Hashable, ...]:
        if self.kind is Dfa:
            if label not in (False, True):
                raise InputError(f"the label {brief(label)} of {brief(word)} is not true or false")
            return (bool(label),)
        if not self._whole_traces:
            return (label,)
        needed = len(word) + 1 - self.kind.lag
        if not isinstance(label, Iterable) or len(trace := tuple(label)) != needed:
            first = " and one for the start" if self.kind is Moore else ""
            raise InputError(
                f"{brief(word)} needs {needed} outputs, one for each symbol{first}, "
                f"but has {brief(label)}"
            )
        return trace

    def where(self, *indices: int) -> str:
        return " and ".join(map(self.places, indices)) + ": " if self.places else ""

    def _contradiction(self, word: Symbols, one: int, other: int) -> None:
        problem = "is both accepted and rejected" if self.kind is Dfa else "has two outputs"
        raise InputError(f"{self.where(one, other)}the word {brief(word)} {problem}")

    def __iter__(self) -> Iterator[tuple[Symbols, Any]]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __repr__(self) -> str:
        return f"<Sample: {len(self):,} words, {len(self.distinct):,} distinct>"

    @property
    def positive(self) -> list[Symbols]:
        """The distinct accepted words."""
        return self._labelled(True)

    @property
    def negative(self) -> list[Symbols]:
        return self._labelled(False)

    def _labelled(self, label: bool) -> list[Symbols]:
        if self.kind is not Dfa:
            raise InputError(f"the words of a {self.kind.name} are neither accepted nor rejected")
        return [word for word, trace in self.distinct.items() if trace == (label,)]

    def shuffled(self, seed: int | None = 0) -> Sample:
        """In random order, as the `source` of a PAC test needs it."""
        return self._with(Random(seed).sample(self._pairs, len(self)))

    def split(self, share: float, seed: int | None = 0) -> tuple[Sample, Sample]:
        """The distinct words to learn from, and a random `share` of them to hold out, once each."""
        count = round(share * len(self.distinct)) if 0 < share < 1 else 0
        if not 0 < count < len(self.distinct):
            raise InputError(
                f"holding out a share of {share:g} of {len(self.distinct):,} distinct words leaves "
                "one part empty; the share lies between 0 and 1"
            )
        words = Random(seed).sample(self._in_order(), len(self.distinct))
        part = slice(None) if self._whole_traces else 0
        pairs = [(word, self.distinct[word][part]) for word in paced(words)]
        return self._with(pairs[count:]), self._with(pairs[:count])

    def _with(self, pairs: Iterable[tuple[Symbols, Any]]) -> Sample:
        return Sample(pairs, self.kind, self.alphabet, traces=self._whole_traces)

    def errors(self, machine: Automaton) -> list[Symbols]:
        """The distinct words on which a machine of this kind disagrees with the sample."""
        return [
            word
            for word, trace in paced(self.distinct.items())
            if _shown(machine, word, self._whole_traces) != trace
        ]


def _shown(machine: Any, word: Symbols, whole: bool) -> Any:
    return machine.run(word) if whole else machine.traces([machine.alphabet.encode(word)])[0]
