"""Learning from given words."""

import random
import re
import time
from collections import Counter, defaultdict
from contextlib import nullcontext
from itertools import count, product
from types import SimpleNamespace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from machines import KINDS, TOMITA, behaviour, machines, random_machine, same, words

import lstar
import oracles
from lstar.core.alphabet import Alphabet
from lstar.core.observations import ObservationTree
from lstar.errors import InputError, TooLargeError
from lstar.models.finite.analysis import access_words, dead_states, separator
from lstar.passive import Sample, fit, graph

WORDS = st.text("ab", max_size=7)


def sample_of(target, given_words):
    pairs = [(word, behaviour(target, word)) for word in given_words]
    return Sample(pairs, type(target), target.alphabet, traces=not isinstance(target, lstar.Dfa))


def characteristic_words(target):
    """Every transition, followed by every suffix that tells two states apart."""
    symbols = range(len(target.alphabet))
    pairs = [(p, q) for p in range(target.size) for q in range(p)]
    suffixes = {separator(target, p, q, symbols) for p, q in pairs}
    suffixes |= set(target.own_suffixes(len(symbols)))
    if isinstance(target, lstar.Dfa):
        for state in set(range(target.size)) - dead_states(target):
            suffixes.add(
                next(w for w in words(symbols, target.size) if target.predict(w, state) is True)
            )
    steps = [(), *((symbol,) for symbol in symbols)]
    parts = product(access_words(target).values(), steps, suffixes)
    return [target.alphabet.decode(a + b + c) for a, b, c in parts]


@given(machines(most_states=6), st.sampled_from(["rpni", None]), st.lists(WORDS, max_size=5))
def test_a_characteristic_sample_identifies_its_target(target, method, others):
    target = target.minimize()
    assume(target.size > 1)
    others = [word for word in others if set(word) <= set(target.alphabet)]
    sample = sample_of(target, characteristic_words(target) + others)
    assert same(fit(sample, method=method).automaton, target)


@given(st.dictionaries(WORDS, st.booleans(), min_size=2), st.integers(0, 3))
def test_any_labels_are_kept_but_for_the_allowance(labels, allowed):
    assume(len(set(labels.values())) == 2)
    for method in ("rpni", "edsm", "paths", None):
        dfa = fit(Sample(labels, alphabet="ab"), method=method, mislabelled=allowed).automaton
        assert sum(dfa.accepts(word) != label for word, label in labels.items()) <= allowed


@given(machines(symbols=2), st.lists(WORDS, min_size=1), st.integers(0, 2))
def test_traces_are_kept_in_any_order(target, given_words, allowed):
    assume(not isinstance(target, lstar.Dfa))
    model = fit(sample_of(target, given_words), mislabelled=allowed).automaton
    assert sum(model.run(word) != target.run(word) for word in set(given_words)) <= allowed
    assert model == fit(sample_of(target, given_words[::-1]), mislabelled=allowed).automaton


def random_words(count, seed, longest=14):
    rng = random.Random(seed)
    return sorted({"".join(rng.choices("ab", k=rng.randint(0, longest))) for _ in range(count)})


@pytest.mark.parametrize("kind", KINDS)
def test_edsm_finds_a_random_machine(kind):
    target = random_machine(kind, 25, 2, seed=3).minimize()
    assert same(fit(sample_of(target, random_words(2500, 1)), method="edsm").automaton, target)


@pytest.mark.parametrize(("predicate", "size"), TOMITA)
def test_all_short_words_give_the_language(predicate, size):
    known = list(words("01", 7))
    dfa = lstar.infer([w for w in known if predicate(w)], [w for w in known if not predicate(w)])
    assert dfa.size == size
    assert all(dfa.accepts(word) == bool(predicate(word)) for word in words("01", 10))


def test_restarts_generalise_where_one_greedy_run_goes_astray():
    errors = {None: 0, "edsm": 0}
    for seed in range(6):
        rng = random.Random(seed)
        moves = [[rng.randrange(16) for _ in "01"] for _ in range(16)]
        target = lstar.Dfa("01", moves, [rng.random() < 0.5 for _ in moves])
        drawn = [f"{number:b}"[1:] for number in rng.sample(range(1, 2**11), 1200)]
        for method in errors:
            found = fit(sample_of(target, drawn[:200]), method=method).automaton
            errors[method] += sum(found.accepts(w) != target.accepts(w) for w in drawn[200:])
    assert errors[None] < 0.7 * errors["edsm"]


@pytest.mark.parametrize("kind", [lstar.Mealy, lstar.Moore])
@pytest.mark.parametrize("states", [4, 12])
def test_one_long_trace_is_enough(kind, states):
    """A counter that goes up and down, and never comes back to its start."""
    moves = [[q + 1 if q < states - 1 else 1, max(q - 1, 1)] for q in range(states)]
    shown = [q % 3 == 0 for q in range(states)]
    target = kind("ab", moves, [[shown[q] for q in row] for row in moves] if kind.lag else shown)
    rng = random.Random(0)
    word = "a" + "".join(rng.choices("ab", k=6000))
    model = fit(sample_of(target, [word])).automaton
    assert model.size <= states + 1  # the start's other move is never seen, so it gives None
    assert model.run(word) == target.run(word)
    other = word[:100] + "".join(rng.choices("ab", k=2000))
    assert model.run(other) == target.run(other)


@given(
    machines(symbols=2), st.lists(st.text("ab", min_size=50, max_size=90), min_size=1, max_size=3)
)
def test_long_traces_are_kept_wherever_they_are_cut(target, given_words):
    assume(not isinstance(target, lstar.Dfa))
    model = fit(sample_of(target, given_words)).automaton
    assert all(model.run(word) == target.run(word) for word in given_words)


@pytest.mark.parametrize(
    "options", [{}, {"method": "rpni"}, {"method": "paths"}, {"mislabelled": 9}]
)
def test_the_limit_on_time_holds(options):
    rng = random.Random(0)
    sample = Sample({f"{rng.getrandbits(24):b}": rng.random() < 0.5 for _ in range(8000)})
    started = time.process_time()
    with pytest.raises(TooLargeError, match=r"limit of 0\.3 s"):
        fit(sample, max_seconds=0.3, **options)
    assert time.process_time() - started < 1


def test_the_best_model_so_far_outlives_the_limit(monkeypatch):
    rng = random.Random(0)
    sample = Sample({word: rng.random() < 0.5 for word in random_words(60, 0)})
    ticks = count()
    monkeypatch.setattr("lstar.passive.deadline.time", SimpleNamespace(monotonic=ticks.__next__))
    assert not fit(sample, max_seconds=1e9).out_of_time
    found = fit(sample, max_seconds=next(ticks) / 2)
    assert (found.out_of_time, sample.errors(found.automaton)) == (True, [])


@given(st.lists(WORDS, min_size=1), st.integers(1, 30))
def test_too_many_prefixes_are_counted_exactly(given_words, most):
    prefixes = {word[:n] for word in given_words for n in range(1, len(word) + 1)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(graph, "MAX_NODES", most)
        with pytest.raises(TooLargeError) if len(prefixes) > most else nullcontext():
            graph.check_size(lstar.Dfa, Alphabet("ab"), dict.fromkeys(given_words))


def test_mislabelled_words_are_found():
    target = random_machine(lstar.Dfa, 15, 2, seed=4).minimize()
    known = random_words(2500, 2)
    flipped = set(random.Random(0).sample(known, 20))
    sample = Sample([(word, target.accepts(word) != (word in flipped)) for word in known])
    model = fit(sample, mislabelled=25).automaton
    assert same(model, target)
    assert set(sample.errors(model)) == flipped


def test_sparse_protocols_are_learned_from_the_paths_of_accepted_words():
    target = lstar.from_regex("o(rc?|w(f|x)|s[tu]+v)*(q|ek)", "ocrwfxstuvqek")
    positive = target.sample(150, range(2, 12), seed=1)
    negative = [word for word in (w[1:] for w in positive[:20]) if not target.accepts(word)]
    sample = Sample([(w, w in positive) for w in positive + negative], alphabet=target.alphabet)
    model = fit(sample).automaton
    fresh = target.sample(200, range(2, 12), seed=2)
    near = fresh + [word[:n] + word[n + 1 :] for word in fresh[:50] for n in range(len(word))]
    by_labels = fit(sample, method="edsm").automaton
    errors = [(dfa.classify(near) != target.classify(near)).mean() for dfa in (model, by_labels)]
    assert errors[0] < min(errors[1], 0.05)


def local_view(word, k):
    padded = "^" * (k - 1) + word + "$"
    return {padded[i : i + k] for i in range(len(padded) - k + 1)}


@given(st.lists(WORDS, min_size=1, max_size=6), st.integers(1, 4))
def test_k_testable_is_its_definition(positive, k):
    dfa = lstar.infer(positive, alphabet="ab", k=k)
    seen = set().union(*(local_view(word, k) for word in positive))
    assert all(dfa.accepts(word) == (local_view(word, k) <= seen) for word in words("ab", 7))


FUNCTIONS = {
    "0-reversible": ({"method": "reversible", "k": 0}, lambda word: ""),
    "2-reversible": ({"method": "reversible", "k": 2}, lambda word: word[-2:]),
    "terminal": ({"method": "distinguishable"}, frozenset),
    "parity": ({"distinguish": lambda word: len(word) % 2}, lambda word: len(word) % 2),
}


def naive_closure(positive, function):
    """Fernau's rules on classes of prefixes, applied until nothing changes."""
    block = {word[:n]: word[:n] for word in positive for n in range(len(word) + 1)}
    while True:
        moves = {(block[w[:-1]], w[-1], block[w]) for w in block if w}
        moves |= {(block[w], "$", None) for w in positive}
        joins = (
            (t, u) if p == q else (p, q)
            for (p, a, t), (q, b, u) in product(moves, moves)
            if a == b and (p == q) != (t == u) and function(p) == function(q)
        )
        if (join := next(joins, None)) is None:
            return block[""], {(p, a): t for p, a, t in moves}
        block = {word: join[0] if b == join[1] else b for word, b in block.items()}


@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from(sorted(FUNCTIONS)))
def test_distinguishable_languages_are_identified(positive, name):
    options, function = FUNCTIONS[name]
    target = lstar.infer(positive, alphabet="ab", **options)
    start, moves = naive_closure(positive, function)
    for word in words("ab", 6):
        state = start
        for symbol in word:
            state = moves.get((state, symbol), "dead")
        assert target.accepts(word) == ((state, "$") in moves)
    # `target` is of the class, so its short words must give it back, and no more.
    longest = max(map(len, positive))
    text = [word for word in words("ab", longest) if target.accepts(word)]
    assert same(lstar.infer(text, alphabet="ab", **options), target)


@pytest.mark.parametrize(
    ("pattern", "options"),
    [
        ("(b*ab*a)*b*", {"method": "reversible", "k": 0}),
        ("a*b+", {"method": "reversible"}),
        ("(ab|ac)+d?", {}),
        ("(aab)+", {}),
    ],
)
def test_known_languages_from_accepted_words(pattern, options):
    alphabet = "".join(sorted(set(pattern) & set("abcd")))
    target = lstar.from_regex(pattern, alphabet)
    positive = [word for _, word in zip(range(60), target.words(), strict=False)]
    assert same(lstar.infer(positive, **options), target)


@given(st.lists(WORDS, min_size=1))
def test_the_default_never_accepts_everything(positive):
    dfa = lstar.infer([*positive, *words("ab", 2)])
    assert dfa.classify(positive).all()
    assert not dfa.accepting.all()


def test_unseen_moves_give_none():
    model = fit(Sample([("ab", "xy"), ("abab", "xyxy")], lstar.Mealy)).automaton
    assert model.run("ab") == ("x", "y")
    assert fit(Sample({"a": 1}, lstar.Moore, "ab")).automaton.output("b") is None


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: lstar.infer(["a"], ["a"]), "'a' is both accepted and rejected"),
        (lambda: lstar.infer("ab", []), "lists of words"),
        (lambda: lstar.infer([1], [2]), "sequence of symbols"),
        (lambda: lstar.infer([""], []), "no alphabet"),
        (lambda: lstar.infer(["a"], method="rpni"), "without a rejected word"),
        (lambda: lstar.infer(["a"], ["b"], method="best"), "must be one of"),
        (lambda: lstar.infer(["a"], ["b"], method="edsm", k=2), "k goes with"),
        (lambda: lstar.infer(["a"], ["b"], mislabelled=-1), "from 0"),
        (lambda: lstar.infer(["aa"], ["aaa"], k=2), "has the rejected word 'aaa'"),
        (lambda: lstar.infer(["ab"], ["c"], alphabet="ab"), "not in the alphabet"),
        (lambda: lstar.infer(["aab", "b"], distinguish=lambda w: len(w) > 2), "not distinguishing"),
        (lambda: Sample([("ab", "xy"), ("aa", "zy")], lstar.Mealy), "'a' has two outputs"),
        (lambda: Sample([("ab", "x")], lstar.Mealy), "needs 2 outputs"),
        (lambda: Sample([("ab", "no")]), "not true or false"),
        (lambda: Sample({"a": 1, "b": 0}).split(0.1), "leaves one part empty"),
    ],
)
def test_refusals(job, message):
    with pytest.raises(InputError, match=re.escape(message)):
        job()


def test_a_held_out_word_is_never_learned_from():
    kept, held = Sample([(word, True) for word in [*words("ab", 4)] * 3]).split(0.2)
    assert (len(kept), len(held)) == (25, 6)
    assert not set(kept.positive) & set(held.positive)


def test_a_sample_is_the_source_of_a_pac_test():
    sample = Sample([(word, word.endswith("ab")) for word in random_words(900, 4)])
    teacher = oracles.PacTeacher(
        lambda word: word.endswith("ab"), "ab", 0.05, 0.05, source=sample.shuffled()
    )
    result = lstar.learn(teacher)
    assert result.guarantee.distribution == "your labelled words"
    assert same(result.automaton, lstar.from_regex(".*ab", "ab"))


@given(st.lists(WORDS))
def test_a_sample_counts_its_words_however_they_are_spelled(given_words):
    spelled = [list(word) if n % 2 else word for n, word in enumerate(given_words)]
    sample = Sample([(word, True) for word in spelled], alphabet="ab")
    assert sample.counts == sample.shuffled().counts == Counter(given_words)


@given(st.lists(st.lists(st.tuples(st.integers(0, 1), st.sampled_from([None, "x", "y"])))))
def test_the_observation_tree_counts_every_output(runs):
    tree, seen = ObservationTree(lstar.Mealy), defaultdict(list)
    for run in runs:
        word, trace = tuple(a for a, _ in run), [output for _, output in run]
        tree.add(word, trace)
        for length, output in enumerate(trace, 1):
            seen[word[:length]].append(output)
    for word, outputs in seen.items():
        assert tree.frequencies(word) == Counter(outputs)
        assert tree.trace(word)[-1] == next(iter(tree.frequencies(word))) == outputs[0]
    assert tree.frequencies(()) == tree.frequencies((2,)) == {}


def test_fit_gives_a_result():
    sample = Sample([(f"{n:b}", n % 3 == 0) for n in range(200)], notes=["A note."])
    found = fit(sample, method="rpni")
    assert isinstance(found, lstar.Result)
    assert list(found.summary()) == ["Learned", "Method", "Agrees", "Guarantee", "Note"]
    assert "Agrees: with all 200 distinct words that it learned from.\n" in str(found)
    facts = {"states": 3, "method": "rpni", "words": 200, "disagrees": [], "guarantee": None}
    assert facts.items() <= found.to_dict().items()
