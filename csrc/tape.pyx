"""The recent past of a signal, contiguous and addressed by absolute time."""

cimport cython
from libc.string cimport memmove


@cython.final
cdef class Tape:
    """Keeps the `kept` samples before `end` of each channel, and grows by up to as many at once."""

    def __init__(self, int channels, int kept):
        self.channels, self.kept, self.stride = channels, kept, 3 * kept
        self.arena = Arena()
        self.data = self.arena.floats(channels * self.stride)
        self.origin = -kept

    cdef void reset(self, int64_t end) noexcept nogil:
        """Silence until `end`."""
        self.arena.clear()
        self.origin, self.end = end - self.kept, end

    cdef float* extend(self, int count) noexcept nogil:
        """Where the first channel's next `count` samples go."""
        cdef int channel
        if self.end + count - self.origin > self.stride:
            for channel in range(self.channels):
                memmove(
                    self.at(channel, self.origin),
                    self.at(channel, self.end - self.kept),
                    self.kept * sizeof(float),
                )
            self.origin = self.end - self.kept
        self.end += count
        return self.at(0, self.end - count)
