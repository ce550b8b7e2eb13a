from libc.stdint cimport int64_t

from base.arena cimport Arena
from base.tape cimport Tape

cdef enum:
    KEPT_BURSTS = 64  # over half a second of the closest; a power of two
    AHEAD_HOPS = 12  # to hear a burst of 35 ms, and the lull after it


cdef struct Burst:
    int64_t start, end  # in samples


cdef struct BurstFinder:
    const Tape* audio
    int hop
    float* peaks  # of the last hops, in two bands
    Burst* bursts
    int64_t count


cdef extern nogil:
    void finder_init(BurstFinder* self, Arena* arena, const Tape* audio, int hop) noexcept
    void finder_advance(BurstFinder* self, int64_t hops) noexcept


cdef inline Burst* finder_burst(const BurstFinder* self, int64_t index) noexcept nogil:
    return self.bursts + (index & (KEPT_BURSTS - 1))
