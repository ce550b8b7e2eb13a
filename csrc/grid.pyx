"""The frequencies at which envelopes are sampled, and arithmetic on such envelopes."""

from libc.math cimport logf
from libc.string cimport memcpy

import numpy as np

from pyvt._native.rows cimport MOST_LANES, row_dot, row_exp

cdef extern from "simd/grid.h" nogil:
    void add_relief "CHOSEN(add_relief)"(float*, const float*, int, int, float, float, int)

SPEECH_BAND_HZ = 8000.0  # what mel-cepstra describe, at any rate that reaches it
SPEECH_POINTS = 80  # twice the usual cepstral order: 41 Hz apart at 0 and 248 Hz at 8 kHz
ALPHA = 0.42  # the all-pass constant that best fits the mel scale up to 8 kHz
cdef int FIRST_FORMANT = 5  # the point at 200 Hz: below it, an envelope has no formant to sharpen
cdef float[MOST_POINTS] SPANS_HZ


def all_pass(radians, alpha):
    """Warp frequencies towards the mel scale; `-alpha` undoes it."""
    return radians + 2 * np.arctan2(alpha * np.sin(radians), 1 - alpha * np.cos(radians))


cdef _frequencies():
    """Even on the warped scale through the speech band, then at equal ratios to 24 kHz."""
    speech = all_pass(np.linspace(0, np.pi, SPEECH_POINTS), -ALPHA) / np.pi
    air = 3 ** np.linspace(0, 1, MOST_POINTS - SPEECH_POINTS + 1)[1:]
    grid = (np.append(speech, air) * SPEECH_BAND_HZ).round(6)
    grid.flags.writeable = False
    return grid


FREQUENCIES = _frequencies()
GRID_HZ[:] = FREQUENCIES.tolist()
SPANS_HZ[:] = np.gradient(FREQUENCIES).tolist()


cdef float loudness(const float* envelope, int points) noexcept nogil:
    """ln of the amplitude of the first `points` points together."""
    cdef float[MOST_POINTS] power
    row_exp(power, envelope, 2, points)
    return 0.5 * logf(row_dot(power, SPANS_HZ, points))


cdef void sharpen(
    float* envelope, int points, int reach, float peaks, float valleys
) noexcept nogil:
    """Raise peaks and deepen valleys by these shares of their relief within `reach` points."""
    cdef float[MOST_POINTS + 2 * MOST_REACH + MOST_LANES] margined
    cdef int i
    for i in range(MOST_REACH):
        margined[i] = envelope[0]
    memcpy(&margined[MOST_REACH], envelope, points * sizeof(float))
    for i in range(MOST_REACH + MOST_LANES):
        margined[MOST_REACH + points + i] = envelope[points - 1]
    add_relief(envelope, &margined[MOST_REACH], reach, FIRST_FORMANT, peaks, valleys, points)
