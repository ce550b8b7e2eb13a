cimport cython
from libc.stdint cimport int64_t

from pyvt._native.arena cimport Arena
from pyvt._native.pitch cimport PitchTracker
from pyvt._native.tape cimport Tape

cdef enum:
    KEPT_MARKS = 1024  # over half a second at the highest F0; a power of two


cdef struct Mark:
    double time  # in samples
    double drift  # how far the marks so far have moved along the waveform, in samples
    float period  # in samples
    bint last  # voicing ends here


@cython.final
cdef class Marker:
    cdef Arena arena
    cdef Tape signal
    cdef PitchTracker pitch
    cdef Mark* marks
    cdef int64_t count
    cdef double searched
    cdef float sample_rate
    cdef float* products
    cdef float* energies

    cdef void reset(self) noexcept nogil
    cdef void advance(self, double until) noexcept nogil
    cdef bint begin(self, double until) noexcept nogil
    cdef bint follow(self, double until) noexcept nogil
    cdef double pulse_offset(self, double time, float period, float* focus) noexcept nogil
    cdef int64_t before(self, double time) noexcept nogil

    cdef inline Mark* mark(self, int64_t index) noexcept nogil:
        return &self.marks[index & (KEPT_MARKS - 1)]
