cimport cython
from libc.stdint cimport int64_t

from pyvt._native.arena cimport Arena


@cython.final
cdef class Tape:
    cdef Arena arena
    cdef float* data
    cdef int channels, kept, stride
    cdef int64_t origin, end

    cdef void reset(self, int64_t end) noexcept nogil
    cdef float* extend(self, int count) noexcept nogil

    cdef inline float* at(self, int channel, int64_t time) noexcept nogil:
        return self.data + channel * self.stride + (time - self.origin)
