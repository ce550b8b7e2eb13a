from libc.stdint cimport int64_t

from analysis.pitch cimport Tracker
from base.arena cimport Arena
from base.tape cimport Tape

cdef enum:
    KEPT_MARKS = 1024  # over half a second at the highest F0; a power of two


cdef struct Mark:
    double time  # in samples
    double drift  # how far the marks so far have moved along the waveform, in samples
    float period  # in samples
    bint last  # voicing ends here


cdef struct Marker:
    const Tape* signal
    const Tracker* pitch
    Mark* marks
    int64_t count
    double searched
    float sample_rate
    float* products
    float* energies


cdef extern nogil:
    void marker_init(
        Marker* self, Arena* arena, const Tape* signal, const Tracker* pitch, int sample_rate
    ) noexcept
    void marker_reset(Marker* self) noexcept
    void marker_advance(Marker* self, double until) noexcept


cdef inline Mark* marker_mark(const Marker* self, int64_t index) noexcept nogil:
    return self.marks + (index & (KEPT_MARKS - 1))


cdef inline int64_t marker_before(const Marker* self, double time) noexcept nogil:
    """The latest mark that isn't after `time`."""
    cdef int64_t index = self.count - 1
    while index > max(0, self.count - KEPT_MARKS) and marker_mark(self, index).time > time:
        index -= 1
    return index
