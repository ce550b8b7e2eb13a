from libc.stdint cimport uint64_t

from pyvt._native.node cimport Node


cdef class Runner:
    cdef Node root
    cdef int busy
    cdef uint64_t callers_mode
    cdef bint channels_first
    cdef public bint _flat

    cdef bint enter(self) noexcept nogil
    cdef void leave(self) noexcept nogil
    cdef int run(self, const float* source, float* out, Py_ssize_t frames) except -1 nogil
    cdef int claim(self) except -1
    cdef Py_ssize_t interleaved_frames(self, const Py_buffer* view) noexcept
    cdef object process_view(self, block, const Py_buffer* source, out)
