"""The mean of a Gaussian mixture's other dimensions, given its leading ones, a frame at a time.

It never changes, so threads can share it, each with `scratch_size` floats of its own, zero at
first. It is fastest when neighbouring components are alike.
"""

from libc.math cimport INFINITY, expf
from libc.string cimport memcpy, memset

from base.arena cimport Arena, arena_free
from base.reader cimport read_int, read_room, read_rows
from base.rows cimport MOST_LANES, padded, round_up
from kernels.gmm cimport ROWS

cdef extern from "simd/gmm.h" nogil:
    Py_ssize_t score_frame "CHOSEN(score_frame)"(
        const float* x, const float* whiteners, Py_ssize_t dims, const float* constants,
        Py_ssize_t components, Py_ssize_t first, float margin, float* scores,
    )
    void add_affine "CHOSEN(add_affine)"(
        const float* x, const float* map, Py_ssize_t dims, Py_ssize_t width, float weight, float* y
    )


cdef void regression_read(Regression* self, Reader* reader) noexcept nogil:
    """The three sizes, the centre, each component's log density at its mean, then all whiteners
    and all maps. Each of those is an offset, and then a row an input."""
    cdef Py_ssize_t k
    self.components = read_int(reader, 1, MOST_COMPONENTS)
    self.inputs = read_int(reader, 1, MOST_DIMENSIONS)
    self.outputs = read_int(reader, 1, MOST_DIMENSIONS)
    self.dims, self.width = round_up(self.inputs, ROWS), padded(self.outputs)
    self.scratch_size = self.width + padded(self.components) + self.dims + 1
    self.centre = read_rows(reader, 1, self.inputs)
    self.constants = read_rows(reader, 1, self.components)

    cdef Arena unpacked = Arena(NULL, False)
    cdef Arena* arena = reader.arena
    reader.arena = &unpacked
    cdef float* whiteners = read_rows(reader, self.components * (1 + self.inputs), self.inputs)
    cdef float* maps = read_rows(reader, self.components * (1 + self.inputs), self.outputs)
    reader.arena = arena
    self.whiteners = <float*>read_room(
        reader, padded(self.components) * whitener_size(self) * sizeof(float)
    )
    self.maps = <float*>read_room(
        reader, self.components * (1 + self.dims) * self.width * sizeof(float)
    )
    if not reader.status:
        for k in range(self.components):
            pack(self, k, whiteners, maps)
        for k in range(self.components, padded(self.components)):
            self.constants[k] = -INFINITY
    arena_free(&unpacked)


cdef inline Py_ssize_t whitener_size(const Regression* self) noexcept nogil:
    return self.dims * (self.dims + ROWS + 2) // 2


cdef void pack(
    Regression* self, Py_ssize_t k, const float* whiteners, const float* maps
) noexcept nogil:
    """Lay component k out as `score_frame` and `add_affine` read it."""
    cdef Py_ssize_t rows = 1 + self.inputs, stride = padded(self.inputs), block, row, column
    cdef Py_ssize_t lane = k % MOST_LANES
    cdef float* out = self.whiteners + (k - lane) * whitener_size(self)
    for block in range(self.dims // ROWS):
        for row in range(1 + (block + 1) * ROWS):
            for column in range(block * ROWS, (block + 1) * ROWS):
                out[lane] = whiteners[(k * rows + row) * stride + column] if row < rows else 0
                out += <Py_ssize_t>MOST_LANES
    memcpy(
        self.maps + k * (1 + self.dims) * self.width, maps + k * rows * self.width,
        rows * self.width * sizeof(float),
    )


cdef void regression_predict(
    const Regression* self, const float* x, float* y, float margin, float* scratch
) noexcept nogil:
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
