from libc.stdint cimport int64_t

cdef enum:
    SINC_REACH = 4  # samples either side that a fractional read touches


cdef struct Span:  # samples from `start` up to `end`, where data[0] is at `start`
    float* data
    int64_t start, end


cdef extern nogil:
    void add_half_grain(
        Span out, Span source, double time, double length, double shift, float gain, float bias
    ) noexcept
    void overlap_add(
        Span out, Span source, const double* marks, Py_ssize_t mark_count, const double* new_marks,
        Py_ssize_t new_count,
    ) noexcept


cdef extern from * nogil:
    "ON_LOAD(fill_sinc)"
    void fill_sinc() noexcept
