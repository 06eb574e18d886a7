import importlib
import threading
import time

import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core import workers


@pytest.fixture(autouse=True)
def two_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    importlib.reload(workers)  # for workers that start now
    yield
    torch.set_num_threads(before)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 3), max_size=12))
def test_results_keep_their_order(waits):
    assert list(workers.in_pairs(lambda wait: time.sleep(wait / 1000) or wait, waits)) == waits


def test_two_run_at_once_on_half_the_threads_and_other_threads_keep_theirs():
    both, later = threading.Barrier(2), []

    def work(batch):
        if batch:
            both.wait(10)
        return torch.get_num_threads()

    assert list(workers.in_pairs(work, range(3))) == [2, 1, 1]
    (thread := threading.Thread(target=lambda: later.append(torch.get_num_threads()))).start()
    thread.join()
    assert later == [2]


def test_a_failure_reaches_the_caller_and_leaves_nothing_running():
    begun, ended = [], []

    def work(batch):
        begun.append(batch)
        time.sleep(0.02 * (batch > 3))
        ended.append(batch)
        return 1 / (batch - 3)

    with pytest.raises(ZeroDivisionError):
        list(workers.in_pairs(work, range(99)))
    assert sorted(begun) == sorted(ended) and len(begun) < 8
