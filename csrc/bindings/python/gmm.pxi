# Gaussian mixtures.

from base.arena cimport arena_floats
from base.reader cimport reader_finish
from base.rows cimport padded, round_up
from kernels cimport gmm, regression

MAX_COMPONENTS, MAX_DIMENSIONS = regression.MOST_COMPONENTS, regression.MOST_DIMENSIONS


def cholesky(covariances):
    """Each covariance's upper factor L' and whitener L^-1, or None if one has no factor."""
    factors = np.array(covariances, dtype=np.float64, order="C")
    inverses = np.zeros_like(factors)
    cdef double[:, :, ::1] upper = factors, whitener = inverses
    cdef bint good = True
    cdef Py_ssize_t k
    with nogil:
        for k in range(upper.shape[0]):
            good = good and gmm.factorize(&upper[k, 0, 0], &whitener[k, 0, 0], upper.shape[1])
    return (factors, inverses) if good else None


@cython.final
cdef class Scorer:
    """Posteriors for batches of frames."""

    cdef gmm.Densities core
    cdef const float[::1] centre, constants
    cdef const float[:, :, ::1] whiteners

    def __init__(self, centre, constants, whiteners):
        # `whiteners` holds, for each component, an offset and then a row an input.
        cdef Py_ssize_t inputs = len(centre), dims = round_up(inputs, gmm.ROWS)
        wide = np.zeros((len(constants), 1 + dims, dims), np.float32)
        wide[:, : 1 + inputs, :inputs] = whiteners
        self.centre, self.constants, self.whiteners = centre, constants.astype(np.float32), wide
        self.core = gmm.Densities(
            len(constants), inputs, dims, &self.centre[0], &self.constants[0],
            &self.whiteners[0, 0, 0],
        )

    def __call__(self, const float[:, ::1] x, const unsigned char[:, ::1] candidates=None):
        # Each frame's posteriors and log density: over its candidate components, if given.
        shares = np.empty((x.shape[0], self.core.components), dtype=np.float32)
        densities = np.empty(round_up(x.shape[0], gmm.TILE), dtype=np.float32)
        cdef float[:, ::1] out = shares
        cdef float[::1] log_sums = densities
        cdef const unsigned char* near = NULL
        cdef Owner memory = Owner()
        if candidates is not None:
            near = &candidates[0, 0]
        cdef uint64_t mode = flush_to_zero()
        with nogil:
            gmm.gmm_posteriors(
                &memory.arena, &self.core, frames_of(x), near, &out[0, 0], &log_sums[0]
            )
        set_float_mode(mode)
        memory.check()
        return shares, densities[: x.shape[0]]


def moments(const float[:, ::1] x, const float[:, ::1] shares, const float[:, ::1] centres, part):
    """Each component's sums of share, of share u and of share u u', with u = frame - its centre.
    `part` is a slice of the components."""
    cdef Py_ssize_t dims = x.shape[1], first, stop
    first, stop, _ = part.indices(shares.shape[1])
    totals = np.zeros((stop - first, padded(dims + 1), padded(dims + 1)))
    cdef double[:, :, ::1] sums = totals
    cdef Owner memory = Owner()
    cdef uint64_t mode = flush_to_zero()
    with nogil:
        gmm.gmm_moments(
            &memory.arena, frames_of(x), &shares[0, first], shares.shape[1], &centres[first, 0],
            stop - first, &sums[0, 0, 0],
        )
    set_float_mode(mode)
    memory.check()
    return totals[:, dims, dims], totals[:, dims, :dims], totals[:, :dims, :dims]


@cython.final
cdef class Regression(Owner):
    """The mean of a mixture's other dimensions, given its leading ones. Threads can share it."""

    cdef regression.Regression core

    def __init__(self, bytes block not None):
        cdef Reader reader = self.reader(block)
        regression.regression_read(&self.core, &reader)
        check_status(reader_finish(&reader))

    def __call__(self, const float[:, ::1] x):
        if x.shape[1] != self.core.inputs:
            raise ValueError(f"expected {self.core.inputs} inputs, not {x.shape[1]}")
        means = np.empty((x.shape[0], self.core.outputs), dtype=np.float32)
        cdef float[:, ::1] y = means
        cdef Owner memory = Owner()
        cdef float* scratch = arena_floats(&memory.arena, self.core.scratch_size)
        cdef Py_ssize_t frame
        memory.check()
        cdef uint64_t mode = flush_to_zero()
        with nogil:
            for frame in range(x.shape[0]):
                regression.regression_predict(
                    &self.core, &x[frame, 0], &y[frame, 0], regression.EXACT_MARGIN, scratch
                )
        set_float_mode(mode)
        return means
