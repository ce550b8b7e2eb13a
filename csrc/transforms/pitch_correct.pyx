"""PitchCorrect. Its values are a scale's, the time to retune in ms, and the amount.

The correction follows the distance to the note through a one-pole filter. So a slow one centres
the note, and lets quicker movement through.
"""

from libc.math cimport expf, log2f
from libc.stdint cimport int64_t
from libc.string cimport memset

from engine.analyser cimport RING_FRAMES
from transforms.melody cimport (
    Melody, melody_hear, melody_new, melody_note, melody_reset, melody_slot
)
from transforms.scale cimport SCALE_VALUES, Scale, scale_nearest, scale_of, scale_pitch

cdef const float REST_FADE = 0.975  # of the correction, in an unvoiced hop: it outlasts a consonant


cdef struct PitchCorrect:
    Melody melody
    float hop_ms
    float correction  # in semitones
    float corrections[RING_FRAMES]  # before each frame


cdef Transform* pitch_correct_new(
    Arena* arena, const void* settings, int sample_rate
) noexcept nogil:
    cdef PitchCorrect* self = <PitchCorrect*>melody_new(arena, sizeof(PitchCorrect), sample_rate)
    cdef Transform* transform = <Transform*>self
    if self:
        self.hop_ms = 1000.0 * self.melody.hop / sample_rate
        transform.bend, transform.hear, transform.reset = bend, hear, reset
    return transform


cdef void reset(Transform* transform) noexcept nogil:
    cdef PitchCorrect* self = <PitchCorrect*>transform
    melody_reset(transform)
    memset(self.corrections, 0, sizeof(self.corrections))
    self.correction = 0


cdef float corrected(
    const PitchCorrect* self, const double* values, float octaves, double time, bint leaving
) noexcept nogil:
    """The filter's output, if the frame at `time` has this pitch.

    A voice that is `leaving` its note isn't pulled back, which would drag on every slide.
    """
    cdef Scale scale = scale_of(values)
    cdef float pitch = scale_pitch(scale, octaves), retune_ms = values[SCALE_VALUES]
    cdef float distance = -pitch + (
        scale_nearest(scale, pitch) if leaving else melody_note(&self.melody, scale, pitch, time)
    )
    cdef float memory = expf(-self.hop_ms / retune_ms) if retune_ms else 0
    return distance + memory * (self.corrections[melody_slot(&self.melody, time)] - distance)


cdef void hear(Transform* transform, const double* values, float f0, int64_t index) noexcept nogil:
    cdef PitchCorrect* self = <PitchCorrect*>transform
    melody_hear(transform, values, f0, index)
    self.corrections[index & (RING_FRAMES - 1)] = self.correction
    if f0:
        self.correction = corrected(
            self, values, log2f(f0), index * self.melody.hop, self.melody.leaving
        )
    else:
        self.correction *= REST_FADE


cdef float bend(
    const Transform* self, const double* values, float octaves, double time
) noexcept nogil:
    cdef float semitones = corrected(<const PitchCorrect*>self, values, octaves, time, False)
    return values[SCALE_VALUES + 1] * semitones / 12
