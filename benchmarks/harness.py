"""What the benchmarks share: their speech and their clock."""

import time
import timeit
from functools import cache

import numpy as np
import pytest
from scipy.signal import resample_poly

import pyvt
from pyvt import demo

RATE = 16_000  # of the demo corpus


def against(*peers):
    """Run a test that calls `race` once for pyvt and once for each peer."""
    return pytest.mark.parametrize("side", ["pyvt", *peers])


def wide(*values):
    return pytest.param(*values, marks=pytest.mark.wide)


@cache
def sentences(folder):
    return [pyvt.read(path)[0] for path in sorted(folder.iterdir())]


def pairs(count):
    """The demo corpus's source and target sentences, repeated up to `count`."""
    takes = sentences(demo.ALICE), sentences(demo.BOB)
    return [[side[i % len(side)] for i in range(count)] for side in takes]


@cache
def speech(seconds, sample_rate=RATE):
    """The source speaker, as float32."""
    audio = resample_poly(np.concatenate(sentences(demo.ALICE)), sample_rate, RATE)
    return np.resize(audio.astype(np.float32), round(seconds * sample_rate))


@cache
def voice(method="auto"):
    if method == "learn":  # from enough speech to fill its table
        return pyvt.learn(3 * sentences(demo.BOB), sample_rate=RATE)
    return pyvt.train(demo.ALICE, demo.BOB, method=method)


def f0_hz(audio, sample_rate=RATE):
    f0 = pyvt.analysis.pitch(np.ravel(audio), sample_rate).f0
    return np.median(f0[f0 > 0])


def seconds(call, repeat=5, number=1, timer=time.process_time):
    """The least CPU time of a call."""
    return min(timeit.repeat(call, timer=timer, repeat=repeat, number=number)) / number
