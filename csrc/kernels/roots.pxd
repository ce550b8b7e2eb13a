from base.batch cimport Row


cdef extern nogil:
    void find_roots(Row* re, Row* im, Row* a, int order, double tolerance) noexcept
