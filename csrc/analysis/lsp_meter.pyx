"""Linear prediction of an envelope's first `band` points, the last of which is pi radians."""

from libc.math cimport M_PI, cos, sin

from analysis.grid cimport MOST_POINTS, grid
from base.arena cimport arena_floats
from base.batch cimport MAX_ORDER, Row, gather, scatter
from base.rows cimport padded, row_add, row_exp, row_log, row_times_matrix
from kernels.lpc cimport levinson
from kernels.lsp cimport to_lsp

cdef const double EMPHASIS_HZ = 270  # a rise of 6 dB an octave from here undoes the glottal tilt
cdef const double NOISE_FLOOR = 1e-4  # share of the power; far above float32's rounding


cdef void lsp_meter_init(LspMeter* self, Arena* arena, int band, int order) noexcept nogil:
    cdef const double* hz = grid().exact_hz
    cdef double weight, angle
    cdef int i, lag, stride = padded(order + 1)
    self.order, self.band = order, band
    self.cosines = arena_floats(arena, band * stride)
    self.phasors = arena_floats(arena, (order + 1) * 2 * MOST_POINTS)
    if arena.failed:
        return
    for i in range(band):
        weight = (hz[min(i + 1, band - 1)] - hz[max(i - 1, 0)]) / 2
        weight *= 1 + (hz[i] / EMPHASIS_HZ) ** 2
        for lag in range(order + 1):
            angle = hz[i] * (M_PI / hz[band - 1]) * lag
            self.cosines[i * stride + lag] = weight * (cos(angle) if lag else 1 + NOISE_FLOOR)
            self.phasors[2 * lag * MOST_POINTS + i] = cos(angle)
            self.phasors[(2 * lag + 1) * MOST_POINTS + i] = sin(angle)


cdef void lsp_meter_measure(
    const LspMeter* self, const float* envelope, double* a, double* lsp
) noexcept nogil:
    cdef float powers[MOST_POINTS]
    cdef float lags[MOST_POINTS]
    cdef Row correlation[MAX_ORDER + 1]
    cdef Row predictor[MAX_ORDER + 1]
    cdef int i
    row_exp(powers, envelope, 2, self.band)
    row_times_matrix(lags, powers, self.cosines, self.band, padded(self.order + 1))
    for i in range(self.order + 1):
        a[i] = lags[i]
    gather(correlation, a, 1, self.order + 1)
    levinson(predictor, correlation, self.order)
    scatter(a, predictor, 1, self.order + 1)
    to_lsp(lsp, a, 1, self.order)


cdef void lsp_meter_add_response(
    const LspMeter* self, float* envelope, const double* a, float sign
) noexcept nogil:
    """Add `sign` times ln |1 / A|."""
    cdef float taps[MAX_ORDER + 1]
    cdef float parts[2 * MOST_POINTS]
    cdef int i
    for i in range(self.order + 1):
        taps[i] = a[i]
    row_times_matrix(parts, taps, self.phasors, self.order + 1, 2 * MOST_POINTS)
    for i in range(self.band):
        parts[i] = parts[i] ** 2 + parts[MOST_POINTS + i] ** 2 + <float>1e-12
    row_log(parts, parts, -0.5, self.band)
    row_add(envelope, parts, sign, self.band)
