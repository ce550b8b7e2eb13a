cdef class Arena:
    cdef void* newest

    cdef void* take(self, Py_ssize_t size) except NULL
    cdef float* floats(self, Py_ssize_t count) except NULL
    cdef float* copy(self, values) except NULL
    cdef void clear(self) noexcept nogil
