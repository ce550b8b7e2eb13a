"""Denormals are slow, so native code takes them for zero, and leaves the caller's mode alone."""

import numpy as np
import pytest

import pyvt
from pyvt import kernels

TINY = np.random.default_rng(0).uniform(1e-40, 1e-39, (2000, 2)).astype(np.float32)
LINE = kernels.Gmm([1], [[0, 0]], [[[1, 0.5], [0.5, 1]]])
CALLS = {
    "TimeStretch": lambda: pyvt.TimeStretch(0.5)(TINY, 8000),
    "psola": lambda: kernels.psola(TINY, [100, 200, 300], [150.5, 250.5]),
    "dfw": lambda: kernels.dfw(TINY.T, [1000], [1200], 8000),
    "dtw": lambda: kernels.dtw(TINY * np.float32(1e19), TINY, multiscale=True).cost,
    "regress": lambda: LINE.regress(TINY[:, :1]),
}


@pytest.mark.parametrize("name", CALLS)
def test_denormals_are_flushed_for_the_call_only(name):
    assert not np.any(CALLS[name]())
    assert (TINY * np.float32(2)).view(np.int32).all()
