from libc.stdint cimport int64_t

from analysis.marks cimport Marker
from base.arena cimport Arena
from base.tape cimport Tape
from engine.analyser cimport Analyser
from engine.pace cimport Pace
from engine.transform cimport Rough, Transform


cdef struct Grain:
    double time  # of its centre in the output, in samples
    double shift[2]  # from there to its centre in the input, for each of two periods
    double drift  # of the marks at that place
    float blend  # the second period's share
    float gain, bias
    float period  # of the input, in samples; 0 for a grain that passes the input through


cdef struct Grains:
    Analyser* analyser
    const Marker* marker
    Transform* cascade
    Pace* pace  # whoever plays at a speed other than 1 sets it
    Tape out
    int hop
    double headroom
    Grain current, next
    bint scheduled
    bint bursting  # the last grain to be scheduled starts a burst
    Rough rough  # of the period that is being planned
    float turn  # 1 or -1, from one rough period to the next
    double due, width, altered_until
    float* cycle
    unsigned int seed


cdef extern nogil:
    void grains_init(
        Grains* self, Arena* arena, Analyser* analyser, int mark_delay, Transform* cascade,
        int headroom,
    ) noexcept
    void grains_reset(Grains* self, int64_t start) noexcept
    void grains_advance(Grains* self) noexcept
