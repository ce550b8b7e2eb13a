"""Which note of a scale is being sung: what PitchCorrect and Harmony share.

A note holds until enough evidence has grown for another, which is soon after a step. The new note
is then dated back to where the evidence began, as far as the output has yet to be made. A voice
that hovers between two notes may cross over once, and must then come well back to cross again.
"""

from libc.math cimport fabsf, log2f
from libc.string cimport memset

from analysis.centre cimport centre_hear, centre_movement, centre_rest
from analysis.pitch cimport hop_length
from base.arena cimport arena_take
from transforms.scale cimport scale_has, scale_nearest, scale_of, scale_pitch

# A hop's evidence is the semitones by which the centre is past the halfway point, and these.
cdef const float PER_MOVEMENT = 0.7, PER_HOP = 0.06
cdef const float ENOUGH = 9  # 50 ms after a step of a semitone
cdef const float LEAK = 0.9  # of the evidence, in a hop that gives none
cdef const float MARGIN = 0.1  # semitones past the halfway point, once a hovering voice crossed
cdef const float HOVERING = 0.1, STEPPING = 0.3  # the movements under and over which it is either
cdef const int BACK_HOPS = 5  # at the best latency, every pass's overlap-add is further behind
cdef const int ONSET_HOPS = 5  # in which the pitch is unsure, so that the nearest note wins at once
cdef const float LEAP = 2.5  # semitones, beyond any vibrato: a note that is so far off is over


cdef Melody* melody_new(Arena* arena, Py_ssize_t size, int sample_rate) noexcept nogil:
    cdef Melody* self = <Melody*>arena_take(arena, size)
    if self:
        self.hop = hop_length(sample_rate)
        self.transform.hear, self.transform.reset = melody_hear, melody_reset
    return self


cdef void melody_reset(Transform* transform) noexcept nogil:
    cdef Melody* self = <Melody*>transform
    memset(&self.centre, 0, sizeof(Centre))
    memset(self.notes, 0, sizeof(self.notes))
    self.evidence = self.margin = 0
    self.newest = self.note = self.age = self.doubted = 0


cdef void melody_hear(
    Transform* transform, const double* values, float f0, int64_t index
) noexcept nogil:
    cdef Melody* self = <Melody*>transform
    cdef Scale scale = scale_of(values)
    self.newest = index
    if f0:
        centre_hear(&self.centre, scale_pitch(scale, log2f(f0)))
        weigh(self, scale)
    else:
        centre_rest(&self.centre)
        self.doubted = 1 if self.age else min(self.doubted + 1, BACK_HOPS)
        self.evidence, self.age = 0, 0
    self.notes[index & (RING_FRAMES - 1)] = self.note


cdef void weigh(Melody* self, Scale scale) noexcept nogil:
    cdef float centre = self.centre.pitch, movement = centre_movement(&self.centre)
    cdef int nearest = scale_nearest(scale, centre)
    if movement > STEPPING:
        self.margin = 0
    cdef float past = (fabsf(centre - self.note) - fabsf(centre - nearest)) / 2
    cdef float excess = past - self.margin + PER_MOVEMENT * movement
    cdef bint doubts = nearest != self.note and excess > 0, onset = self.age < ONSET_HOPS
    self.age += onset
    self.evidence = self.evidence + excess + PER_HOP if doubts else LEAK * self.evidence
    self.leaving = doubts and movement > STEPPING
    if not scale_has(scale, self.note):
        change(self, nearest, 0)
    elif doubts and (onset or self.evidence > ENOUGH):
        change(self, nearest, MARGIN if not onset and movement < HOVERING else 0)
        doubts = False
    self.doubted = min(self.doubted + 1, BACK_HOPS) if doubts or onset else 0


cdef void change(Melody* self, int note, float margin) noexcept nogil:
    cdef int i
    for i in range(1, self.doubted + 1):
        self.notes[(self.newest - i) & (RING_FRAMES - 1)] = note
    self.note, self.margin, self.evidence = note, margin, 0


cdef int melody_note(const Melody* self, Scale scale, float pitch, double time) noexcept nogil:
    """The note at sample `time`, where the voice has that pitch."""
    cdef int note = self.notes[melody_slot(self, time)], nearest = scale_nearest(scale, pitch)
    cdef bint holds = scale_has(scale, note) and fabsf(pitch - note) - fabsf(pitch - nearest) < LEAP
    return note if holds else nearest
