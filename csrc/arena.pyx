"""Zeroed, aligned buffers that live as long as their owner."""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcpy, memset
from posix.stdlib cimport posix_memalign

import numpy as np

cdef enum:
    ALIGNMENT = 64  # bytes in a cache line and in the widest vector


cdef struct Header:  # fills the ALIGNMENT bytes before each buffer
    Header* older
    size_t size


@cython.final
cdef class Arena:
    """Each buffer's size is rounded up to whole vectors."""

    def __dealloc__(self):
        cdef Header* header
        while self.newest:
            header = <Header*>self.newest
            self.newest = header.older
            free(header)

    cdef void* take(self, Py_ssize_t size) except NULL:
        cdef Header* header
        cdef size_t padded = (<size_t>size + ALIGNMENT - 1) // ALIGNMENT * ALIGNMENT
        if size < 0 or posix_memalign(<void**>&header, ALIGNMENT, ALIGNMENT + padded):
            raise MemoryError()
        header[0] = Header(<Header*>self.newest, padded)
        self.newest = header
        return memset(<char*>header + ALIGNMENT, 0, padded)

    cdef float* floats(self, Py_ssize_t count) except NULL:
        return <float*>self.take(count * sizeof(float))

    cdef float* copy(self, values) except NULL:
        """The array's values as floats, in C order."""
        cdef const float[::1] flat = np.ascontiguousarray(values, dtype=np.float32).ravel()
        return <float*>memcpy(self.floats(len(flat)), &flat[0], len(flat) * sizeof(float))

    cdef void clear(self) noexcept nogil:
        """Zero every buffer."""
        cdef Header* header = <Header*>self.newest
        while header:
            memset(<char*>header + ALIGNMENT, 0, header.size)
            header = header.older
