cimport cython
from libc.stdint cimport int64_t

from pyvt._native.arena cimport Arena
from pyvt._native.intake cimport Intake
from pyvt._native.marks cimport Marker
from pyvt._native.psola cimport Span
from pyvt._native.tape cimport Tape
from pyvt._native.transform cimport Transform


cdef struct Grain:
    double time  # of its centre in the output, in samples
    double shift[2]  # from there to its centre in the input, for each of two periods
    double drift  # of the marks at that place
    float blend  # the second period's share
    float gain, bias
    float period  # of the input, in samples; 0 for a grain that passes the input through


@cython.final
cdef class Synthesiser:
    cdef Arena arena
    cdef Intake intake
    cdef Marker marker
    cdef Transform transform
    cdef Tape out
    cdef double speed, headroom
    cdef Grain current, next
    cdef bint scheduled
    cdef double due, width, altered_until
    cdef float* cycle
    cdef unsigned int seed

    cdef void reset(self, int64_t start) noexcept nogil
    cdef void advance(self) noexcept nogil
    cdef void lay(self, Grain* grain, double length) noexcept nogil
    cdef void plan(self) noexcept nogil
    cdef void schedule(self, int64_t start) noexcept nogil
    cdef bint take_periods(self, Grain* grain) noexcept nogil
    cdef void level(self, Grain* grain, double width, double interval) noexcept nogil
    cdef void pass_through(self, Grain* grain) noexcept nogil
    cdef void find_onset(self, Grain* grain, int64_t start) noexcept nogil
    cdef float random(self) noexcept nogil
