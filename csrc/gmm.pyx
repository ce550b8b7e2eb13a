"""Gaussian mixtures with full covariances: posteriors, moments and conditional means.

Nothing here calls BLAS, so no result depends on its threads. Frames are taken relative to a
centre, so that float32 is enough however far from zero they lie.
"""

cimport cython
from libc.math cimport expf
from libc.string cimport memset

from pyvt._native.arena cimport Arena

import numpy as np


cdef extern from "simd/gmm.h" nogil:
    enum: TILE, ROWS, MOST_LANES
    void score_tile "CHOSEN(score_tile)"(
        const float* tile, const float* whitener, Py_ssize_t dims, float constant, float* scores
    )
    void normalize_tile "CHOSEN(normalize_tile)"(
        float* scores, Py_ssize_t components, float* log_sums
    )
    Py_ssize_t score_frame "CHOSEN(score_frame)"(
        const float* x, const float* whiteners, Py_ssize_t dims, const float* constants,
        Py_ssize_t components, Py_ssize_t first, float margin, float* scores,
    )
    void add_affine "CHOSEN(add_affine)"(
        const float* x, const float* map, Py_ssize_t dims, Py_ssize_t width, float weight, float* y
    )
    void add_moments "CHOSEN(add_moments)"(
        const float* x, Py_ssize_t dims, const Py_ssize_t* chosen, const float* weights, int count,
        const float* centre, Py_ssize_t width, float* batch, double* sums,
    )
    bint factorize "CHOSEN(factorize)"(double* upper, double* whitener, Py_ssize_t dims)

cdef enum:
    BATCH = 64  # frames whose moments are summed in float32 before they join a float64 sum

cdef float LEAST_POSTERIOR = 1e-4  # a frame adds nothing worth its time to moments below this
cdef float EXACT_MARGIN = 14  # in log density below the likeliest: a millionth of a prediction


cdef Py_ssize_t round_up(Py_ssize_t count, Py_ssize_t multiple) noexcept nogil:
    return (count + multiple - 1) // multiple * multiple


cdef padded(array, shape):
    """`array` as float32, with zeros after it on each axis."""
    out = np.zeros(shape, dtype=np.float32)
    out[tuple([slice(size) for size in array.shape])] = array
    return out


def cholesky(covariances):
    """Each covariance's upper factor L' and whitener L^-1, or None if one has no factor."""
    factors = np.array(covariances, dtype=np.float64, order="C")
    inverses = np.zeros_like(factors)
    cdef double[:, :, ::1] upper = factors, whitener = inverses
    cdef bint good = True
    cdef Py_ssize_t k
    with nogil:
        for k in range(upper.shape[0]):
            good = good and factorize(&upper[k, 0, 0], &whitener[k, 0, 0], upper.shape[1])
    return (factors, inverses) if good else None


@cython.final
cdef class Scorer:
    """Posteriors for batches of frames. It has scratch memory, so it serves one thread."""

    cdef Arena arena
    cdef Py_ssize_t components, inputs, dims
    cdef const float* centre
    cdef const float* constants
    cdef const float* whiteners
    cdef float* tile
    cdef float* scores

    def __cinit__(self, centre, constants, whiteners):
        """`whiteners` holds, for each component, an offset and then a row an input."""
        self.components, self.inputs = len(constants), len(centre)
        self.dims = round_up(self.inputs, ROWS)
        self.arena = Arena()
        self.centre, self.constants = self.arena.copy(centre), self.arena.copy(constants)
        shape = self.components, 1 + self.dims, self.dims
        self.whiteners = self.arena.copy(padded(whiteners, shape))
        self.tile = self.arena.floats(self.dims * TILE)
        self.scores = self.arena.floats(self.components * TILE)

    def __call__(self, const float[:, ::1] x, const unsigned char[:, ::1] candidates=None):
        # Each frame's posteriors and log density: over its candidate components, if given.
        cdef Py_ssize_t frames = x.shape[0], components = self.components, start, count, f, k, t
        shares = np.empty((frames, components), dtype=np.float32)
        densities = np.empty(round_up(frames, TILE), dtype=np.float32)
        cdef float[:, ::1] out = shares
        cdef float[::1] log_sums = densities
        cdef bint sparse = candidates is not None
        if sparse:
            shares.fill(-np.inf)
            self.score_candidates(x, candidates, out)
        with nogil:
            for t in range(log_sums.shape[0] // TILE):
                start = t * TILE
                count = min(TILE, frames - start)
                if sparse:
                    transpose(&out[start, 0], count, components, components, self.scores, TILE)
                else:
                    for f in range(count):
                        self.place(&x[start + f, 0], f)
                    for k in range(components):
                        self.score(k, self.scores + k * TILE)
                normalize_tile(self.scores, components, &log_sums[start])
                transpose(self.scores, components, count, TILE, &out[start, 0], components)
        return shares, densities[:frames]

    cdef score_candidates(
        self, const float[:, ::1] x, const unsigned char[:, ::1] candidates, float[:, ::1] out
    ):
        cdef Py_ssize_t* chosen = <Py_ssize_t*>self.arena.take(len(x) * sizeof(Py_ssize_t))
        cdef Py_ssize_t k, t, f, count, total
        with nogil:
            for k in range(self.components):
                total = 0
                for f in range(x.shape[0]):
                    chosen[total] = f
                    total += candidates[f, k]
                for t in range(round_up(total, TILE) // TILE):
                    count = min(TILE, total - t * TILE)
                    for f in range(count):
                        self.place(&x[chosen[t * TILE + f], 0], f)
                    self.score(k, self.scores)
                    for f in range(count):
                        out[chosen[t * TILE + f], k] = self.scores[f]

    cdef inline void place(self, const float* frame, Py_ssize_t lane) noexcept nogil:
        cdef Py_ssize_t d
        for d in range(self.inputs):
            self.tile[d * TILE + lane] = frame[d] - self.centre[d]

    cdef inline void score(self, Py_ssize_t component, float* scores) noexcept nogil:
        cdef const float* whitener = self.whiteners + component * (1 + self.dims) * self.dims
        score_tile(self.tile, whitener, self.dims, self.constants[component], scores)


cdef inline void transpose(
    const float* table, Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t stride, float* out,
    Py_ssize_t out_stride,
) noexcept nogil:
    cdef Py_ssize_t i, j
    for j in range(columns):
        for i in range(rows):
            out[j * out_stride + i] = table[i * stride + j]


def moments(const float[:, ::1] x, const float[:, :] shares, const float[:, ::1] centres):
    """Each component's sums of share, of share u and of share u u', with u = frame - its centre."""
    cdef Py_ssize_t components = shares.shape[1], dims = x.shape[1], frame, k, i, j
    cdef Py_ssize_t width = round_up(dims + 1, MOST_LANES), last = x.shape[0] - 1
    cdef Arena arena = Arena()
    cdef Py_ssize_t* chosen = <Py_ssize_t*>arena.take(components * BATCH * sizeof(Py_ssize_t))
    cdef float* weights = arena.floats(components * BATCH)
    cdef int* counts = <int*>arena.take(components * sizeof(int))
    cdef float* batch = arena.floats(BATCH * width)
    totals = np.zeros((components, width, width))
    cdef double[:, :, ::1] sums = totals
    with nogil:
        for frame in range(last + 1):
            for k in range(components):
                chosen[k * BATCH + counts[k]] = frame
                weights[k * BATCH + counts[k]] = shares[frame, k]
                counts[k] += shares[frame, k] > LEAST_POSTERIOR
                if counts[k] == BATCH or frame == last:
                    add_moments(
                        &x[0, 0], dims, chosen + k * BATCH, weights + k * BATCH, counts[k],
                        &centres[k, 0], width, batch, &sums[k, 0, 0],
                    )
                    counts[k] = 0
        for k in range(components):
            for i in range(dims):
                for j in range(i):
                    sums[k, j, i] = sums[k, i, j]
    return totals[:, dims, dims], totals[:, dims, :dims], totals[:, :dims, :dims]


@cython.final
cdef class Regression:
    """The mean of a mixture's other dimensions, given its leading ones.

    It never changes, so threads can share it, each with `scratch_size` floats of its own,
    zero at first. It is fastest when neighbouring components are alike.
    """

    def __cinit__(self, centre, constants, whiteners, maps):
        """`whiteners` and `maps` hold, for each component, an offset and then a row an input."""
        self.components, self.inputs, self.outputs = len(maps), len(centre), maps.shape[2]
        self.dims, self.width = round_up(self.inputs, ROWS), round_up(self.outputs, MOST_LANES)
        lanes = round_up(self.components, MOST_LANES)
        self.scratch_size = self.width + lanes + self.dims + 1
        self.arena = Arena()
        self.centre = self.arena.copy(centre)
        self.constants = self.arena.copy(np.append(constants, [-np.inf] * (lanes - len(maps))))
        self.maps = self.arena.copy(padded(maps, (self.components, 1 + self.dims, self.width)))
        groups = padded(whiteners, (lanes, 1 + self.dims, self.dims))
        groups = groups.reshape(-1, MOST_LANES, 1 + self.dims, self.dims).transpose(0, 2, 3, 1)
        blocks = [groups[:, : 1 + i + ROWS, i : i + ROWS] for i in range(0, self.dims, ROWS)]
        self.whiteners = self.arena.copy(np.concatenate(blocks, axis=1))

    cdef void predict(self, const float* x, float* y, float margin, float* scratch) noexcept nogil:
        """Components whose log density is `margin` below the likeliest's are left out."""
        cdef float* mean = scratch
        cdef float* centred = scratch + self.scratch_size - self.dims - 1
        cdef float* scores = scratch + self.width
        cdef float best, weight, total = 0
        cdef Py_ssize_t i, k
        memset(mean, 0, self.width * sizeof(float))
        for i in range(self.inputs):
            centred[i] = x[i] - self.centre[i]
        # The last frame's winner is the best guess. It changes the time taken, not the result.
        centred[self.dims] = score_frame(
            centred, self.whiteners, self.dims, self.constants, self.components,
            <Py_ssize_t>centred[self.dims], margin, scores,
        )
        best = scores[0]
        for k in range(self.components):
            best = max(best, scores[k])
        for k in range(self.components):
            if scores[k] - best > -margin:
                weight = expf(scores[k] - best)
                total += weight
                add_affine(
                    centred, self.maps + k * (1 + self.dims) * self.width, self.dims, self.width,
                    weight, mean,
                )
        for i in range(self.outputs):
            y[i] = mean[i] / total

    def __call__(self, const float[:, ::1] x):
        if x.shape[1] != self.inputs:
            raise ValueError(f"expected {self.inputs} inputs, not {x.shape[1]}")
        means = np.empty((x.shape[0], self.outputs), dtype=np.float32)
        cdef float[:, ::1] y = means
        cdef Arena arena = Arena()
        cdef float* scratch = arena.floats(self.scratch_size)
        cdef Py_ssize_t frame
        with nogil:
            for frame in range(x.shape[0]):
                self.predict(&x[frame, 0], &y[frame, 0], EXACT_MARGIN, scratch)
        return means
