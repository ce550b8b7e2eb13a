"""Resonances of each frame below a few ceilings, by selective linear prediction (Makhoul, 1975).

One power spectrum serves every ceiling. Its cosine transform up to a ceiling is the
autocorrelation that the frame would have if it were resampled to twice that ceiling.
"""

cimport cython
from libc.math cimport M_PI, atan2f, logf

from functools import lru_cache

import numpy as np

from pyvt._native.arena cimport Arena
from pyvt._native.batch cimport BATCH, Row
from pyvt._native.fft cimport Fft
from pyvt._native.lpc cimport levinson
from pyvt._native.roots cimport find_roots
from pyvt._native.rows cimport padded, row_dot, row_times_matrix

cdef extern from "simd/formants.h" nogil:
    enum:
        CEILINGS
        POLES
    void window_frame "CHOSEN(window_frame)"(float*, const float*, const float*, float, int)
    void bin_powers "CHOSEN(bin_powers)"(float*, const float*, int)

cdef enum:
    ORDER = 11  # five pairs of poles, and one pole for the tilt
    LAGS = ORDER + 1

cdef double WINDOW_S = 0.03  # two periods of a low voice
cdef double EMPHASIS_HZ = 270  # a rise of 6 dB an octave from here undoes the glottal tilt
cdef double NOISE_FLOOR = 1e-4  # share of the power; keeps poles away from empty bands
cdef double TOLERANCE = 3e-3  # a root's relative error: a few Hz
cdef float LEAST_HEIGHT = 0.02  # a root nearer the real axis is a tilt, not a resonance
cdef float LEAST_BANDWIDTH_HZ = 10  # less is the roots' error


@lru_cache(maxsize=16)
def _cosines(double bin_hz, int bins, ceilings):
    """The matrix from a power spectrum to each ceiling's pre-emphasised autocorrelation."""
    hz = np.arange(min(round(max(ceilings) / bin_hz) + 1, bins)) * bin_hz
    matrix = np.zeros((len(hz), padded(CEILINGS * LAGS)), np.float32)
    for i, ceiling in enumerate(ceilings):
        weights = np.clip((ceiling - hz) / bin_hz + 0.5, 0, 1) * (EMPHASIS_HZ**2 + hz**2)
        weights[0] /= 2
        columns = np.cos(np.outer(hz, np.arange(LAGS)) * (np.pi / ceiling))
        columns[:, 0] += NOISE_FLOOR
        matrix[:, i * LAGS : (i + 1) * LAGS] = columns * (weights / weights.sum())[:, None]
    return matrix


@cython.final
cdef class ResonanceMeter:
    """`spacings` are the Hz between neighbouring formants that each analysis expects."""

    cdef Arena arena
    cdef Fft fft
    cdef int width, bins
    cdef float ceilings[CEILINGS]
    cdef float window_sum
    cdef float* window
    cdef float* cosines
    cdef float* frame
    cdef float* re
    cdef float* im
    cdef float* lags
    cdef readonly int reach

    def __init__(self, int sample_rate, spacings):
        self.reach = round(WINDOW_S * sample_rate / 2)
        self.width = 2 * self.reach + 1
        self.fft = Fft(self.width)
        ceilings = tuple([spacing * POLES for spacing in spacings])
        for i in range(CEILINGS):
            self.ceilings[i] = ceilings[i]
        cosines = _cosines(sample_rate / <double>self.fft.size, self.fft.bins, ceilings)
        self.bins = len(cosines)
        window = np.hanning(self.width + 2)[1 : self.width + 1]
        self.window_sum = window.sum()
        self.arena = Arena()
        self.window = self.arena.copy(window)
        self.cosines = self.arena.copy(cosines)
        self.frame = self.arena.floats(self.fft.size)
        self.re = self.arena.floats(self.fft.bins)
        self.im = self.arena.floats(self.fft.bins)
        self.lags = self.arena.floats(padded(CEILINGS * LAGS))

    cdef void correlate(self, const float* start) noexcept nogil:
        cdef float offset = row_dot(start, self.window, self.width) / self.window_sum
        window_frame(self.frame, start, self.window, offset, self.width)
        self.fft.forward(self.frame, self.re, self.im)
        bin_powers(self.re, self.im, self.bins)
        row_times_matrix(self.lags, self.re, self.cosines, self.bins, padded(CEILINGS * LAGS))

    def measure(self, const float[::1] audio, const Py_ssize_t[::1] starts):
        """(frames, ceilings, 2, poles): rising frequencies, then bandwidths, in Hz; 0 is none.

        Each frame is the 2 * reach + 1 samples from its start.
        """
        result = np.zeros((len(starts), CEILINGS, 2, POLES), np.float32)
        cdef float[:, :, :, ::1] poles = result
        cdef Row correlations[CEILINGS * LAGS]
        cdef Row a[LAGS]
        cdef Row re[LAGS]
        cdef Row im[LAGS]
        cdef Py_ssize_t first = 0, count = starts.shape[0]
        cdef int f, i
        with nogil:
            while first < count:
                for f in range(BATCH):
                    if first + f < count:
                        self.correlate(&audio[starts[first + f]])
                    for i in range(CEILINGS * LAGS):
                        correlations[i][f] = self.lags[i]
                for i in range(CEILINGS):
                    levinson(a, correlations + i * LAGS, ORDER)
                    find_roots(re, im, a, ORDER, TOLERANCE)
                    for f in range(min(BATCH, count - first)):
                        list_poles(&poles[first + f, i, 0, 0], re, im, f, self.ceilings[i])
                first += BATCH
        return result


cdef void list_poles(float* hz, Row* re, Row* im, int f, float ceiling) noexcept nogil:
    cdef float* bandwidths = hz + POLES
    cdef float x, y, frequency
    cdef int root, i, found = 0
    for root in range(ORDER):
        x, y = re[root][f], im[root][f]
        if y > LEAST_HEIGHT and found < POLES:
            frequency = atan2f(y, x) * (ceiling / M_PI)
            i = found
            while i and hz[i - 1] > frequency:
                hz[i], bandwidths[i] = hz[i - 1], bandwidths[i - 1]
                i -= 1
            hz[i] = frequency
            bandwidths[i] = max(-logf(x * x + y * y) * (ceiling / M_PI), LEAST_BANDWIDTH_HZ)
            found += 1
