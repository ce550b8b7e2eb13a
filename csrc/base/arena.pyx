"""Zeroed, aligned buffers that are freed together. Each is rounded up to whole vectors.

Once memory has run out, `failed` is set and every request gives NULL. So a run of requests needs
one check, and a struct whose `init` met a failure must only be dropped.
"""

from libc.stdlib cimport free
from libc.string cimport memset
from posix.stdlib cimport posix_memalign

from base.rows cimport round_up

cdef enum:
    ALIGNMENT = 64  # bytes in a cache line and in the widest vector


cdef void* arena_take(Arena* self, Py_ssize_t size) noexcept nogil:
    cdef Buffer* buffer
    size = round_up(size, ALIGNMENT)
    if self.failed or size < 0 or posix_memalign(<void**>&buffer, ALIGNMENT, ALIGNMENT + size):
        self.failed = True
        return NULL
    buffer[0] = Buffer(self.newest, size, False)
    self.newest = buffer
    return memset(<char*>buffer + ALIGNMENT, 0, size)


cdef void* arena_state(Arena* self, Py_ssize_t size) noexcept nogil:
    """A buffer that `arena_clear` zeroes again."""
    cdef void* memory = arena_take(self, size)
    if memory:
        self.newest.is_state = True
    return memory


cdef void arena_clear(Arena* self) noexcept nogil:
    cdef Buffer* buffer = self.newest
    while buffer:
        if buffer.is_state:
            memset(<char*>buffer + ALIGNMENT, 0, buffer.size)
        buffer = buffer.older


cdef void arena_free(Arena* self) noexcept nogil:
    cdef Buffer* buffer
    while self.newest:
        buffer = self.newest
        self.newest = buffer.older
        free(buffer)
