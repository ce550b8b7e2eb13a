from libc.stdint cimport uint64_t

from pyvt._native.arena cimport Arena
from pyvt._native.node cimport Node


cdef class Runner:
    cdef Node root
    cdef Arena arena
    cdef float* scratch
    cdef int busy
    cdef uint64_t callers_mode
    cdef bint channels_first
    cdef public bint _flat  # whether the last block was (frames,)

    cdef bint enter(self) noexcept nogil
    cdef void leave(self) noexcept nogil
    cdef int run(self, const float* source, float* out, Py_ssize_t frames) except -1 nogil
    cdef int claim(self) except -1
    cdef bint process_arrays(self, block, out) except -1
    cdef bint process_views(self, const Py_buffer* source, const Py_buffer* sink) except -1
