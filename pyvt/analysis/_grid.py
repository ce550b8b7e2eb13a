"""The frequencies at which envelopes are sampled, and the mel-cepstral basis on them."""

from functools import lru_cache

import numpy as np

from pyvt._checks import Doubles

SPEECH_BAND_HZ = 8000.0  # what mel-cepstra describe, at any rate that reaches it
ALPHA = 0.42  # the all-pass constant that best fits the mel scale up to 8 kHz
SPEECH_POINTS = 80  # twice the usual cepstral order: 41 Hz apart at 0 and 248 Hz at 8 kHz
USABLE_BAND = 0.94  # of half the sample rate
AIR_POINTS = 16  # from there to 24 kHz, at equal ratios


def all_pass(radians: Doubles, alpha: float) -> Doubles:
    """Warp frequencies towards the mel scale; `-alpha` undoes it."""
    warped: Doubles = radians + 2 * np.arctan2(alpha * np.sin(radians), 1 - alpha * np.cos(radians))
    return warped


@lru_cache(maxsize=32)
def frequencies(sample_rate: int) -> Doubles:
    """The grid in Hz. A lower rate's grid is the start of a higher rate's."""
    speech = all_pass(np.linspace(0, np.pi, SPEECH_POINTS), -ALPHA) / np.pi
    air = np.geomspace(1, 3, AIR_POINTS + 1)[1:]
    grid: Doubles = (np.append(speech, air) * SPEECH_BAND_HZ).round(6)
    grid = grid[grid <= sample_rate / 2]
    grid.flags.writeable = False
    return grid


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
    warped = all_pass(grid * (np.pi / 8000), alpha)
    warped *= np.pi / warped[-1]
    back = np.cos(np.outer(np.arange(order + 1), warped))
    spans = np.sqrt(np.convolve(np.diff(warped), [1, 1]))
    return spans[:, None] * np.linalg.pinv(back * spans, rcond=0.05), back
