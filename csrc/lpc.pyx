"""Linear prediction by the autocorrelation method (Makhoul, 1975), in double precision."""

from cython cimport floating
from libc.math cimport isfinite
from libc.string cimport memcpy

from pyvt._native.arena cimport Arena
from pyvt._native.batch cimport BATCH, MAX_ORDER, Row, gather, scatter

cdef extern from "simd/lpc.h" nogil:
    enum: MOST_LANES
    void widen "CHOSEN(widen)"(double*, const float*, Py_ssize_t)
    void autocorrelate "CHOSEN(autocorrelate)"(double*, const double*, Py_ssize_t, int)
    void levinson_rows "CHOSEN(levinson)"(Row*, Row*, int, double)
    unsigned step_down_rows "CHOSEN(step_down)"(Row*, int)

# Share of a frame's power. White noise at -120 dB outweighs rounding, so a pure tone stays stable.
cdef double NOISE_FLOOR = 1e-12


cdef void levinson(Row* a, Row* correlation, int order) noexcept nogil:
    """The stable predictors of a batch, from lags 0 to `order`. Silence gives A(z) = 1."""
    levinson_rows(a, correlation, order, NOISE_FLOOR)


cdef unsigned step_down(Row* a, int order) noexcept nogil:
    """Turn predictors into reflection coefficients. Bit f of the result: frame f is unstable."""
    return step_down_rows(a, order)


def lpc(const floating[:, ::1] frames, double[:, ::1] out):
    """Fill `out` with each frame's predictor. Returns whether every frame's power was finite."""
    cdef Arena arena = Arena()
    cdef Py_ssize_t count = frames.shape[0], length = frames.shape[1], first = 0, frame
    cdef int width = out.shape[1]
    cdef double* padded = <double*>arena.take((length + width + MOST_LANES) * sizeof(double))
    cdef Row correlation[MAX_ORDER + 1]
    cdef Row a[MAX_ORDER + 1]
    cdef bint finite = True
    with nogil:
        while first < count:
            for frame in range(first, min(first + BATCH, count)):
                if floating is float:
                    widen(padded, &frames[frame, 0], length)
                else:
                    memcpy(padded, &frames[frame, 0], length * sizeof(double))
                autocorrelate(&out[frame, 0], padded, length, width - 1)
                finite = finite and isfinite(out[frame, 0])
            gather(correlation, &out[first, 0], count - first, width)
            levinson(a, correlation, width - 1)
            scatter(&out[first, 0], a, count - first, width)
            first += BATCH
    return finite
