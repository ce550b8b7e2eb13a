"""The recent past of a signal, contiguous and addressed by absolute time."""

from libc.string cimport memmove

from base.arena cimport arena_state_floats


cdef void tape_init(Tape* self, Arena* arena, int channels, int kept) noexcept nogil:
    """Keeps the `kept` samples before `end` of each channel, and grows by up to as many at once."""
    self.channels, self.kept, self.stride = channels, kept, 3 * kept
    self.data = arena_state_floats(arena, channels * self.stride)


cdef void tape_rewind(Tape* self) noexcept nogil:
    """Move what is kept to the start of each row."""
    cdef int channel
    for channel in range(self.channels):
        memmove(
            tape_at(self, channel, self.origin),
            tape_at(self, channel, self.end - self.kept),
            self.kept * sizeof(float),
        )
    self.origin = self.end - self.kept
