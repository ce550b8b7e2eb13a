"""A minimum-phase filter that changes every hop, by overlap-add of two-hop Hann frames."""

cimport cython
from libc.math cimport sqrtf
from libc.string cimport memcpy, memset

from functools import lru_cache

import numpy as np

from pyvt._native.rows cimport MOST_LANES, row_add, row_add_line, row_dot

cdef extern from "simd/filter.h" nogil:
    void spread "CHOSEN(spread)"(float*, const float*, const float*, int)
    void complex_exp "CHOSEN(complex_exp)"(float*, float*, int)
    void complex_multiply "CHOSEN(complex_multiply)"(
        float*, float*, const float*, const float*, int
    )
    void apply_window "CHOSEN(apply_window)"(float*, const float*, const float*, int)
    void shift_and_add "CHOSEN(shift_and_add)"(float*, const float*, float, int, int)


cdef int FRAME_HOPS = 4  # at least: two of input, and 10 ms for a formant's ringing to die away


@lru_cache(maxsize=32)
def _tables(sample_rate, hop, size, frequencies):
    """Each bin's place among the frequencies, and the window."""
    grid = np.frombuffer(frequencies)
    bins = np.arange(size // 2 + MOST_LANES) * sample_rate / size
    window = np.sin(np.pi / 2 * np.arange(2 * hop) / hop) ** 2
    return np.interp(bins, grid, np.arange(len(grid))).astype("f4"), window.astype("f4")


@cython.final
cdef class Filter:
    """No frame comes out with more than `most_gain` times its amplitude."""

    def __init__(self, int sample_rate, int hop, int channels, frequencies, float most_gain):
        self.most_power = most_gain * most_gain
        self.fft = Fft(FRAME_HOPS * hop)
        self.hop, self.points = hop, len(frequencies)
        self.stride = self.fft.size + hop
        self.arena, self.tables = Arena(), Arena()
        places, window = _tables(sample_rate, hop, self.fft.size, frequencies.tobytes())
        self.places, self.window = self.tables.copy(places), self.tables.copy(window)
        self.gains = self.arena.floats(self.points + MOST_LANES + 1)
        self.frame = self.arena.floats(self.fft.size)
        self.work = self.arena.floats(self.fft.size)
        self.sums = self.arena.floats(channels * self.stride)
        self.zeros = self.arena.floats(self.fft.bins)
        self.re, self.im = self.arena.floats(self.fft.bins), self.arena.floats(self.fft.bins)
        self.response_re = self.arena.floats(self.fft.bins)
        self.response_im = self.arena.floats(self.fft.bins)

    cdef void design(self, const float* gains) noexcept nogil:
        """Take ln of the gain at each frequency. Its cepstrum, made causal, gives the phase."""
        cdef int half = self.fft.size // 2
        self.flat = row_dot(gains, gains, self.points) == 0
        if self.flat:
            return
        memcpy(self.gains, gains, self.points * sizeof(float))
        spread(self.re, self.gains, self.places, self.fft.bins)
        self.fft.inverse(self.re, self.zeros, self.work)
        row_add(self.work + 1, self.work + 1, 1, half - 1)
        memset(self.work + half + 1, 0, (half - 1) * sizeof(float))
        self.fft.forward(self.work, self.response_re, self.response_im)
        complex_exp(self.response_re, self.response_im, self.fft.bins)

    cdef void apply(self, int channel, const float* samples) noexcept nogil:
        """Filter two hops of samples, which finishes the channel's output for the first."""
        cdef float* filtered = self.frame
        cdef float edge, allowed, power, scale = 1
        apply_window(self.frame, samples, self.window, 2 * self.hop)
        if not self.flat:
            filtered = self.work
            self.fft.forward(self.frame, self.re, self.im)
            complex_multiply(self.re, self.im, self.response_re, self.response_im, self.fft.bins)
            self.fft.inverse(self.re, self.im, filtered)
            # Ringing that outlasts the frame wraps round, and would click at both of its ends.
            edge = filtered[0]
            row_add_line(filtered, -edge, edge / self.hop, self.hop)
            row_add_line(filtered + self.fft.size - self.hop, 0, -edge / self.hop, self.hop)
            allowed = self.most_power * row_dot(self.frame, self.frame, 2 * self.hop)
            power = row_dot(filtered, filtered, self.fft.size)
            if power > allowed:
                scale = sqrtf(allowed / power)
        shift_and_add(self.sums + channel * self.stride, filtered, scale, self.hop, self.fft.size)
