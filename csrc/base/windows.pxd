from libc.math cimport M_PI, cos, fabs, sin


cdef inline double sinc(double x) noexcept nogil:
    return sin(M_PI * x) / (M_PI * x) if x else 1


cdef inline double bell(double x) noexcept nogil:
    """A Hann window from -1 to 1."""
    return 0.5 + 0.5 * cos(M_PI * x) if fabs(x) < 1 else 0
