cimport cython

from pyvt._native.arena cimport Arena
from pyvt._native.fft cimport Fft


@cython.final
cdef class Filter:
    cdef Arena arena, tables
    cdef Fft fft
    cdef int hop, points, stride
    cdef float most_power
    cdef bint flat
    cdef float* places
    cdef float* window
    cdef float* zeros
    cdef float* gains
    cdef float* frame
    cdef float* work
    cdef float* re
    cdef float* im
    cdef float* response_re
    cdef float* response_im
    cdef float* sums  # a row of `stride` for each channel, whose first hop is finished

    cdef void design(self, const float* gains) noexcept nogil
    cdef void apply(self, int channel, const float* samples) noexcept nogil
