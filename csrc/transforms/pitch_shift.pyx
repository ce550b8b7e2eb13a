"""PitchShift. Its values are semitones, and the ratio of the range about the speaker's mean."""

from analysis.person cimport Speaker
from base.arena cimport arena_take


cdef Transform* pitch_shift_new(Arena* arena, const void* settings, int sample_rate) noexcept nogil:
    cdef Transform* self = <Transform*>arena_take(arena, sizeof(Transform))
    if self:
        self.shift, self.follows = shift, follows
    return self


cdef bint follows(const double* values) noexcept nogil:
    return values[1] != 1


cdef float shift(
    const Transform* self, const double* values, float octaves, const Speaker* speaker
) noexcept nogil:
    cdef float moved = values[0] / 12
    if speaker.hops:
        moved += (values[1] - 1) * (octaves - speaker.octaves)
    return moved
