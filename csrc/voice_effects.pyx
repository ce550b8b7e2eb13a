"""The frame transforms that need no training."""

cimport cython
from libc.math cimport exp2f, expf, fabsf, log2f
from libc.string cimport memcpy

import numpy as np

from pyvt._native.arena cimport Arena
from pyvt._native.dfw cimport Warp, warp_spectrum
from pyvt._native.rows cimport clamp, row_add
from pyvt._native.running cimport RunningMean, weigh_in
from pyvt._native.grid cimport FORMANT_REACH, GRID_HZ, MOST_POINTS, sharpen
from pyvt._native.transform cimport Frame, Transform

cdef float PITCH_MEMORY = 0.999  # a voiced hop's decay of the speaker's mean pitch: 5 s of voicing
cdef float STRANGE_OCTAVES = 0.5  # from that mean: if it lasts, the speaker has changed
cdef float STRANGE_MEMORY = 0.98  # the decay while it lasts
cdef float MALE_OCTAVES = log2f(100), FEMALE_OCTAVES = log2f(215)  # of Hz: clear of the overlap
cdef float MOST_OCTAVES = 1.5  # of a gender's pitch shift, even from a child or a bass
cdef float TRACT_OCTAVES = 0.32  # from a man's formants to a woman's, and what a filter falls short
cdef float FULL_TRACT_OCTAVES = 0.65  # of pitch shift, from which the formants move all the way
cdef float TRUST_HOPS = 15  # of voicing, after which the speaker's mean counts by half
# Averaging over the harmonic spacing blurs formants, so a plain warp would leave a trace of the old
# ones and make weak new ones.
cdef float BLUR_AT_200_HZ = 0.5  # the share of their relief that is lost
cdef float NOISE_BLUR_HZ = 120  # the F0 that unvoiced sound is taken to have
cdef int BLUR_REACH = 6  # points
cdef float CONTRAST = 0.8  # the share by which the warped valleys are deepened
cdef float FULL_SHARPENING_RATIO = 0.125  # away from 1; it fades out towards the neutral ratio


cdef void hear_pitch(RunningMean* mean, float f0, float loudness) noexcept nogil:
    if not f0:
        return
    cdef float octaves = log2f(f0)
    cdef bint strange = fabsf(octaves - mean.value) > STRANGE_OCTAVES
    weigh_in(mean, octaves, loudness, STRANGE_MEMORY if strange else PITCH_MEMORY)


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
        hear_pitch(&self.mean, f0, loudness)

    cdef float map_pitch(self, float f0) noexcept nogil:
        cdef float octaves = self.ramps[0].value / 12
        if self.mean.weight:
            octaves += (self.ramps[1].value - 1) * (log2f(f0) - self.mean.value)
        return f0 * exp2f(octaves)


cdef class Warping(Transform):
    """The base of transforms that move the envelope along the frequency axis."""

    cdef int points
    cdef float top_hz

    def __init__(self, parameters, frequencies):
        super().__init__(parameters)
        self.maps_envelope = True
        self.points, self.top_hz = len(frequencies), frequencies.max()

    cdef void warp(self, Frame* frame, Warp warp, float sharpening) noexcept nogil:
        cdef float[MOST_POINTS] before, after
        cdef float blur = BLUR_AT_200_HZ * min((frame.f0 or NOISE_BLUR_HZ) / 200, 1.2) ** 2
        memcpy(before, frame.envelope, sizeof(before))
        sharpen(before, self.points, BLUR_REACH, sharpening * blur, sharpening * blur)
        warp_spectrum(before, after, self.points, GRID_HZ, warp)
        sharpen(after, self.points, FORMANT_REACH, 0, sharpening * CONTRAST)
        row_add(after, before, -1, self.points)
        row_add(frame.envelope, after, 1, self.points)

    cdef void scale(self, Frame* frame, float ratio) noexcept nogil:
        """Move every frequency by `ratio`, but for the top tenth of the band, which gives way."""
        cdef float from_hz = 0.9 * self.top_hz / max(ratio, 1)
        cdef float to_hz = from_hz * ratio
        cdef float sharpening = min(fabsf(ratio - 1) / FULL_SHARPENING_RATIO, 1)
        if ratio != 1:
            self.warp(frame, Warp(&from_hz, &to_hz, 1, self.top_hz), sharpening)


@cython.final
cdef class FormantTransform(Warping):
    """Parameter: the ratio."""

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        self.scale(frame, self.ramps[0].value)


@cython.final
cdef class WarpTransform(Warping):
    cdef Arena arena
    cdef Warp knots
    cdef float sharpening

    def __init__(self, parameters, frequencies, from_hz, to_hz):
        super().__init__(parameters, frequencies)
        self.arena = Arena()
        moves = [
            abs(to - start) / max(to, start, 1)
            for start, to in zip(from_hz, to_hz)
            if max(start, to) < self.top_hz
        ]
        self.sharpening = min(max(moves, default=0) / FULL_SHARPENING_RATIO, 1)
        if self.sharpening:
            self.knots = Warp(
                self.arena.copy(from_hz), self.arena.copy(to_hz), len(from_hz), self.top_hz
            )

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        if self.sharpening:
            self.warp(frame, self.knots, self.sharpening)


@cython.final
cdef class GenderTransform(Warping):
    """Parameter: the amount. Pitch and formants move as far as the speaker's mean pitch asks."""

    cdef RunningMean mean
    cdef float goal, direction, octaves, tract

    def __init__(self, parameters, frequencies, bint female):
        super().__init__(parameters, frequencies)
        self.maps_pitch = self.exact = True
        self.goal, self.direction = (FEMALE_OCTAVES, 1) if female else (MALE_OCTAVES, -1)

    cdef void reset(self) noexcept nogil:
        self.mean = RunningMean(0, 0, 0)

    cdef void hear(self, float f0, float loudness) noexcept nogil:
        hear_pitch(&self.mean, f0, loudness)
        # The first syllable says little, so the speaker starts out as typical of the other gender.
        cdef float heard = self.mean.weight * expf(-self.mean.loudness)
        cdef float speaker = MALE_OCTAVES + FEMALE_OCTAVES - self.goal
        speaker += (self.mean.value - speaker) * heard / (heard + TRUST_HOPS)
        cdef float distance = clamp(self.direction * (self.goal - speaker), 0, MOST_OCTAVES)
        self.octaves = self.direction * distance
        self.tract = self.direction * TRACT_OCTAVES * min(distance / FULL_TRACT_OCTAVES, 1)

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
