"""Which words are tested and covered by the result: all, unless a note tells the user."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sized

from lstar.core.alphabet import Alphabet, Word, brief
from lstar.errors import BoxError, FlakyError

_MIN_HINT = 3  # shorter text after a hyphen is asked anyway, as one of the short words
_REAL_LENGTH = 1000  # symbols; hardly any real input is longer
_GUARD_SLACK = 20  # digits in the other fields of a shortest word


class Scope:
    def __init__(self, alphabet: Alphabet, takes_options: bool) -> None:
        self._alphabet = alphabet
        self._hyphen = alphabet.index("-") if takes_options and "-" in alphabet else None
        self._digits = frozenset(i for i, s in enumerate(alphabet) if str(s).isdecimal())
        self._max_digits = self._max_length = sys.maxsize
        self._hints: set[str] = set()
        self.given: set[Word] = set()
        """The user's own words, which are no hints."""
        self.optional: frozenset[int] = frozenset()
        """Unusual symbols of the default alphabet, which the user did not ask for."""
        self.left_out: frozenset[int] = frozenset()
        """Those of them that were dropped, since they spoiled the run."""
        self.postponed: frozenset[int] = frozenset()
        """Brackets that nest, while the rest of the language is learned."""
        self.is_everything = True
        self.notes: dict[str, None] = {}

    def __contains__(self, word: Word) -> bool:
        return self.is_everything or not (
            self.withholds(word)
            or len(word) > self._max_length
            or not self.postponed.isdisjoint(word)
            or (len(word) > self._max_digits and self._count_digits(word) > self._max_digits)
        )

    def withholds(self, word: Word) -> bool:
        """Whether a word must not reach the box. The learner hears that it is rejected."""
        if not self.left_out.isdisjoint(word):
            return True
        if self._hints and self.is_option(word) and word not in self.given:
            return any(map(str(self._alphabet.decode(word)).__contains__, self._hints))
        return False

    def kept_symbols(self) -> list[int]:
        return [symbol for symbol in range(len(self._alphabet)) if symbol not in self.left_out]

    def is_option(self, word: Word) -> bool:
        return word[:1] == (self._hyphen,)

    def watch(self, word: Word, hints: Iterable[str]) -> None:
        """Note the hints in a counterexample, so that none is later sent as an option."""
        if self._hyphen is None:
            return
        text = str(self._alphabet.decode(word))
        if used := {hint for hint in hints if len(hint) >= _MIN_HINT and hint in text}:
            self._hints |= used
            self._narrow(
                "Words that start with '-' and hold text from the program were not asked, since it "
                "might take them for options; put -- before {} to have them asked."
            )

    def leave_out(self, symbols: frozenset[int], reason: str) -> None:
        self.left_out |= symbols
        listed = ", ".join(brief(self._alphabet[symbol]) for symbol in sorted(symbols))
        self._narrow(f"The alphabet lacks {listed}, since {reason}.")

    def postpone(self, symbols: frozenset[int]) -> None:
        self.postponed, self.is_everything = symbols, False

    def meets_digit_guard(self, rejected: Word) -> bool:
        """Python's `int` refuses thousands of digits. That is a setting, not the box's language."""
        guard = sys.get_int_max_str_digits()
        if not (guard and guard < self._count_digits(rejected) <= guard + _GUARD_SLACK):
            return False
        self._max_digits = guard
        self._narrow(
            f"Past {guard:,} digits the black box rejects, as Python's int() is set to. The model "
            "leaves that limit out, and says nothing of such words."
        )
        return True

    def give_up_on_length(self, error: BoxError) -> None:
        """A box that fails on a word far longer than any real one need not fail the run."""
        word = error.word
        if (
            isinstance(error, FlakyError)
            or not isinstance(word, Sized)
            or len(word) <= _REAL_LENGTH
        ):
            raise error
        self._max_length = _REAL_LENGTH
        self._narrow(
            f"Words of over {_REAL_LENGTH:,} symbols were not tried further, since {error}."
        )

    def _count_digits(self, word: Word) -> int:
        return sum(map(self._digits.__contains__, word))

    def _narrow(self, note: str) -> None:
        self.is_everything = False
        self.notes[note] = None
