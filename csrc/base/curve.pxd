from base.reader cimport Reader

cdef enum:
    MOST_CURVE_SECONDS = 1_000_000_000  # either side of 0: sums of them stay exact to a sample


cdef struct Curve:
    const double* times  # in seconds, rising
    const double* values
    Py_ssize_t count  # 0 for no curve


cdef extern nogil:
    Py_ssize_t locate(const double* times, Py_ssize_t count, double time, Py_ssize_t near) noexcept
    double curve_at(const Curve* self, double seconds, bint gaps, Py_ssize_t* cursor) noexcept
    double curve_flat_until(const Curve* self, double seconds, Py_ssize_t* cursor) noexcept
    double read_parameter(Reader* reader, double low, double high, Curve* curve) noexcept


cdef inline double blend(double start, double end, double share, bint gaps) noexcept nogil:
    """With `gaps`, 0 stands for no value, so the other end holds all the way."""
    return start + end if gaps and not (start and end) else start + share * (end - start)
