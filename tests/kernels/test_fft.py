import numpy as np
import pytest

from pyvt._native import Fft


@pytest.mark.parametrize("size", 2 ** np.arange(7, 14))
def test_matches_numpy(size):
    frames = np.random.default_rng(size).normal(size=(3, size)).astype(np.float32)
    parts = Fft(size).spectra(frames)
    np.testing.assert_allclose(parts[:, 0] + 1j * parts[:, 1], np.fft.rfft(frames), atol=2e-4)
