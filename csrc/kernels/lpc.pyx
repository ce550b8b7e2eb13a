"""Linear prediction by the autocorrelation method (Makhoul, 1975), in double precision."""

from libc.math cimport isfinite
from libc.string cimport memcpy

from base.batch cimport BATCH, MAX_ORDER, gather, scatter

cdef extern from "simd/lpc.h" nogil:
    void widen "CHOSEN(widen)"(double*, const float*, Py_ssize_t)
    void autocorrelate "CHOSEN(autocorrelate)"(double*, const double*, Py_ssize_t, int)
    void levinson_rows "CHOSEN(levinson)"(Row*, Row*, int, double)
    unsigned step_down_rows "CHOSEN(step_down)"(Row*, int)

# Share of a frame's power. White noise at -120 dB outweighs rounding, so a pure tone stays stable.
cdef const double NOISE_FLOOR = 1e-12


cdef void levinson(Row* a, Row* correlation, int order) noexcept nogil:
    """The stable predictors of a batch, from lags 0 to `order`. Silence gives A(z) = 1."""
    levinson_rows(a, correlation, order, NOISE_FLOOR)


cdef unsigned step_down(Row* a, int order) noexcept nogil:
    """Turn predictors into reflection coefficients. Bit f of the result: frame f is unstable."""
    return step_down_rows(a, order)


cdef bint fit_predictors(
    double* a, const void* frames, bint doubles, Py_ssize_t count, Py_ssize_t length, int order,
    double* scratch,
) noexcept nogil:
    """Up to a batch of frames, of floats or doubles. Returns whether each one's power was finite.

    `scratch` is `length + order + 1 + MOST_LANES` long, and zero beyond `length`.
    """
    cdef Row correlation[MAX_ORDER + 1]
    cdef Row rows[MAX_ORDER + 1]
    cdef Py_ssize_t frame, width = order + 1
    cdef bint finite = True
    for frame in range(min(count, <Py_ssize_t>BATCH)):
        if doubles:
            memcpy(scratch, <const double*>frames + frame * length, length * sizeof(double))
        else:
            widen(scratch, <const float*>frames + frame * length, length)
        autocorrelate(a + frame * width, scratch, length, order)
        finite = finite and isfinite(a[frame * width])
    gather(correlation, a, count, width)
    levinson(rows, correlation, order)
    scatter(a, rows, count, width)
    return finite


cdef void all_pole(
    double* out, const double* excitation, Py_ssize_t length, const double* a, int order
) noexcept nogil:
    """The synthesis filter 1 / A(z). Its last `order` outputs lie before `out`."""
    cdef Py_ssize_t i, lag
    cdef double sample
    for i in range(length):
        sample = excitation[i]
        for lag in range(order, 0, -1):
            sample -= a[lag] * out[i - lag]
        out[i] = sample
