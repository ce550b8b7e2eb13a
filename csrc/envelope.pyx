"""The spectral envelope: a window of three periods, and power averaged over one harmonic spacing.

Three periods under a Hann window have the same power wherever the pulses fall, and a band as wide
as F0 holds one harmonic wherever it lies, so neither the time nor the frequency ripple remains.
"""

cimport cython

import numpy as np

from pyvt._native.rows cimport MOST_LANES

cdef extern from "simd/envelope.h" nogil:
    void hann_frame "CHOSEN(hann_frame)"(float*, float*, const float*, int, float, int)
    void running_power "CHOSEN(running_power)"(double*, float*, const float*, int)
    void band_levels "CHOSEN(band_levels)"(
        float*, const double*, const float*, const float*, const float*, float, float, int, int
    )

cdef float UNVOICED_HZ = 160  # stands in for F0 in noise: a window of 19 ms


@cython.final
cdef class EnvelopeMeter:
    """Measures ln of the amplitude density (per root Hz, on two sides) at `frequencies`."""

    def __init__(self, int sample_rate, int hop, frequencies):
        self.sample_rate, self.hop, self.points = sample_rate, hop, len(frequencies)
        self.fft = Fft(2 * ENVELOPE_DELAY * hop)
        self.arena = Arena()
        centres = frequencies * (self.fft.size / self.sample_rate)
        self.centres = self.arena.copy(centres)
        self.widths = self.arena.floats(self.points)
        for i in range(1, self.points):
            self.widths[i] = self.centres[i] - self.centres[i - 1]
        self.frame = self.arena.floats(self.fft.size)
        self.window = self.arena.floats(self.fft.size)
        self.re = self.arena.floats(self.fft.bins)
        self.im = self.arena.floats(self.fft.bins)
        self.totals = <double*>self.arena.take((self.fft.bins + MOST_LANES) * sizeof(double))

    cdef void measure(self, const float* centre, float f0, float* out) noexcept nogil:
        if not f0:
            f0 = UNVOICED_HZ
        cdef float width = min(3 * self.sample_rate / f0, 2 * ENVELOPE_DELAY * self.hop - 1)
        hann_frame(self.frame, self.window, centre, <int>(width / 2), width, self.fft.size)
        self.fft.forward(self.frame, self.re, self.im)
        running_power(self.totals, self.re, self.im, self.fft.bins)
        band_levels(
            out, self.totals, self.re, self.centres, self.widths,
            f0 * self.fft.size / self.sample_rate,
            1 / (0.375 * width * self.sample_rate),  # a Hann window's mean square is 3/8
            self.fft.bins, self.points,
        )

    def track(self, audio, const Py_ssize_t[::1] centres, const float[::1] f0):
        """One row for each of `centres`, which are samples of `audio`."""
        cdef Py_ssize_t i, margin = ENVELOPE_DELAY * self.hop
        cdef const float[::1] samples = np.pad(audio, margin)
        result = np.empty((len(centres), self.points), np.float32)
        cdef float[:, ::1] rows = result
        with nogil:
            for i in range(centres.shape[0]):
                self.measure(&samples[margin + centres[i]], f0[i], &rows[i, 0])
        return result
