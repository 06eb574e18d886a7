"""Timing a function in a process of its own, and printing it beside a baseline."""

import multiprocessing
import os
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

FLOAT32 = {"PASSERBY_PRECISION": "float32"}


class Run(NamedTuple):
    value: Any
    seconds: float  # of the whole process
    gigabytes: float  # at its peak


def peak_gigabytes(pid="self"):
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e9


def _with_peak(function, args):
    return function(*args), peak_gigabytes()


def apart(function, *args, **variables):
    began = time.perf_counter()
    with mock.patch.dict(os.environ, variables), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        value, peak = pool.submit(_with_peak, function, args).result()
    return Run(value, time.perf_counter() - began, peak)


def timed(work, cases=(None,)):
    """The median time of `work` over the cases, and what it gave for each."""
    times, results = [], []
    for case in cases:
        began = time.perf_counter()
        results.append(work(case))
        times.append(time.perf_counter() - began)
    return statistics.median(times), results


def passerby(*args):
    """The command, in this process."""
    from core.cli import main

    assert main([str(arg) for arg in args]) == 0


def versus(work, target, baseline, ours, note=""):
    """Each side is its seconds and its peak in gigabytes."""
    sides = (f"{seconds:.3g} s, {peak:.2f} GB" for seconds, peak in (baseline, ours))
    ratio = baseline[0] / ours[0]
    verdict = f"{ratio:.2f}x, {'meets' if ratio >= target else 'MISSES'} {target}x"
    print(work, "baseline {}, Passerby {}".format(*sides), verdict, *[note] * bool(note), sep=" | ", flush=True)
