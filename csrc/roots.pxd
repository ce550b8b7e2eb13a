from pyvt._native.batch cimport Row


cdef void find_roots(Row* re, Row* im, Row* a, int order, double tolerance) noexcept nogil
