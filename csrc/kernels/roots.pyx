"""All the roots of a batch of predictors, by Aberth's iteration (1973)."""

from libc.math cimport M_PI, cos, sin

from base.batch cimport BATCH

cdef extern from "simd/roots.h" nogil:
    bint refine_roots "CHOSEN(refine_roots)"(Row*, Row*, Row*, int, double)

cdef const int MOST_ROUNDS = 200  # it takes about ten unless roots coincide
cdef const double FIRST_RADIUS = 0.9  # where a predictor's roots usually lie


cdef void find_roots(Row* re, Row* im, Row* a, int order, double tolerance) noexcept nogil:
    """Find each root to a relative error of `tolerance`."""
    cdef int i, f, _
    cdef double angle
    for i in range(order):
        angle = 2 * M_PI * (i + 0.45) / order  # no two are conjugates, so they can become real
        for f in range(BATCH):
            re[i][f], im[i][f] = FIRST_RADIUS * cos(angle), FIRST_RADIUS * sin(angle)
    for _ in range(MOST_ROUNDS):
        if not refine_roots(re, im, a, order, tolerance):
            break
