cimport cython

from pyvt._native.arena cimport Arena


@cython.final
cdef class Fft:
    cdef readonly int size, bins
    cdef Arena arena
    cdef const float[::1] table
    cdef float* work

    cdef void forward(self, const float* x, float* re, float* im) noexcept nogil
    cdef void inverse(self, const float* re, const float* im, float* x) noexcept nogil
