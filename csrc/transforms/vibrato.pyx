"""Vibrato. Its values are the rate in Hz, and the semitones that it reaches either way."""

from libc.math cimport M_PI, floor, sinf
from libc.stdint cimport int64_t

from analysis.pitch cimport hop_length
from base.arena cimport arena_take
from engine.analyser cimport RING_FRAMES


cdef struct Vibrato:
    Transform transform
    int hop, sample_rate
    int64_t newest
    double turns[RING_FRAMES]  # the phase at each frame: the rate's integral over the input


cdef Transform* vibrato_new(Arena* arena, const void* settings, int sample_rate) noexcept nogil:
    cdef Vibrato* self = <Vibrato*>arena_take(arena, sizeof(Vibrato))
    if self:
        self.hop, self.sample_rate = hop_length(sample_rate), sample_rate
        self.transform.bend, self.transform.hear, self.transform.reset = bend, hear, reset
    return <Transform*>self


cdef void reset(Transform* transform) noexcept nogil:
    (<Vibrato*>transform).newest = 0


cdef double turns_at(const Vibrato* self, double rate_hz, double time) noexcept nogil:
    """From the last frame before `time`. Up to the input's first frame, no rate has changed."""
    cdef int64_t index = min(<int64_t>floor(time / self.hop), self.newest)
    cdef double start = self.transform.controls.curve_start, turns = 0
    if index * self.hop > start:
        start, turns = index * self.hop, self.turns[index & (RING_FRAMES - 1)]
    turns += rate_hz * (time - start) / self.sample_rate
    return turns - floor(turns)


cdef void hear(Transform* transform, const double* values, float f0, int64_t index) noexcept nogil:
    cdef Vibrato* self = <Vibrato*>transform
    self.turns[index & (RING_FRAMES - 1)] = turns_at(self, values[0], index * self.hop)
    self.newest = index


cdef float bend(
    const Transform* self, const double* values, float octaves, double time
) noexcept nogil:
    return values[1] / 12 * sinf(2 * M_PI * turns_at(<const Vibrato*>self, values[0], time))
