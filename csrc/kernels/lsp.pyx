"""Line spectral pairs: the root angles w of P, Q = A(z) +- z^-(order + 1) A(1/z).

P and Q obey three-term recursions in the reflection coefficients (Delsarte and Genin, 1986), so
the values 2 + 2 cos(w) are the eigenvalues of two tridiagonal matrices. Unlike a search on a grid,
that can't miss two roots that lie close together.
"""

from libc.math cimport M_PI
from libc.string cimport memset

from base.batch cimport BATCH, MAX_ORDER, Row, gather, scatter
from kernels.lpc cimport step_down
from kernels.stabilize cimport stabilize_batch

cdef extern from "simd/lsp.h" nogil:
    enum: MAX_PAIRS
    void eigenvalues "CHOSEN(eigenvalues)"(Row*, Row*, int)
    void sorted_angles "CHOSEN(sorted_angles)"(Row*, int)
    void add_root_pair "CHOSEN(add_root_pair)"(Row*, int, Row*)


cdef void recursion_roots(Row* roots, Row* k, int steps, double sign) noexcept nogil:
    """The (steps + 1) / 2 values of y^2 at which p(m + 1) = y p(m) - c(m) p(m - 1) ends on zero.

    Here y = 2 cos(w / 2) and c(m) = (1 + sign k[m]) (1 - sign k[m + 1]).
    """
    cdef Row c[MAX_ORDER + 2]
    cdef Row couplings[MAX_PAIRS]
    cdef int m, f, size = (steps + 1) // 2
    for m in range(steps):
        for f in range(BATCH):
            c[m][f] = (1 + sign * k[m][f]) * (1 - sign * k[m + 1][f])
    memset(c + steps, 0, 2 * sizeof(Row))
    for m in range(size):
        for f in range(BATCH):
            roots[m][f] = c[2 * m][f] + c[2 * m + 1][f]
            couplings[m][f] = c[2 * m + 1][f] * c[2 * m + 2][f]
    eigenvalues(roots, couplings, size)


cdef void to_lsp(double* lsp, const double* a, Py_ssize_t count, int order) noexcept nogil:
    """Convert `count` predictors, up to a batch. An unstable one is stabilised first."""
    cdef Row k[MAX_ORDER + 1]
    cdef Row roots[MAX_ORDER]
    cdef unsigned unstable
    gather(k, a, count, order + 1)
    unstable = step_down(k, order)
    if unstable:
        gather(k, a, count, order + 1)
        stabilize_batch(k, order, unstable)
        step_down(k, order)
    recursion_roots(roots, k, order, 1)
    recursion_roots(roots + (order + 1) // 2, k + 1, order - 1, -1)
    sorted_angles(roots, order)
    scatter(lsp, roots, count, order)


cdef void multiply_out(Row* p, Row* angles, int pairs) noexcept nogil:
    """The polynomial with roots at every second angle, as p[-2 .. pairs + 1].

    Neighbouring roots would build huge coefficients that later cancel, so they are taken in
    bit-reversed order, which spreads each partial product's roots around the circle.
    """
    cdef int half = 0, pair = 0, bit, f
    memset(p - 2, 0, 2 * sizeof(Row))
    for f in range(BATCH):
        p[0][f] = 1
    while half < pairs:
        if pair < pairs:
            add_root_pair(p, half, angles + 2 * pair)
            half += 1
        bit = MAX_PAIRS // 2
        while pair & bit:
            pair ^= bit
            bit >>= 1
        pair |= bit
    for f in range(BATCH):
        p[pairs + 1][f] = p[pairs - 1][f]


cdef void to_lpc(double* a, const double* lsp, Py_ssize_t count, int order) noexcept nogil:
    """Convert `count` sets of angles within +-2 pi, up to a batch: A = (P + Q) / 2."""
    cdef Row rows[MAX_ORDER + 2]
    cdef Row halves[2][MAX_PAIRS + 4]
    cdef Row* p = halves[0] + 2
    cdef Row* q = halves[1] + 2
    cdef double symmetric, antisymmetric
    cdef int i, f, odd = order % 2
    gather(rows, lsp, count, order)
    multiply_out(p, rows, (order + 1) // 2)
    multiply_out(q, rows + 1, order // 2)
    for i in range((order + 1) // 2 + 1):
        for f in range(BATCH):  # with the fixed roots at z = 1 and z = -1
            symmetric = p[i][f] + (1 - odd) * p[i - 1][f]
            antisymmetric = q[i][f] - q[i - 1 - odd][f]
            rows[order + 1 - i][f] = (symmetric - antisymmetric) / 2
            rows[i][f] = (symmetric + antisymmetric) / 2
    scatter(a, rows, count, order + 1)


cdef void space_lsp(double* lsp, int order, double gap) noexcept nogil:
    """Sort one frame's angles and keep them `gap` from each other, from 0 and from pi."""
    cdef int i, j
    cdef double bound = 0
    for i in range(1, order):
        for j in range(i, 0, -1):
            if lsp[j - 1] <= lsp[j]:
                break
            lsp[j - 1], lsp[j] = lsp[j], lsp[j - 1]
    for i in range(order):
        bound = lsp[i] = max(lsp[i], bound + gap)
    bound = M_PI
    for i in range(order - 1, -1, -1):
        bound = lsp[i] = min(lsp[i], bound - gap)
