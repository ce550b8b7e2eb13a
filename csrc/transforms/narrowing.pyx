"""An encoder for audio that lacks the top of the trained band, which is inferred from the rest.

With S the descriptions' scatter and k the values that are known, ridge regression infers a whole
description by (S[k, k] + ridge)^-1 S[k, :]. That inverse is W' W, with W the whitener.
"""

from libc.string cimport memset

from analysis.description cimport EXTRAS
from base.arena cimport arena_floats, arena_free, arena_take
from kernels.gmm cimport factorize

cdef const double RIDGE = 1e-3


cdef inline int place(int index, int trained_band, int band) noexcept nogil:
    """Where a narrow description's value lies in a whole one."""
    return index if index < band else index + trained_band - band


cdef inline void add_row(double* y, const double* x, double scale, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        y[i] += scale * x[i]


cdef const float* narrowed_encoder(
    Arena* arena, const float* encoder, int lags, int stride, const double* scatter,
    int trained_band, int band,
) noexcept nogil:
    """It stays zero if `scatter` is no real voice's."""
    cdef int width = trained_band + EXTRAS, known = band + EXTRAS, lag, i, j, k
    cdef float* narrowed = arena_floats(arena, lags * known * stride)
    cdef Arena scratch = Arena(NULL, arena.failed)
    cdef double* upper = <double*>arena_take(&scratch, known * known * sizeof(double))
    cdef double* whitener = <double*>arena_take(&scratch, known * known * sizeof(double))
    cdef double* white = <double*>arena_take(&scratch, known * width * sizeof(double))
    cdef double* infer = <double*>arena_take(&scratch, known * width * sizeof(double))
    cdef double* sums = <double*>arena_take(&scratch, stride * sizeof(double))
    cdef const double* row
    arena.failed = scratch.failed
    for i in range(0 if arena.failed else known):
        row = scatter + place(i, trained_band, band) * width
        for j in range(known):
            upper[i * known + j] = row[place(j, trained_band, band)] + RIDGE * (i == j)
    if not arena.failed and factorize(upper, whitener, known):
        for i in range(known):
            for j in range(i + 1):
                row = scatter + place(j, trained_band, band) * width
                add_row(white + i * width, row, whitener[i * known + j], width)
            for j in range(i + 1):
                add_row(infer + j * width, white + i * width, whitener[i * known + j], width)
        for lag in range(lags):
            for i in range(known):
                memset(sums, 0, stride * sizeof(double))
                for j in range(width):
                    for k in range(stride):
                        sums[k] += infer[i * width + j] * encoder[(lag * width + j) * stride + k]
                for k in range(stride):
                    narrowed[(lag * known + i) * stride + k] = sums[k]
    arena_free(&scratch)
    return narrowed
