"""Moves the formants in mel-cepstra between the source's predicted places and the target's."""

from analysis.formants cimport FORMANTS
from analysis.grid cimport SPEECH_BAND_HZ, SPEECH_POINTS
from base.reader cimport read_int, read_number, read_rows, require
from base.rows cimport padded, row_times_matrix
from kernels.regression cimport AUDIBLE_MARGIN, regression_predict, regression_read
from transforms.formant_warp cimport warp_formants

cdef enum:
    MOST_GRID_POINTS = 2 * SPEECH_POINTS


cdef void predicted_warp_read(PredictedWarp* self, Reader* reader) noexcept nogil:
    cdef int i
    regression_read(&self.formants, reader)
    require(reader, self.formants.outputs == 2 * FORMANTS)
    self.scratch_size = self.formants.scratch_size
    self.points = read_int(reader, 2, MOST_GRID_POINTS)
    self.size = read_int(reader, 1, SPEECH_POINTS)
    self.width_hz = read_number(reader, 0, SPEECH_BAND_HZ)
    self.grid = read_rows(reader, 1, self.points)
    for i in range(1, self.points if self.grid else 0):
        require(reader, 0 <= self.grid[i - 1] < self.grid[i] <= SPEECH_BAND_HZ)
    self.mean = read_rows(reader, 1, self.size)
    self.to_cepstra = read_rows(reader, self.points, self.size)
    self.from_cepstra = read_rows(reader, self.size, self.points)


cdef void predicted_warp_move(
    const PredictedWarp* self, const float* inputs, float* cepstrum, bint to_target, float* scratch
) noexcept nogil:
    cdef float khz[2 * FORMANTS]
    cdef float places[2][2 * FORMANTS]  # the source's, then the target's
    cdef float[MOST_GRID_POINTS] envelope, warped, moved
    cdef int i, side
    regression_predict(&self.formants, inputs, khz, AUDIBLE_MARGIN, scratch)
    for side in range(2):
        for i in range(FORMANTS):
            places[side][i] = 1000 * khz[side * FORMANTS + i]
            places[side][FORMANTS + i] = self.width_hz
    for i in range(self.size):
        cepstrum[i] -= self.mean[i]
    row_times_matrix(envelope, cepstrum, self.from_cepstra, self.size, padded(self.points))
    warp_formants(
        envelope, warped, self.points, self.grid, places[not to_target], places[to_target]
    )
    row_times_matrix(moved, warped, self.to_cepstra, self.points, padded(self.size))
    for i in range(self.size):
        cepstrum[i] = moved[i] + self.mean[i]
