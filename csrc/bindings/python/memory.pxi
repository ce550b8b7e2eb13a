# What the other files share.

cimport cython

import numpy as np

from base cimport header
from base.arena cimport Arena, arena_free
from base.frames cimport Frames
from base.reader cimport Reader
from bindings.c.library cimport pyvt_error_text

MIN_SAMPLE_RATE, MAX_SAMPLE_RATE = header.PYVT_MIN_SAMPLE_RATE, header.PYVT_MAX_SAMPLE_RATE
MAX_CHANNELS, MAX_FILE_SIZE = header.PYVT_MAX_CHANNELS, header.PYVT_MAX_FILE_SIZE


cdef class Owner:
    """Holds an arena for as long as it lives."""

    cdef Arena arena

    def __dealloc__(self):
        arena_free(&self.arena)

    cdef int check(self) except -1:
        if self.arena.failed:
            raise MemoryError()
        return 0

    cdef Reader reader(self, bytes block) noexcept:
        return Reader(block, len(block), &self.arena, header.PYVT_OK)


cdef int check_status(int status) except -1:
    if status == header.PYVT_NO_MEMORY:
        raise MemoryError()
    if status:
        raise ValueError(pyvt_error_text(status).decode())
    return 0


cdef inline Frames frames_of(const float[:, ::1] x) noexcept nogil:
    return Frames(&x[0, 0], x.shape[0], x.shape[1])
