"""Whisper. Its value is the amount."""

from libc.math cimport log1p

from analysis.grid cimport MOST_POINTS, grid, grid_points
from base.arena cimport arena_take
from engine.transform cimport Frame


cdef struct Whisper:
    Transform transform
    float tilt[MOST_POINTS]


cdef Transform* whisper_new(Arena* arena, const void* settings, int sample_rate) noexcept nogil:
    cdef Whisper* self = <Whisper*>arena_take(arena, sizeof(Whisper))
    cdef int i
    if not self:
        return NULL
    # Without the glottal pulse, a vowel loses the strong band below its first formant.
    for i in range(grid_points(sample_rate)):
        self.tilt[i] = -0.5 * log1p((400 / (grid().exact_hz[i] + 40)) ** 4)
    self.transform.reshape, self.transform.breathes = reshape, True
    return &self.transform


cdef void reshape(Transform* transform, const double* values, Frame* frame) noexcept nogil:
    cdef const float* tilt = (<Whisper*>transform).tilt
    cdef float amount = values[0]
    cdef int i
    frame.breath += amount * (1 - frame.breath)
    for i in range(MOST_POINTS):
        frame.envelope[i] += amount * amount * tilt[i]
