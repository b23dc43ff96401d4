"""Limits, crashes, hangs and flaky answers."""

import random
import re
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from machines import INT, INT_ALPHABET, Counting, same

import lstar
import oracles
from lstar.errors import BoxError, FlakyError, Interrupted

TEACHERS = pytest.mark.parametrize("teacher", [oracles.BlackBoxTeacher, oracles.PacTeacher])
WORKERS = pytest.mark.parametrize("workers", [1, 4])
is_int = oracles.parses(int)


@TEACHERS
@pytest.mark.parametrize("options", [{}, {"workers": 4}, {"votes": 2}], ids=str)
@pytest.mark.parametrize("limit", [0, 50, 400])
def test_max_queries_is_hard(teacher, options, limit):
    box = Counting(is_int)
    result = lstar.learn(teacher(box, INT_ALPHABET, **options), max_queries=limit)
    assert (result.stop, result.guarantee) == ("max_queries", None)
    assert result.cost.calls == len(box.asked) <= limit


@pytest.fixture
def hang():
    release = threading.Event()
    yield lambda: release.wait(60)
    release.set()


@WORKERS
def test_max_seconds_ends_even_a_call_that_hangs(workers, hang):
    teacher = oracles.BlackBoxTeacher(lambda word: hang(), "ab", workers=workers, timeout=None)
    result = lstar.learn(teacher, max_seconds=0.2)
    assert result.stop == "max_seconds"
    assert result.cost.seconds < 30


@WORKERS
def test_a_hang_names_the_word(workers, hang):
    parser = oracles.parses(lambda word: hang() if word == "-7" else int(word), Exception)
    with pytest.raises(BoxError, match=r"'-7'.* no answer within 0\.3 s") as caught:
        lstar.learn(oracles.BlackBoxTeacher(parser, INT_ALPHABET, timeout=0.3, workers=workers))
    assert caught.value.word == "-7"


def test_a_hang_outside_the_main_thread(hang):
    teacher = oracles.BlackBoxTeacher(lambda word: hang(), "ab", timeout=0.1)
    with ThreadPoolExecutor() as pool, pytest.raises(BoxError, match="no answer"):
        pool.submit(lstar.learn, teacher).result()


def test_a_runaway_regex_is_interrupted():
    teacher = oracles.BlackBoxTeacher(
        re.compile("(a+)+").fullmatch, "ab", ["a" * 60 + "b"], timeout=0.2
    )
    with pytest.raises(BoxError, match="no answer"):
        lstar.learn(teacher)


def test_a_swallowed_timeout_is_not_an_answer():
    def stubborn(word):
        try:
            time.sleep(60)
        except BaseException:
            return False

    with pytest.raises(BoxError, match="no answer"):
        lstar.learn(oracles.BlackBoxTeacher(stubborn, "ab", timeout=0.1))


def cancelling():
    signal.alarm(0)
    time.sleep(20)


def cancelling_and_computing():
    signal.alarm(0)
    re.fullmatch("(a+)+", "a" * 29 + "b")


def ignoring():
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    time.sleep(20)


def blocking():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    time.sleep(20)


def blocking_all_and_computing():
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    for _ in range(10**9):
        pass


def retrying():
    for _ in range(40):
        try:
            time.sleep(20)
        except BaseException:
            continue


@pytest.mark.parametrize(
    "hang",
    [
        cancelling,
        cancelling_and_computing,
        ignoring,
        blocking,
        blocking_all_and_computing,
        retrying,
    ],
)
def test_the_timeout_holds_whatever_the_box_does_with_signals(hang):
    handler, tracer = signal.getsignal(signal.SIGALRM), sys.gettrace()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    try:
        with pytest.raises(BoxError, match="no answer") as caught:
            lstar.learn(oracles.BlackBoxTeacher(lambda _: hang(), "ab", timeout=0.1))
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGALRM, handler)
    assert caught.value.result.cost.seconds < 5
    assert sys.gettrace() is tracer


def test_the_users_own_alarm_survives():
    def handler(*_):
        pytest.fail("the alarm rang early")

    before = signal.signal(signal.SIGALRM, handler)
    signal.alarm(500)
    try:
        lstar.learn(oracles.PacTeacher(is_int, INT_ALPHABET))
        assert signal.getsignal(signal.SIGALRM) is handler
    finally:
        left = signal.alarm(0)
        signal.signal(signal.SIGALRM, before)
    assert 400 < left <= 500


@WORKERS
@pytest.mark.parametrize(
    ("fault", "raised"),
    [(ZeroDivisionError, BoxError), (SystemExit, BoxError), (KeyboardInterrupt, Interrupted)],
)
def test_a_fault_keeps_the_hypothesis_and_every_answer(workers, fault, raised):
    answered, faults = [], [fault]

    def box(word):
        if len(answered) >= 900 and faults:
            raise faults.pop()
        answered.append(word)
        return is_int(word)

    teacher = oracles.BlackBoxTeacher(box, INT_ALPHABET, workers=workers)
    with pytest.raises(raised) as caught:
        lstar.learn(teacher)
    so_far = caught.value.result
    assert (so_far.automaton.size, so_far.guarantee) == (5, None)
    result = lstar.learn(teacher)
    assert same(result.automaton, INT)
    assert len(answered) - len(set(answered)) == so_far.cost.checks + result.cost.checks


def flaky(seed, chance=1 / 500):
    rng = random.Random(seed)
    return lambda word: is_int(word) != (rng.random() < chance)


def test_a_flaky_box_never_gives_a_wrong_success():
    errors = []
    for seed in range(40):
        try:
            result = lstar.learn(oracles.BlackBoxTeacher(flaky(seed), INT_ALPHABET, seed=seed))
        except FlakyError as error:
            errors.append(error)
        else:
            assert same(result.automaton, INT)
    assert errors
    assert all(repr(error.word)[:30] in str(error) for error in errors)


def test_one_wrong_answer_at_any_early_moment_is_caught():
    for moment in range(0, 160, 2):
        box = Counting(None)
        box.function = lambda word, box=box, at=moment: is_int(word) != (len(box.asked) == at)
        try:
            result = lstar.learn(oracles.BlackBoxTeacher(box, INT_ALPHABET, effort=0.3))
        except FlakyError:
            continue
        assert same(result.automaton, INT)


@pytest.mark.parametrize(("votes", "chance"), [(2, 1 / 500), (3, 1 / 500), (2, 1 / 60)])
@pytest.mark.parametrize("seed", range(2))
def test_votes_give_the_right_model(votes, chance, seed):
    teacher = oracles.BlackBoxTeacher(flaky(seed, chance), INT_ALPHABET, votes=votes)
    assert same(lstar.learn(teacher).automaton, INT)


@pytest.mark.parametrize(("votes", "chance"), [(2, 0.05), (3, 0.12)])
def test_votes_rise_with_the_noise(votes, chance):
    teacher = oracles.BlackBoxTeacher(flaky(0, chance), INT_ALPHABET, votes=votes)
    assert same(lstar.learn(teacher, max_queries=100_000).automaton, INT)


def test_too_much_noise_stops_soon_with_votes_that_suffice():
    def learn(votes):
        teacher = oracles.BlackBoxTeacher(flaky(0, 0.28), INT_ALPHABET, effort=0.3, votes=votes)
        return lstar.learn(teacher, max_queries=200_000)

    with pytest.raises(FlakyError, match="are outvoted") as caught:
        learn(2)
    assert caught.value.result.cost.calls < 3000
    assert same(learn(int(re.search(r"votes=(\d+)", str(caught.value))[1])).automaton, INT)


def test_answers_that_never_agree_are_an_error():
    with pytest.raises(FlakyError):
        lstar.learn(oracles.BlackBoxTeacher(lambda _: random.random(), "ab", votes=2))
