"""Which of the envelope's frequencies a sample rate has, and the mel-cepstral basis on them."""

from functools import lru_cache

import numpy as np

from pyvt._checks import Doubles
from pyvt._native.grid import ALPHA as ALPHA
from pyvt._native.grid import FREQUENCIES, SPEECH_BAND_HZ, all_pass
from pyvt._native.grid import SPEECH_POINTS as SPEECH_POINTS

USABLE_BAND = 0.94  # of half the sample rate


def frequencies(sample_rate: int) -> Doubles:
    """The grid in Hz. A lower rate's grid is the start of a higher rate's."""
    return FREQUENCIES[: FREQUENCIES.searchsorted(sample_rate / 2, "right")]


def band_points(sample_rate: int) -> int:
    """How many of the grid's points mel-cepstra describe."""
    return min(SPEECH_POINTS, len(frequencies(sample_rate)))


def usable_points(sample_rate: int) -> int:
    """How many of those lie below the roll-off of a recorder or a resampler."""
    return int(np.searchsorted(frequencies(16_000), USABLE_BAND * min(sample_rate, 16_000) / 2))


@lru_cache(maxsize=32)
def cepstral_basis(points: int, order: int, alpha: float = ALPHA) -> tuple[Doubles, Doubles]:
    """Matrices from an envelope's first `points` points to mel-cepstra, and back.

    The log amplitude is the sum of `c[m] cos(m w)`, as in SPTK, where `w` is the warped frequency
    and runs to pi at the last point.
    """
    grid = frequencies(16_000)[:points]
    warped = all_pass(grid * (np.pi / SPEECH_BAND_HZ), alpha)
    warped *= np.pi / warped[-1]
    back = np.cos(np.outer(np.arange(order + 1), warped))
    spans = np.sqrt(np.convolve(np.diff(warped), [1, 1]))
    return spans[:, None] * np.linalg.pinv(back * spans, rcond=0.05), back
