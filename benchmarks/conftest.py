"""Runs both sides of each job on one thread, and prints the results as a table."""

import time
from collections import defaultdict

import numpy as np
import pytest
from harness import seconds
from threadpoolctl import threadpool_limits

from pyvt.evaluation.tables import text_table
from pyvt.kernels import SIMD_LEVEL

SLOW_S = 1  # a call that takes longer is timed once
TIMES = defaultdict(dict)  # each job's least seconds, by side
MULTIPLY_ADDS = {}  # that a job can't do without
FIGURES = defaultdict(list)  # rows of text, by their table's header


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture
def race(benchmark, side):
    """`race(job, same, pyvt=call, peer=call)` times one side, once `same(ours, theirs)` holds."""

    def run(job, same, multiply_adds=None, **calls):
        start = time.perf_counter()
        ours = calls["pyvt"]()
        theirs = ours if side == "pyvt" else calls[side]()
        slow = time.perf_counter() - start > SLOW_S
        assert same(ours, theirs), f"pyvt and {side} did different jobs"
        benchmark.group = job
        if slow:
            benchmark.pedantic(calls[side], rounds=1 + 2 * (side == "pyvt"))
        else:
            benchmark(calls[side])
        if benchmark.stats:
            TIMES[job][side] = benchmark.stats.stats.min
            MULTIPLY_ADDS[job] = multiply_adds

    return run


@pytest.fixture
def figure():
    """`figure(what, measured, aim)` adds a row of text to a table below the races'."""

    def add(*cells, header=("figure", "measured", "aim")):
        FIGURES[header].append(cells + ("",) * (len(header) - len(cells)))

    return add


def multiply_adds_per_second(size=960):
    """The core's rate in OpenBLAS's float32 matrix product."""
    a, b = np.ones((2, size, size), np.float32)
    with threadpool_limits(1):
        return size**3 / seconds(lambda: a @ b, repeat=20)


def milliseconds(elapsed):
    return np.format_float_positional(1000 * elapsed, 3, fractional=False, trim="-")


def pytest_terminal_summary(terminalreporter):
    peak = multiply_adds_per_second()
    rows = [("job", "fastest peer", "peer ms", "pyvt ms", "ratio", "of peak")]
    for job, times in TIMES.items():
        if (ours := times.pop("pyvt", None)) and times:
            peer = min(times, key=times.get)
            both = milliseconds(times[peer]), milliseconds(ours)
            share = f"{MULTIPLY_ADDS[job] / ours / peak:.0%}" if MULTIPLY_ADDS[job] else ""
            rows.append((job, peer, *both, f"{times[peer] / ours:.1f}x", share))
    terminalreporter.section(f"SIMD level {SIMD_LEVEL}; peak {peak / 1e9:.0f} G multiply-adds/s")
    if rows[1:]:
        terminalreporter.line(text_table(rows, 2) + "\n")
    for header, figures in FIGURES.items():
        terminalreporter.line(text_table([header, *figures]) + "\n")
