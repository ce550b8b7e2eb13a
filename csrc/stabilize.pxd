from pyvt._native.batch cimport Row


cdef void stabilize_batch(Row* a, int order, unsigned unstable) noexcept nogil
