"""The `gmm` method's frame transform: describe, encode, regress, decode.

A frame's description is its envelope relative to the running speech level, then whether it is
voiced, its log F0 about the speaker's mean, and a 1. Training uses the same descriptions.
"""

from libc.math cimport expf, logf
from libc.string cimport memcpy

import numpy as np

from pyvt._native.rows cimport clamp, padded, row_dot, row_exp, row_times_matrix

import os
cdef enum:
    EXTRAS = 3
    LEVEL_POINTS = 56  # to 3.3 kHz, which every sample rate reaches

cdef float DEPTH = float(os.environ.get("DEPTH", 11.5))  # nepers, 100 dB below speech: anything fainter is the same silence
cdef float BOOST = float(os.environ.get("BOOST", 1.4))
cdef float[MOST_POINTS] SPANS  # Hz that each point stands for

from pyvt.analysis._grid import frequencies
for point, span in enumerate(np.gradient(frequencies(48000))):
    SPANS[point] = span


cdef float loudness(const float* envelope, int points) noexcept nogil:
    """ln of the amplitude of the first `points` points together."""
    cdef float[MOST_POINTS] power
    row_exp(power, envelope, 2, points)
    return 0.5 * logf(row_dot(power, SPANS, points))


cdef float describe(
    Levels* levels, const Frame* frame, int band, float mean_log_f0, float* out
) noexcept nogil:
    """Update the levels, write the description, and return the level that it is relative to."""
    cdef int i
    cdef float now = loudness(frame.envelope, LEVEL_POINTS), level, weight
    levels.floor = min(now, levels.floor + <float>0.003) if levels.floor else now
    if frame.f0:
        weight = expf(now)
        levels.weight = levels.weight * (0.97 if now < levels.speech - 2.5 else 0.998) + weight
        levels.speech += (now - levels.speech) * (weight / levels.weight)
    level = levels.speech if levels.weight else max(levels.floor + <float>4.6, now)
    for i in range(band):
        out[i] = clamp(frame.envelope[i] - level, -DEPTH - 4, 2)
    out[band] = frame.f0 > 0
    out[band + 1] = clamp(logf(frame.f0) - mean_log_f0, -0.7, 0.7) if frame.f0 else 0
    out[band + 2] = 1
    return level


def descriptions(const float[:, ::1] envelopes, const float[::1] f0, int band, float mean_log_f0):
    """Each frame's description, and its loudness."""
    rows = np.empty((len(f0), band + EXTRAS), np.float32)
    loud = np.empty(len(f0), np.float32)
    cdef float[:, ::1] out = rows
    cdef float[::1] out_loud = loud
    cdef Levels levels = Levels(0, 0, 0)
    cdef Frame frame
    cdef Py_ssize_t i
    with nogil:
        for i in range(f0.shape[0]):
            frame = Frame(f0[i], 0, <float*>&envelopes[i, 0])
            describe(&levels, &frame, band, mean_log_f0, &out[i, 0])
            out_loud[i] = loudness(frame.envelope, band)
    return rows, loud


cdef class GmmConversion(Conversion):
    """`encoder` is (lags, band + EXTRAS, inputs), the newest frame first and the others `lag_hops`
    apart. `decoder` is (outputs + EXTRAS, band or more)."""

    def __init__(
        self, parameters, speakers, int points, encoder, int lag_hops, Regression regression, decoder
    ):
        super().__init__(parameters, speakers, points, encoder.shape[1] - EXTRAS)
        self.regression, self.lags, self.lag_hops = regression, len(encoder), lag_hops
        self.width = self.band + EXTRAS
        self.state, self.tables = Arena(), Arena()
        self.encoder = self.tables.floats(self.lags * self.width * padded(regression.inputs))
        self.decoder = self.tables.floats((regression.outputs + EXTRAS) * padded(self.band))
        _pad_rows(self.encoder, encoder.reshape(self.lags * self.width, regression.inputs))
        _pad_rows(self.decoder, decoder[:, : self.band])
        self.history = self.state.floats(self.lags * lag_hops * self.width)
        self.context = self.state.floats(self.lags * self.width)
        self.inputs = self.state.floats(regression.inputs)
        self.outputs = self.state.floats(regression.outputs + EXTRAS)
        self.scratch = self.state.floats(regression.scratch_size)

    cdef void reset(self) noexcept nogil:
        self.state.clear()
        self.levels, self.heard = Levels(0, 0, 0), -1

    cdef void convert(self, const Frame* frame, float* wanted) noexcept nogil:
        cdef int i, width = self.width, kept = self.lags * self.lag_hops
        cdef size_t size = width * sizeof(float)
        cdef float level = describe(
            &self.levels, frame, self.band, self.source_log_f0, self.context
        )
        if self.heard < 0:
            for i in range(kept):
                memcpy(self.history + i * width, self.context, size)
        self.heard = (self.heard + 1) % kept
        memcpy(self.history + self.heard * width, self.context, size)
        for i in range(1, self.lags):
            memcpy(
                self.context + i * width,
                self.history + (self.heard + kept - i * self.lag_hops) % kept * width,
                size,
            )
        row_times_matrix(
            self.inputs, self.context, self.encoder, self.lags * width,
            padded(self.regression.inputs),
        )
        self.regression.predict(self.inputs, self.outputs, self.scratch)
        i = self.regression.outputs
        memcpy(self.outputs + i, self.context + self.band, EXTRAS * sizeof(float))
        row_times_matrix(wanted, self.outputs, self.decoder, i + EXTRAS, padded(self.band))
        self.refine(frame, wanted)
        for i in range(self.band):
            wanted[i] = clamp(wanted[i], -30, 5) + level
        cdef float now = loudness(frame.envelope, self.band)
        cdef float allowed = BOOST * clamp((now - self.levels.floor - 1) / 2, 0, 1)
        cdef float excess = max(0, loudness(wanted, self.band) - now - allowed)
        for i in range(self.band):
            wanted[i] -= excess

    cdef void refine(self, const Frame* frame, float* wanted) noexcept nogil:
        """A subclass's turn at the decoded envelope, which is relative to the speech level."""


cdef _pad_rows(float* table, const float[:, :] rows):
    cdef Py_ssize_t i, j, stride = padded(rows.shape[1])
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            table[i * stride + j] = rows[i, j]
