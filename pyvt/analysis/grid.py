"""Which of the envelope's frequencies a sample rate has, and the mel-cepstral basis on them."""

from functools import lru_cache

import numpy as np

from pyvt._checks import Doubles
from pyvt._native import ALPHA, FREQUENCIES, SPEECH_BAND_HZ, all_pass, grid_points


def frequencies(sample_rate: int) -> Doubles:
    """The grid in Hz. A lower rate's grid is the start of a higher rate's."""
    return FREQUENCIES[: grid_points(sample_rate)]


def band_hz(points: int, oversampling: int = 1) -> Doubles:
    """The grid's first `points` frequencies, with each step cut into `oversampling`."""
    places = np.arange(oversampling * (points - 1) + 1) / oversampling
    return np.interp(places, np.arange(points), FREQUENCIES[:points])


@lru_cache(maxsize=32)
def cepstral_basis(
    points: int, order: int, alpha: float = ALPHA, oversampling: int = 1
) -> tuple[Doubles, Doubles]:
    """Matrices from an envelope on `band_hz(points, oversampling)` to mel-cepstra, and back.

    The log amplitude is the sum of `c[m] cos(m w)`, as in SPTK, where `w` is the warped frequency
    and runs to pi at the last point.
    """
    warped = all_pass(band_hz(points, oversampling) * (np.pi / SPEECH_BAND_HZ), alpha)
    warped *= np.pi / warped[-1]
    back = np.cos(np.outer(np.arange(order + 1), warped))
    spans = np.sqrt(np.convolve(np.diff(warped), [1, 1]))
    return spans[:, None] * np.linalg.pinv(back * spans, rcond=0.05), back
