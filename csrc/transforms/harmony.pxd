from base.arena cimport Arena
from engine.transform cimport Transform


cdef extern nogil:
    Transform* harmony_new(Arena* arena, const void* settings, int sample_rate) noexcept
