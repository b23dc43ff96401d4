"""Targets, and brute-force truths that share no code with the product."""

import re
from itertools import product

import numpy as np
from hypothesis import strategies as st

import lstar

KINDS = [lstar.Dfa, lstar.Moore, lstar.Mealy]
OUTPUTS = [None, "x", 7, ("a", 1)]


def words(alphabet, longest):
    """In shortlex order."""
    for length in range(longest + 1):
        for symbols in product(alphabet, repeat=length):
            yield "".join(symbols) if isinstance(alphabet, str) else symbols


def build(kind, alphabet, transitions, numbers):
    """A machine of any kind from a states × symbols table of small numbers."""
    if kind is lstar.Dfa:
        return kind(alphabet, transitions, [row[0] % 2 == 1 for row in numbers])
    if kind is lstar.Moore:
        return kind(alphabet, transitions, [OUTPUTS[row[0]] for row in numbers])
    return kind(alphabet, transitions, [[OUTPUTS[n] for n in row] for row in numbers])


def random_machine(kind, states, symbols, seed, outputs=3, rarity=0.0):
    """With a high `rarity` nearly all outputs are alike, so states are hard to tell apart."""
    rng = np.random.default_rng(seed)
    shape = states, symbols
    numbers = rng.integers(outputs, size=shape) * (rng.random(shape) >= rarity)
    return build(kind, "abcdefghijklmnop"[:symbols], rng.integers(states, size=shape), numbers)


def chain(kind, states):
    transitions = [[min(state + 1, states - 1), state] for state in range(states)]
    return build(kind, "ab", transitions, [[int(s == states - 1), 0] for s in range(states)])


@st.composite
def machines(draw, kind=None, symbols=None, most_states=7):
    kind = kind or draw(st.sampled_from(KINDS))
    symbols = symbols or draw(st.integers(1, 3))
    states = draw(st.integers(1, most_states))

    def table(top):
        row = st.lists(st.integers(0, top), min_size=symbols, max_size=symbols)
        return draw(st.lists(row, min_size=states, max_size=states))

    return build(kind, "abc"[:symbols], table(states - 1), table(draw(st.integers(1, 3))))


def behaviour(machine, word):
    return machine.accepts(word) if isinstance(machine, lstar.Dfa) else machine.run(word)


def own_output(machine, state):
    if isinstance(machine, lstar.Dfa):
        return bool(machine.accepting[state])
    output = machine.outputs[state]
    return tuple(output) if isinstance(machine, lstar.Mealy) else output


def distance_to_difference(first, second, starts=(0, 0)):
    """The length of a shortest separating word, from the full product; None if there is none."""
    assert first.alphabet == second.alphabet
    level, seen, length = {starts}, {starts}, 0
    while level:
        if any(own_output(first, p) != own_output(second, q) for p, q in level):
            return length + isinstance(first, lstar.Mealy)
        level = {
            pair
            for p, q in level
            for pair in zip(
                first.transitions[p].tolist(), second.transitions[q].tolist(), strict=True
            )
        } - seen
        seen |= level
        length += 1
    return None


def same(first, second):
    return distance_to_difference(first, second) is None


def minimal_size(machine):
    reachable = [0]
    for state in reachable:
        reachable += set(machine.transitions[state].tolist()) - set(reachable)
    label = {state: own_output(machine, state) for state in reachable}
    while True:
        numbers = {}
        refined = {
            state: numbers.setdefault(
                (label[state], *(label[t] for t in machine.transitions[state].tolist())),
                len(numbers),
            )
            for state in reachable
        }
        if len(numbers) == len(set(label.values())):
            return len(numbers)
        label = refined


def nerode_dfa(predicate, alphabet, depth):
    """The DFA of a predicate whose states are told apart by suffixes of at most `depth`."""
    suffixes = list(words(alphabet, depth))
    number, access, transitions = {tuple(bool(predicate(s)) for s in suffixes): 0}, [""], []
    for word in access:
        transitions.append([])
        for symbol in alphabet:
            row = tuple(bool(predicate(word + symbol + suffix)) for suffix in suffixes)
            if row not in number:
                number[row] = len(access)
                access.append(word + symbol)
            transitions[-1].append(number[row])
    return lstar.Dfa(alphabet, transitions, [bool(predicate(word)) for word in access])


def even_even(word):
    return word.count("0") % 2 == word.count("1") % 2 == 0


def _no_odd_zeros_after_odd_ones(word):
    runs = re.findall("0+|1+", word)
    return not any(
        one[0] == "1" and len(one) % 2 and len(zero) % 2
        for one, zero in zip(runs, runs[1:], strict=False)  # noqa: RUF007
    )


# The seven languages of Tomita (1982), with the sizes of their minimal complete DFAs.
TOMITA = [
    (re.compile("1*").fullmatch, 2),
    (re.compile("(10)*").fullmatch, 3),
    (_no_odd_zeros_after_odd_ones, 5),
    (lambda word: "000" not in word, 4),
    (even_even, 4),
    (lambda word: (word.count("0") - word.count("1")) % 3 == 0, 3),
    (re.compile("0*1*0*1*").fullmatch, 5),
]

INT_ALPHABET = "0123456789+_ x-"
INT = nerode_dfa(re.compile(r" *[+-]?\d+(_\d+)* *").fullmatch, INT_ALPHABET, 2)


class Counting:
    """A black box that records what it is asked."""

    def __init__(self, function):
        self.function = function
        self.asked = []

    def __call__(self, word):
        self.asked.append(word)
        return self.function(word)
