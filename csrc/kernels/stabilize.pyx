"""Makes predictors stable by reflecting their roots in the unit circle."""

from libc.string cimport memcpy

from base.batch cimport BATCH, MAX_ORDER, gather, scatter
from kernels.lpc cimport step_down
from kernels.roots cimport find_roots

# Each draws the roots in 4 times as far as the one before, and the last to zero.
cdef const int SHRINKINGS = 11
cdef const double TOLERANCE = 1e-12  # a root's relative error


cdef void reflect(Row* a, Row* re, Row* im, int order, int f) noexcept nogil:
    """Swap each factor 1 - r / z of frame f that has |r| > 1 for 1 - 1 / (conj(r) z)."""
    cdef double complex polynomial[MAX_ORDER + 1]
    cdef double complex inverse, quotient, lower
    cdef double norm
    cdef int root, i
    for i in range(order + 1):
        polynomial[i] = a[i][f]
    for root in range(order):
        norm = re[root][f] * re[root][f] + im[root][f] * im[root][f]
        if norm > 1:
            inverse = re[root][f] / norm - 1j * (im[root][f] / norm)
            quotient = 0
            for i in range(order, 0, -1):  # from the top, where dividing by r damps rounding
                lower = (quotient - polynomial[i]) * inverse
                polynomial[i] = quotient - inverse.conjugate() * lower
                quotient = lower
    for i in range(1, order + 1):
        a[i][f] = polynomial[i].real


cdef void shrink(Row* a, int order, int f, double radius) noexcept nogil:
    """Multiply the roots of frame f by `radius`."""
    cdef double power = 1
    cdef int i
    for i in range(1, order + 1):
        power *= radius
        a[i][f] = a[i][f] * power if radius else 0


cdef unsigned find_unstable(Row* a, int order) noexcept nogil:
    cdef Row k[MAX_ORDER + 1]
    memcpy(k, a, (order + 1) * sizeof(Row))
    return step_down(k, order)


cdef void stabilize_batch(Row* a, int order, unsigned unstable) noexcept nogil:
    """Repair the frames whose bits are set. Roots that lie on the circle are drawn inward."""
    cdef Row re[MAX_ORDER]
    cdef Row im[MAX_ORDER]
    cdef int f, left
    find_roots(re, im, a, order, TOLERANCE)
    for f in range(BATCH):
        if unstable >> f & 1:
            reflect(a, re, im, order, f)
    for left in range(SHRINKINGS - 1, -1, -1):
        unstable = find_unstable(a, order)
        if not unstable:
            break
        for f in range(BATCH):
            if unstable >> f & 1:
                shrink(a, order, f, 1 - 1.0 / (1 << 2 * left))


cdef void stabilize_predictors(double* a, Py_ssize_t count, int order) noexcept nogil:
    """Repair those that need it, of up to a batch."""
    cdef Row rows[MAX_ORDER + 1]
    gather(rows, a, count, order + 1)
    cdef unsigned unstable = find_unstable(rows, order)
    if unstable:
        stabilize_batch(rows, order, unstable)
        scatter(a, rows, count, order + 1)
