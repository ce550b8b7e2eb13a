"""The `gmm` method's frame transform: describe, encode, regress, decode.

A frame's description is its envelope relative to the running speech level, then whether it is
voiced, its log F0 about the speaker's mean, and a 1. Training uses the same descriptions.
"""

from libc.math cimport logf
from libc.string cimport memcpy

import numpy as np

from pyvt._native.grid cimport FORMANT_REACH, loudness, sharpen
from pyvt._native.rows cimport clamp, padded, row_times_matrix
from pyvt._native.running cimport weigh_in

cdef enum:
    EXTRAS = 3
    LEVEL_POINTS = 56  # to 3.3 kHz, which every sample rate reaches
    WINDOW_HOPS = 6  # that an envelope's window takes to fill

# Levels are in nepers: 1 is 8.7 dB.
cdef float MEMORY = 0.998  # a voiced hop's decay of the speech level: 2.5 s of voicing
cdef float FLOOR_RISE = 0.003  # a hop, 5 dB a second: a sentence doesn't pass for the noise floor
cdef float USUAL_SNR = 4.6  # from that floor to the speech level, until speech has been heard
cdef float MOST_SNR = 5.5  # so that the floor soon rises again after a gate has been shut
cdef float DIGITAL_SILENCE = -20
cdef float DEEPEST = -15.5  # below the speech level, per root Hz: any fainter is the same silence
cdef float MOST_BOOST = 1.3, MOST_CUT = 0.8  # of a frame: beyond them, the mapping has lost its way
cdef float MOST_MEAN_GAIN = 0.5  # either way, over recent voicing: loudness follows the input's


cdef float follow(Levels* levels, const Frame* frame) noexcept nogil:
    """Update the levels, and return that of speech."""
    cdef float now = loudness(frame.envelope, LEVEL_POINTS)
    levels.audible = min(levels.audible + 1, WINDOW_HOPS + 1) if now > DIGITAL_SILENCE else 0
    levels.floor = min(now, levels.floor + FLOOR_RISE)
    if frame.f0:
        weigh_in(&levels.speech, now, now, MEMORY)
    if levels.speech.weight:
        levels.floor = max(levels.floor, levels.speech.value - MOST_SNR)
        return levels.speech.value
    if levels.audible <= WINDOW_HOPS:
        levels.floor = now
    return max(levels.floor + USUAL_SNR, now)


cdef float describe(
    Levels* levels, const Frame* frame, int band, float mean_log_f0, float* out
) noexcept nogil:
    """Update the levels, write the description, and return the level that it is relative to."""
    cdef int i
    cdef float level = follow(levels, frame)
    for i in range(band):
        out[i] = min(max(frame.envelope[i] - level, DEEPEST), 2)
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
    cdef Levels levels = Levels(RunningMean(0, 0, 0), 0, 0)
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
        self, parameters, speakers, int points, encoder, int lag_hops, Regression regression,
        decoder, float contrast,
    ):
        super().__init__(parameters, speakers, points, encoder.shape[1] - EXTRAS)
        self.regression, self.lags, self.lag_hops = regression, len(encoder), lag_hops
        self.contrast = contrast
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
        self.levels, self.heard = Levels(RunningMean(0, 0, 0), 0, 0), -1
        self.gain = RunningMean(0, 0, 0)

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
        self.regression.predict(self.inputs, self.outputs, AUDIBLE_MARGIN, self.scratch)
        self.refine()
        i = self.regression.outputs
        memcpy(self.outputs + i, self.context + self.band, EXTRAS * sizeof(float))
        row_times_matrix(wanted, self.outputs, self.decoder, i + EXTRAS, padded(self.band))
        for i in range(self.band):
            wanted[i] = clamp(wanted[i], -30, 5)
        # A conditional mean fills the valleys between formants, which sounds muffled.
        sharpen(wanted, self.band, FORMANT_REACH, 0, self.contrast)
        level = self.bounded_level(frame, wanted, level)
        for i in range(self.band):
            wanted[i] += level

    cdef float bounded_level(self, const Frame* frame, float* wanted, float level) noexcept nogil:
        """What to add to `wanted`: the speech level, unless that changes the frame too much."""
        cdef float now = loudness(frame.envelope, self.band), made = loudness(wanted, self.band)
        cdef float gain = clamp(made + level - now, -MOST_CUT, MOST_BOOST)
        if frame.f0:
            weigh_in(&self.gain, gain, now, MEMORY)
        gain += clamp(self.gain.value, -MOST_MEAN_GAIN, MOST_MEAN_GAIN) - self.gain.value
        # Within 9 dB of the noise floor it is a pause, which is never raised.
        cdef float height = loudness(frame.envelope, LEVEL_POINTS) - self.levels.floor
        return now + min(gain, MOST_BOOST * clamp((height - 1) / 2, 0, 1)) - made

    cdef void refine(self) noexcept nogil:
        """A subclass's turn at `outputs`, before they are decoded."""


cdef _pad_rows(float* table, const float[:, :] rows):
    cdef Py_ssize_t i, j, stride = padded(rows.shape[1])
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            table[i * stride + j] = rows[i, j]
