from pyvt._native.arena cimport Arena


cdef class Regression:
    cdef readonly Py_ssize_t inputs, outputs
    cdef readonly Py_ssize_t scratch_size  # floats
    cdef Py_ssize_t components, dims, width
    cdef Arena arena
    cdef const float* centre
    cdef const float* constants
    cdef const float* whiteners
    cdef const float* maps

    cdef void predict(self, const float* x, float* y, float margin, float* scratch) noexcept nogil
