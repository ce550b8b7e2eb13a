from base.arena cimport Arena
from base.frames cimport Frames


cdef extern from "simd/gmm.h" nogil:
    enum: TILE, ROWS
    bint factorize "CHOSEN(factorize)"(double* upper, double* whitener, Py_ssize_t dims)


cdef struct Densities:  # of a mixture's components
    Py_ssize_t components, inputs, dims  # `dims` is `inputs`, rounded up to ROWS
    const float* centre
    const float* constants
    const float* whiteners  # (components, 1 + dims, dims): an offset, and then a row an input


cdef extern nogil:
    void gmm_posteriors(
        Arena* arena, const Densities* gmm, Frames x, const unsigned char* candidates,
        float* shares, float* log_sums,
    ) noexcept
    void gmm_moments(
        Arena* arena, Frames x, const float* shares, Py_ssize_t stride, const float* centres,
        Py_ssize_t components, double* sums,
    ) noexcept
