from base.batch cimport Row


cdef extern nogil:
    void levinson(Row* a, Row* correlation, int order) noexcept
    unsigned step_down(Row* a, int order) noexcept
    bint fit_predictors(
        double* a, const void* frames, bint doubles, Py_ssize_t count, Py_ssize_t length, int order,
        double* scratch,
    ) noexcept
    void all_pole(
        double* out, const double* excitation, Py_ssize_t length, const double* a, int order
    ) noexcept
