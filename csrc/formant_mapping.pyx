"""The `dfw-gmm` method's frame transform: that of `gmm`, with the reverse warp before decoding."""

cimport cython

import numpy as np

from pyvt._native.arena cimport Arena
from pyvt._native.formant_warp cimport FORMANTS, warp_formants
from pyvt._native.gmm cimport Regression
from pyvt._native.mapping cimport AUDIBLE_MARGIN, GmmConversion
from pyvt._native.rows cimport padded, row_times_matrix


@cython.final
cdef class PredictedWarp:
    """Moves the formants in mel-cepstra between the source's places and the target's.

    `formants` predicts both sets, in kHz, from a frame's first inputs. The `mean` mel-cepstrum
    stays where it is. The matrices go from an envelope on `grid` to mel-cepstra, and back.
    """

    cdef Arena arena
    cdef Regression formants
    cdef int points, size
    cdef float width_hz
    cdef float* grid
    cdef float* mean
    cdef float* to_cepstra
    cdef float* from_cepstra
    cdef float* khz
    cdef float* scratch
    cdef float* moved
    cdef float* envelope
    cdef float* warped

    def __init__(
        self, Regression formants not None, float width_hz, grid, mean, to_cepstra, from_cepstra
    ):
        self.arena, self.formants, self.width_hz = Arena(), formants, width_hz
        self.points, self.size = to_cepstra.shape
        self.grid, self.mean = self.arena.copy(grid), self.arena.copy(mean)
        self.to_cepstra = self.arena.copy(_pad_rows(to_cepstra))
        self.from_cepstra = self.arena.copy(_pad_rows(from_cepstra))
        self.khz = self.arena.floats(formants.outputs)
        self.scratch = self.arena.floats(formants.scratch_size)
        self.moved = self.arena.floats(self.size)
        self.envelope, self.warped = self.arena.floats(self.points), self.arena.floats(self.points)

    cdef void move(self, const float* inputs, float* cepstrum, bint to_target) noexcept nogil:
        cdef float places[2][2 * FORMANTS]  # the source's, then the target's
        cdef int i, side
        self.formants.predict(inputs, self.khz, AUDIBLE_MARGIN, self.scratch)
        for side in range(2):
            for i in range(FORMANTS):
                places[side][i] = 1000 * self.khz[side * FORMANTS + i]
                places[side][FORMANTS + i] = self.width_hz
        for i in range(self.size):
            cepstrum[i] -= self.mean[i]
        row_times_matrix(self.envelope, cepstrum, self.from_cepstra, self.size, padded(self.points))
        warp_formants(
            self.envelope, self.warped, self.points, self.grid, places[not to_target],
            places[to_target],
        )
        row_times_matrix(self.moved, self.warped, self.to_cepstra, self.points, padded(self.size))
        for i in range(self.size):
            cepstrum[i] = self.moved[i] + self.mean[i]

    cdef move_rows(self, const float[:, ::1] inputs, cepstra, bint to_target):
        result = np.array(cepstra, np.float32, order="C")
        cdef float[:, ::1] rows = result
        cdef Py_ssize_t i
        with nogil:
            for i in range(rows.shape[0]):
                self.move(&inputs[i, 0], &rows[i, 0], to_target)
        return result

    def equalise(self, inputs, cepstra):
        """The target's frames with their formants at the source's places."""
        return self.move_rows(inputs, cepstra, False)

    def restore(self, inputs, cepstra):
        """The reverse of `equalise`."""
        return self.move_rows(inputs, cepstra, True)


def _pad_rows(matrix):
    return np.pad(matrix, [(0, 0), (0, padded(matrix.shape[1]) - matrix.shape[1])])


@cython.final
cdef class DfwGmmConversion(GmmConversion):
    """The other arguments are the base class's."""

    cdef PredictedWarp warp

    def __init__(self, PredictedWarp warp not None, *arguments):
        super().__init__(*arguments)
        self.warp = warp

    cdef void refine(self) noexcept nogil:
        self.warp.move(self.inputs, self.outputs, True)
