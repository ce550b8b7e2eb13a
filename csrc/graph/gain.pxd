from base.arena cimport Arena
from graph.effect cimport Effect


cdef extern nogil:
    Effect* gain_new(Arena* arena, int sample_rate, int channels) noexcept
