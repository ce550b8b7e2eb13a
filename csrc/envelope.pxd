cimport cython

from pyvt._native.arena cimport Arena
from pyvt._native.fft cimport Fft

cdef enum:
    ENVELOPE_DELAY = 3  # hops from a frame's centre to the newest sample that it needs


@cython.final
cdef class EnvelopeMeter:
    cdef Arena arena
    cdef Fft fft
    cdef int points, hop
    cdef float sample_rate
    cdef float* centres
    cdef float* widths
    cdef float* frame
    cdef float* window
    cdef float* re
    cdef float* im
    cdef double* totals

    cdef void measure(self, const float* centre, float f0, float* out) noexcept nogil
