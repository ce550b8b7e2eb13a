"""Gaussian mixtures with full covariances: posteriors and moments, for batches of frames.

Nothing here calls BLAS, so no result depends on its threads. Frames are taken relative to a
centre, so that float32 is enough however far from zero they lie.
"""

from libc.math cimport INFINITY

from base.arena cimport arena_floats, arena_take
from base.rows cimport padded, round_up

cdef extern from "simd/gmm.h" nogil:
    void score_tile "CHOSEN(score_tile)"(
        const float* tile, const float* whitener, Py_ssize_t dims, float constant, float* scores
    )
    void normalize_tile "CHOSEN(normalize_tile)"(
        float* scores, Py_ssize_t components, float* log_sums
    )
    void add_moments "CHOSEN(add_moments)"(
        const float* x, Py_ssize_t dims, const Py_ssize_t* chosen, const float* weights, int count,
        const float* centre, Py_ssize_t width, float* batch, double* sums,
    )

cdef enum:
    BATCH = 64  # frames whose moments are summed in float32 before they join a float64 sum

cdef const float LEAST_POSTERIOR = 1e-4  # a frame adds nothing worth its time to moments below it


cdef void gmm_posteriors(
    Arena* arena, const Densities* gmm, Frames x, const unsigned char* candidates, float* shares,
    float* log_sums,
) noexcept nogil:
    """Each frame's posteriors and log density: over its candidate components, unless that is NULL.
    `log_sums` is padded to whole tiles."""
    cdef Py_ssize_t components = gmm.components, start = 0, count, f, k
    cdef Py_ssize_t* chosen = <Py_ssize_t*>arena_take(
        arena, x.count * sizeof(Py_ssize_t) if candidates else 0
    )
    cdef float* tile = arena_floats(arena, gmm.dims * TILE)
    cdef float* scores = arena_floats(arena, components * TILE)
    if arena.failed:
        return
    if candidates:
        score_candidates(gmm, x, candidates, shares, chosen, tile, scores)
    while start < x.count:
        count = min(TILE, x.count - start)
        if candidates:
            transpose(shares + start * components, count, components, components, scores, TILE)
        else:
            for f in range(count):
                place(gmm, x.data + (start + f) * x.dims, tile + f)
            for k in range(components):
                score(gmm, k, tile, scores + k * TILE)
        normalize_tile(scores, components, log_sums + start)
        transpose(scores, components, count, TILE, shares + start * components, components)
        start += TILE


cdef void score_candidates(
    const Densities* gmm, Frames x, const unsigned char* candidates, float* out, Py_ssize_t* chosen,
    float* tile, float* scores,
) noexcept nogil:
    cdef Py_ssize_t components = gmm.components, k, t, f, count, total
    for f in range(x.count * components):
        out[f] = -INFINITY
    for k in range(components):
        total = 0
        for f in range(x.count):
            chosen[total] = f
            total += candidates[f * components + k]
        for t in range(round_up(total, TILE) // TILE):
            count = min(TILE, total - t * TILE)
            for f in range(count):
                place(gmm, x.data + chosen[t * TILE + f] * x.dims, tile + f)
            score(gmm, k, tile, scores)
            for f in range(count):
                out[chosen[t * TILE + f] * components + k] = scores[f]


cdef inline void place(const Densities* gmm, const float* frame, float* lane) noexcept nogil:
    cdef Py_ssize_t d
    for d in range(gmm.inputs):
        lane[d * TILE] = frame[d] - gmm.centre[d]


cdef inline void score(
    const Densities* gmm, Py_ssize_t component, const float* tile, float* scores
) noexcept nogil:
    cdef const float* whitener = gmm.whiteners + component * (1 + gmm.dims) * gmm.dims
    score_tile(tile, whitener, gmm.dims, gmm.constants[component], scores)


cdef inline void transpose(
    const float* table, Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t stride, float* out,
    Py_ssize_t out_stride,
) noexcept nogil:
    cdef Py_ssize_t i, j
    for j in range(columns):
        for i in range(rows):
            out[j * out_stride + i] = table[i * stride + j]


cdef void gmm_moments(
    Arena* arena, Frames x, const float* shares, Py_ssize_t stride, const float* centres,
    Py_ssize_t components, double* sums,
) noexcept nogil:
    """Add each component's sum of share u u', with u = (frame - its centre, 1), to its square of
    `sums`, whose side is padded. Rows of `shares` are `stride` apart."""
    cdef Py_ssize_t dims = x.dims, width = padded(dims + 1), frame, k, i, j
    cdef Py_ssize_t* chosen = <Py_ssize_t*>arena_take(
        arena, components * BATCH * sizeof(Py_ssize_t)
    )
    cdef float* weights = arena_floats(arena, components * BATCH)
    cdef int* counts = <int*>arena_take(arena, components * sizeof(int))
    cdef float* batch = arena_floats(arena, BATCH * width)
    cdef float share
    if arena.failed:
        return
    for frame in range(x.count):
        for k in range(components):
            share = shares[frame * stride + k]
            chosen[k * BATCH + counts[k]], weights[k * BATCH + counts[k]] = frame, share
            counts[k] += share > LEAST_POSTERIOR
            if counts[k] == BATCH or frame == x.count - 1:
                add_moments(
                    x.data, dims, chosen + k * BATCH, weights + k * BATCH, counts[k],
                    centres + k * dims, width, batch, sums + k * width * width,
                )
                counts[k] = 0
    for k in range(components):
        for i in range(dims):
            for j in range(i):
                sums[(k * width + j) * width + i] = sums[(k * width + i) * width + j]
