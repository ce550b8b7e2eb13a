from base.arena cimport Arena
from graph.effect cimport Effect


cdef extern nogil:
    int limiter_latency(int sample_rate) noexcept
    Effect* limiter_new(Arena* arena, int sample_rate, int channels) noexcept
