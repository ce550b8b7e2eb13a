from base.arena cimport Arena
from graph.effect cimport Effect


cdef extern nogil:
    Effect* gate_new(Arena* arena, int sample_rate, int channels) noexcept
