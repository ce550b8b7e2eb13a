from base.arena cimport Arena
from base.reader cimport Reader
from engine.transform cimport Transform

cdef enum:
    MOST_KNOTS = 1024


cdef extern nogil:
    const void* frequency_warp_read(Reader* reader) noexcept
    Transform* frequency_warp_new(Arena* arena, const void* settings, int sample_rate) noexcept
