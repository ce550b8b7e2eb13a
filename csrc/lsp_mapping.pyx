"""The `lsp` method's frame transform: warp the envelope, then move each LSP along its line.

An all-pole fit misses the envelope's detail, so only the difference between the fits before and
after the lines is applied. Lines that change nothing then change nothing.
"""

cimport cython

import numpy as np

from pyvt._native.arena cimport Arena
from pyvt._native.batch cimport MAX_ORDER, Row, gather, scatter
from pyvt._native.conversion cimport Conversion
from pyvt._native.lpc cimport levinson
from pyvt._native.lsp cimport spread, to_lpc, to_lsp
from pyvt._native.rows cimport padded, row_add, row_exp, row_log, row_times_matrix
from pyvt._native.grid cimport MOST_POINTS, loudness
from pyvt._native.transform cimport Frame

cdef double EMPHASIS_HZ = 270  # a rise of 6 dB an octave from here undoes the glottal tilt
cdef double NOISE_FLOOR = 1e-4  # share of the power; far above float32's rounding
cdef double LEAST_GAP = 0.01  # radians, 24 Hz: closer LSPs would whistle


@cython.final
cdef class LspMeter:
    """Linear prediction of envelopes on `grid`, whose last frequency is pi radians."""

    cdef Arena arena
    cdef int order, band
    cdef float* cosines
    cdef float* phasors

    def __init__(self, grid, int order):
        self.arena, self.order, self.band = Arena(), order, len(grid)
        angles = np.outer(grid * (np.pi / grid.max()), np.arange(order + 1))
        spans = np.convolve(np.diff(grid), [0.5, 0.5])
        weights = spans * (1 + (grid / EMPHASIS_HZ) ** 2)
        cosines = np.zeros((self.band, padded(order + 1)))
        cosines[:, : order + 1] = weights[:, None] * np.cos(angles)
        cosines[:, 0] *= 1 + NOISE_FLOOR
        phasors = np.zeros((order + 1, 2, MOST_POINTS))
        phasors[:, 0, : self.band], phasors[:, 1, : self.band] = np.cos(angles.T), np.sin(angles.T)
        self.cosines, self.phasors = self.arena.copy(cosines), self.arena.copy(phasors)

    cdef void measure(self, const float* envelope, double* a, double* lsp) noexcept nogil:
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

    cdef void add_response(self, float* envelope, const double* a, float sign) noexcept nogil:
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

    def track(self, const float[:, ::1] envelopes):
        """The LSPs of each row."""
        result = np.empty((len(envelopes), self.order))
        cdef double[:, ::1] lsp = result
        cdef double a[MAX_ORDER + 1]
        cdef Py_ssize_t i
        with nogil:
            for i in range(envelopes.shape[0]):
                self.measure(&envelopes[i, 0], a, &lsp[i, 0])
        return result


@cython.final
cdef class LspConversion(Conversion):
    """`warp` is a matrix on envelopes, and `lines` is (2, order): intercepts and slopes. Voiced
    frames follow the lines and get the `tilt`. Every frame keeps its loudness."""

    cdef LspMeter meter
    cdef const float[:, ::1] warp
    cdef const double[:, ::1] lines
    cdef const float[::1] tilt

    def __init__(self, parameters, speakers, int points, int band, grid, warp, lines, tilt):
        super().__init__(parameters, speakers, points, band)
        self.meter = LspMeter(grid, lines.shape[1])
        self.warp = np.pad(warp, [(0, 0), (0, padded(len(grid)) - len(grid))])
        self.lines, self.tilt = lines, tilt

    cdef void convert(self, const Frame* frame, float* wanted) noexcept nogil:
        cdef int i, band = self.meter.band
        cdef float heard[MOST_POINTS]
        cdef float level = frame.envelope[0]
        for i in range(self.band):
            level = max(level, frame.envelope[i])
        for i in range(band):  # a lower sample rate lacks the top of the band
            heard[i] = frame.envelope[min(i, self.band - 1)] - level
        row_times_matrix(wanted, heard, &self.warp[0, 0], band, padded(band))
        if frame.f0:
            self.follow_lines(wanted)
            row_add(wanted, &self.tilt[0], 1, band)
        level += loudness(heard, band) - loudness(wanted, band)
        for i in range(band):
            wanted[i] += level

    cdef void follow_lines(self, float* envelope) noexcept nogil:
        cdef double a[MAX_ORDER + 1]
        cdef double lsp[MAX_ORDER]
        cdef int i, order = self.meter.order
        self.meter.measure(envelope, a, lsp)
        self.meter.add_response(envelope, a, -1)
        for i in range(order):
            lsp[i] = self.lines[0, i] + self.lines[1, i] * lsp[i]
        spread(lsp, order, LEAST_GAP)
        to_lpc(a, lsp, 1, order)
        self.meter.add_response(envelope, a, 1)
