from base.batch cimport Row


cdef extern nogil:
    void stabilize_batch(Row* a, int order, unsigned unstable) noexcept
    void stabilize_predictors(double* a, Py_ssize_t count, int order) noexcept
