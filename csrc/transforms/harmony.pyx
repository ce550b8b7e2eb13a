"""Harmony. Its values are a scale's, and the steps. The voice keeps its distance from its note."""

from analysis.person cimport Speaker
from transforms.melody cimport Melody, melody_new, melody_note
from transforms.scale cimport SCALE_VALUES, Scale, scale_nearest, scale_of, scale_pitch, scale_step


cdef Transform* harmony_new(Arena* arena, const void* settings, int sample_rate) noexcept nogil:
    cdef Transform* self = <Transform*>melody_new(arena, sizeof(Melody), sample_rate)
    if self:
        self.bend, self.shift = bend, shift
    return self


cdef inline float interval(Scale scale, int note, const double* values) noexcept nogil:
    return (scale_step(scale, note, <int>values[SCALE_VALUES]) - note) / 12.0


cdef float bend(
    const Transform* self, const double* values, float octaves, double time
) noexcept nogil:
    cdef Scale scale = scale_of(values)
    cdef int note = melody_note(<const Melody*>self, scale, scale_pitch(scale, octaves), time)
    return interval(scale, note, values)


cdef float shift(
    const Transform* self, const double* values, float octaves, const Speaker* speaker
) noexcept nogil:
    """The interval from the key note: the mean mustn't jump as it drifts from note to note."""
    return interval(scale_of(values), scale_nearest(scale_of(values), values[0]), values)
