from libc.stdint cimport int64_t

from base.tape cimport Tape
from engine.filter cimport Filter


cdef struct Leveller:
    float heard, made  # the recent energy that went into the filter, and that came out
    float paid  # what came out, with the gain of their ratio
    float peak  # of a hop's energy
    float gain  # at the end of the last hop


cdef extern nogil:
    void leveller_reset(Leveller* self) noexcept
    void leveller_apply(
        Leveller* self, Filter* voice, const Tape* source, int64_t start, float exactness,
        float pause,
    ) noexcept
