import asyncio
import multiprocessing
import os
import re
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from machines import INT, INT_ALPHABET, same

import lstar
import oracles
from lstar.errors import BoxError

is_int = oracles.parses(int)


def run(function, hints=False, **options):
    teacher = oracles.BlackBoxTeacher(function, INT_ALPHABET, effort=0.3, hints=hints, **options)
    result = lstar.learn(teacher)
    assert same(result.automaton, INT)
    return result.cost.calls, list(teacher.known)


async def async_int(word):
    await asyncio.sleep(0)
    return int(word)


def vectorised(words):
    return np.array([is_int(word) for word in words])


def test_every_way_of_calling_gives_the_same_run():
    alone = run(is_int)
    assert run(is_int, workers=5) == alone
    assert run(oracles.parses(async_int)) == alone
    assert run(oracles.parses(async_int), workers=5) == alone
    assert run(vectorised, batch=True) == alone
    assert run(vectorised, batch=3, workers=2) == alone
    with ThreadPoolExecutor(3) as pool:
        assert run(is_int, workers=pool) == alone
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert run(is_int, workers=pool) == alone
        matches = re.compile(r" *[+-]?\d+(_\d+)* *").fullmatch
        assert run(matches, workers=pool) == run(matches)


def test_hints_do_not_depend_on_the_workers():
    alone = run(is_int, hints=True)
    assert run(is_int, hints=True, workers=5) == alone
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert run(is_int, hints=True, workers=pool) == alone


def test_async_boxes_work_inside_a_running_loop():
    async def notebook_cell():
        return run(oracles.parses(async_int))

    assert asyncio.run(notebook_cell()) == run(is_int)


def test_workers_really_overlap_and_keep_to_their_number():
    inside, most, others = [], [], set(threading.enumerate())

    def box(word):
        inside.append(word)
        most.append(len(inside))
        time.sleep(0.001)
        inside.pop()
        return is_int(word)

    run(box, workers=4)
    assert max(most) == 4
    for thread in set(threading.enumerate()) - others:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.parametrize(
    "box", [lambda words: [], lambda words: True, lambda words: "x" * len(words)]
)
def test_a_batch_needs_one_answer_per_word(box):
    with pytest.raises(BoxError, match="not one answer per word"):
        run(box, batch=True)


@pytest.mark.filterwarnings("ignore")
def test_dask_survives_a_killed_worker():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        victim = min(client.run(os.getpid).values())
        teacher = oracles.BlackBoxTeacher(is_int, INT_ALPHABET, effort=0.3, workers=client)

        def kill_in_mid_run():
            while len(teacher.known) < 150:
                time.sleep(0.01)
            os.kill(victim, signal.SIGKILL)

        threading.Thread(target=kill_in_mid_run, daemon=True).start()
        result = lstar.learn(teacher)
        assert victim not in client.run(os.getpid).values()
    assert (result.cost.calls, list(teacher.known)) == run(is_int)
