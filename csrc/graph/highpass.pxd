from base.arena cimport Arena
from graph.effect cimport Effect


cdef extern nogil:
    Effect* highpass_new(Arena* arena, int sample_rate, int channels) noexcept
