from libc.stdint cimport int64_t

from base.arena cimport Arena


cdef struct Tape:
    float* data
    int channels, kept, stride
    int64_t origin, end


cdef extern nogil:
    void tape_init(Tape* self, Arena* arena, int channels, int kept) noexcept
    void tape_rewind(Tape* self) noexcept


cdef inline void tape_reset(Tape* self, int64_t end) noexcept nogil:
    """Silence until `end`, once its arena has been cleared."""
    self.origin, self.end = end - self.kept, end


cdef inline float* tape_at(const Tape* self, int channel, int64_t time) noexcept nogil:
    return self.data + channel * self.stride + (time - self.origin)


cdef inline float* tape_extend(Tape* self, int count) noexcept nogil:
    """Where the first channel's next `count` samples go."""
    if self.end + count - self.origin > self.stride:
        tape_rewind(self)
    self.end += count
    return tape_at(self, 0, self.end - count)
