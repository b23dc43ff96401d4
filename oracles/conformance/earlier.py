"""Use a model of an earlier version to say where to test. It never supplies an answer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from lstar.core.alphabet import Alphabet, Word
from lstar.errors import InputError
from lstar.models.finite import Automaton
from lstar.models.finite.analysis import access_words
from oracles.conformance.suites import state_identifiers


def landmarks(earlier: Automaton, alphabet: Alphabet) -> Iterator[Word]:
    """Words that tell the earlier model's states apart, as far as the system has their symbols."""
    earlier = earlier.minimize()
    identifiers = state_identifiers(earlier)
    for state, access in access_words(earlier).items():
        for suffix in identifiers[state]:
            with suppress(InputError):
                yield alphabet.encode(earlier.alphabet.decode(access + suffix))


def disagreements(hypothesis: Automaton, earlier: Automaton) -> Iterator[Word]:
    """Words on which the two differ, shortest first, over the symbols that they share.

    Where the system has not changed, each is a counterexample. Where it has, each is a wasted test,
    so there are at most as many as the earlier model has transitions.
    """
    shared = [
        (symbol, earlier.alphabet.encode([name])[0])
        for symbol, name in enumerate(hypothesis.alphabet)
        if name in earlier.alphabet
    ]
    allowance = earlier.size * len(shared)
    words: dict[tuple[int, int], Word] = {(0, 0): ()}
    queue = list(words)
    for state, old_state in queue:
        for symbol, old_symbol in shared:
            word = (*words[state, old_state], symbol)
            if hypothesis.predict((symbol,), state) != earlier.predict((old_symbol,), old_state):
                yield word
                if not (allowance := allowance - 1):
                    return
            pair = hypothesis.successors[state][symbol], earlier.successors[old_state][old_symbol]
            if pair not in words:
                words[pair] = word
                queue.append(pair)
