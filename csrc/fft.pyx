"""A real FFT that needs no GIL."""

cimport cython

from functools import cache

import numpy as np

cdef extern from "simd/fft.h" nogil:
    int MOST_LANES
    void real_fft "CHOSEN(real_fft)"(const float*, float*, float*, const float*, float*, int)
    void real_ifft "CHOSEN(real_ifft)"(
        const float*, const float*, float*, const float*, float*, int
    )


@cache
def _table(half):
    """The factors that untangle a real spectrum, then each radix-4 pass's twiddles."""
    rows = [-1j * np.exp(-1j * np.pi * np.arange(half // 2) / half)]
    run = 1
    while 4 * run <= half:
        turns = np.arange(half // 4) // run * run / half
        rows += [np.exp(-2j * np.pi * k * turns) for k in (1, 2, 3)]
        run *= 4
    return np.concatenate([np.append(row.real, row.imag) for row in rows]).astype(np.float32)


@cython.final
cdef class Fft:
    """A transform of the first power of two that holds `least` samples, for one thread."""

    def __init__(self, int least):
        self.size = 8 * MOST_LANES
        while self.size < least:
            self.size *= 2
        self.bins = self.size // 2 + 1
        self.table = _table(self.size // 2)
        self.arena = Arena()
        self.work = self.arena.floats(4 * (self.size // 2 + MOST_LANES))

    cdef void forward(self, const float* x, float* re, float* im) noexcept nogil:
        real_fft(x, re, im, &self.table[0], self.work, self.size // 2)

    cdef void inverse(self, const float* re, const float* im, float* x) noexcept nogil:
        real_ifft(re, im, x, &self.table[0], self.work, self.size // 2)

    def spectra(self, const float[:, ::1] frames):
        """Re and im of each row of `size` samples, as (frames, 2, bins)."""
        result = np.empty((len(frames), 2, self.bins), np.float32)
        cdef float[:, :, ::1] parts = result
        cdef Py_ssize_t i
        with nogil:
            for i in range(frames.shape[0]):
                self.forward(&frames[i, 0], &parts[i, 0, 0], &parts[i, 1, 0])
        return result
