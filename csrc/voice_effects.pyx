"""The frame transforms that need no training."""

cimport cython
from libc.math cimport exp2f, expf, fabsf, log2f
from libc.string cimport memcpy

import numpy as np

from pyvt._native.arena cimport Arena
from pyvt._native.dfw cimport Warp, warp_spectrum
from pyvt._native.rows cimport clamp, row_add
from pyvt._native.running cimport RunningMean, weigh_in
from pyvt._native.grid cimport MOST_POINTS, sharpen
from pyvt._native.transform cimport Frame, Transform

import os
cdef float PITCH_MEMORY = 0.999  # a voiced hop's decay of the speaker's mean pitch: 5 s of voicing
cdef float MALE_HZ = float(os.environ.get("MALE_HZ", 110)), FEMALE_HZ = float(os.environ.get("FEMALE_HZ", 210))  # typical speaking pitch
cdef float TRACT_OCTAVES = float(os.environ.get("TRACT", 0.25))  # from a man's formants to a woman's: 19%


cdef float SHARP = float(os.environ.get("SHARP", 0.5)), SHARPW = float(os.environ.get("SHARPW", 0)), VALW = float(os.environ.get("VALW", 0))
cdef int SREACH = int(os.environ.get("SREACH", 6))


@cython.final
cdef class PitchTransform(Transform):
    """Parameters: semitones, and the ratio by which to scale the range about the mean pitch."""

    cdef RunningMean mean

    def __init__(self, parameters):
        super().__init__(parameters)
        self.maps_pitch = True

    cdef void reset(self) noexcept nogil:
        self.mean = RunningMean(0, 0, 0)

    cdef void hear(self, float f0, float loudness) noexcept nogil:
        if f0:
            weigh_in(&self.mean, log2f(f0), loudness, PITCH_MEMORY)

    cdef float map_pitch(self, float f0) noexcept nogil:
        cdef float octaves = self.ramps[0].value / 12
        if self.mean.weight:
            octaves += (self.ramps[1].value - 1) * (log2f(f0) - self.mean.value)
        return f0 * exp2f(octaves)


cdef class Warping(Transform):
    """The base of transforms that move the envelope along the frequency axis."""

    cdef Arena arena
    cdef float* grid
    cdef int points

    def __init__(self, parameters, frequencies):
        super().__init__(parameters)
        self.maps_envelope = True
        self.arena = Arena()
        self.grid, self.points = self.arena.copy(frequencies), len(frequencies)

    cdef void warp(self, Frame* frame, float* from_hz, float* to_hz, int knots, float far) noexcept nogil:
        cdef float[MOST_POINTS] before
        cdef Warp warp = Warp(from_hz, to_hz, knots, self.grid[self.points - 1])
        memcpy(before, frame.envelope, sizeof(before))
        cdef float[MOST_POINTS] after
        sharpen(before, self.points, SREACH, far * SHARP, far * SHARP)
        warp_spectrum(before, after, self.points, self.grid, warp)
        sharpen(after, self.points, 8, far * SHARPW, far * VALW)
        row_add(after, before, -1, self.points)
        row_add(frame.envelope, after, 1, self.points)

    cdef void scale(self, Frame* frame, float ratio) noexcept nogil:
        """Move every frequency by `ratio`, but for the top tenth of the band, which gives way."""
        cdef float from_hz = 0.9 * self.grid[self.points - 1] / max(ratio, 1)
        cdef float to_hz = from_hz * ratio
        if ratio != 1:
            self.warp(frame, &from_hz, &to_hz, 1, min(1, 8 * fabsf(ratio - 1)))


@cython.final
cdef class FormantTransform(Warping):
    """Parameter: the ratio."""

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        self.scale(frame, self.ramps[0].value)


@cython.final
cdef class WarpTransform(Warping):
    cdef float* from_hz
    cdef float* to_hz
    cdef int knots

    def __init__(self, parameters, frequencies, from_hz, to_hz):
        super().__init__(parameters, frequencies)
        if not np.array_equal(from_hz, to_hz):
            self.from_hz, self.to_hz = self.arena.copy(from_hz), self.arena.copy(to_hz)
            self.knots = len(from_hz)

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        if self.knots:
            self.warp(frame, self.from_hz, self.to_hz, self.knots, 1)


@cython.final
cdef class GenderTransform(Warping):
    """Parameter: the amount. Pitch and formants move as far as the speaker's mean pitch asks."""

    cdef RunningMean mean
    cdef float goal, direction, octaves, tract

    def __init__(self, parameters, frequencies, bint female):
        super().__init__(parameters, frequencies)
        self.maps_pitch = True
        self.exact = bool(int(os.environ.get("GEXACT", 0)))
        self.goal, self.direction = log2f(FEMALE_HZ if female else MALE_HZ), 1 if female else -1

    cdef void reset(self) noexcept nogil:
        self.mean = RunningMean(0, 0, 0)

    cdef void hear(self, float f0, float loudness) noexcept nogil:
        cdef float male = log2f(MALE_HZ), female = log2f(FEMALE_HZ)
        if f0:
            weigh_in(&self.mean, log2f(f0), loudness, PITCH_MEMORY)
        # The first syllable says little, so the speaker starts out as typical of the other gender.
        cdef float heard = self.mean.weight * expf(-self.mean.loudness), trust = heard / (heard + 15)
        cdef float usual = male + female - self.goal
        cdef float distance = self.direction * (self.goal - usual - trust * (self.mean.value - usual))
        self.octaves = self.direction * clamp(distance, 0, 1.5)
        self.tract = self.direction * TRACT_OCTAVES * clamp(distance / (0.6 * (female - male)), 0, 1)

    cdef float map_pitch(self, float f0) noexcept nogil:
        return f0 * exp2f(self.ramps[0].value * self.octaves)

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        self.scale(frame, exp2f(self.ramps[0].value * self.tract))


@cython.final
cdef class WhisperTransform(Transform):
    """Parameter: the amount."""

    cdef Arena arena
    cdef float* tilt
    cdef int points

    def __init__(self, parameters, frequencies):
        super().__init__(parameters)
        self.maps_envelope = self.breathes = True
        self.arena = Arena()
        # Without the glottal pulse, a vowel loses the strong band below its first formant.
        self.tilt = self.arena.copy(-0.5 * np.log1p((400 / (frequencies + 40)) ** 4))
        self.points = len(frequencies)

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        cdef int i
        cdef float amount = self.ramps[0].value
        frame.breath += amount * (1 - frame.breath)
        for i in range(self.points):
            frame.envelope[i] += amount * amount * self.tilt[i]
