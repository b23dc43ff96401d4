"""Make a counterexample shorter, so that what is learned from it is short too."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable

from lstar.core.alphabet import Word
from lstar.models.finite import Automaton

MAX_TRIES = 300
_PIECES = 16  # in a sink everything is a cycle, so cuts finer than this share are not tried


def without_cycles(
    word: Word, hypothesis: Automaton, still_wrong: Callable[[Word], bool]
) -> tuple[Word, list[Word]]:
    """Cut out cycles of the hypothesis, the long ones first, while the word stays wrong.

    Such a cut never changes the prediction. Also gives the cuts of the result that were tried.
    """
    span, tries, right = len(word), 0, list[Word]()
    path, places = _visits(word, hypothesis)
    while span and tries < MAX_TRIES:
        start, last_cut = 0, word[:0]
        while start < len(word) and tries < MAX_TRIES:
            state = path[start]
            stop = places[state][bisect_right(places[state], start + span) - 1]
            too_fine = span * _PIECES < len(word) and len(set(hypothesis.successors[state])) == 1
            if stop - start <= span // 2 or (too_fine and not hypothesis.predict((), state)):
                start += 1
            elif (cut := word[start:stop]) == last_cut:
                start = stop
            elif (tries := tries + 1) and still_wrong(shorter := word[:start] + word[stop:]):
                word, right = shorter, []
                path, places = _visits(word, hypothesis)
            else:
                right.append(shorter)
                start, last_cut = stop, cut
        span //= 2
    return word, right


def is_repetitive(word: Word, hypothesis: Automaton, least: int) -> bool:
    """Whether `least` symbols lie on cycles of the word's path, and in many turns, not a few."""
    path, places = _visits(word, hypothesis)
    place, straight = places[0][-1], 0
    while place < len(word):
        place, straight = places[path[place + 1]][-1], straight + 1
    return len(word) - straight >= least and 2 * max(map(len, places.values())) >= least


def _visits(word: Word, hypothesis: Automaton) -> tuple[list[int], dict[int, list[int]]]:
    path, places = hypothesis.path(word), defaultdict(list)
    for place, state in enumerate(path):
        places[state].append(place)
    return path, places
