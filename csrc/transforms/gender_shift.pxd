from base.arena cimport Arena
from base.reader cimport Reader
from engine.transform cimport Transform


cdef extern nogil:
    const void* gender_shift_read(Reader* reader) noexcept
    Transform* gender_shift_new(Arena* arena, const void* settings, int sample_rate) noexcept
