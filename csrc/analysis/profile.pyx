"""A profile: the mean shape of a speaker's voiced envelopes, which tract and microphone set."""

from libc.math cimport expf

from analysis.description cimport DEEPEST
from analysis.grid cimport LEAST_BAND, loudness
from base.rows cimport clamp, row_add

cdef const float LOUDNESS_POWER = 0.6  # of a frame's amplitude, for its weight


cdef float profile_frame(float* bands, const float* envelope, int points) noexcept nogil:
    """Write the shape of a frame of which so many points are usable, and return its weight."""
    cdef float level = clamp(loudness(envelope, LEAST_BAND), -40, 40)
    cdef int i
    for i in range(PROFILE_BANDS):
        bands[i] = 0
    for i in range(PROFILE_POINTS):
        bands[i // 4] += (clamp(envelope[i] - level, DEEPEST, 0) if i < points else DEEPEST) / 4
    return expf(LOUDNESS_POWER * level)


cdef void shapes_hear(Shapes* self, const float* envelope, int points) noexcept nogil:
    cdef float[PROFILE_BANDS + 1] shape
    shape[PROFILE_BANDS] = 1
    row_add(self.sums, shape, profile_frame(shape, envelope, points), PROFILE_BANDS + 1)
