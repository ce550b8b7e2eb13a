"""GenderShift: pitch and formants move as far as the speaker's mean pitch asks.

Its value is the amount. Its settings are 1 for female or 0 for male, and a pitch to go to or 0.
"""

from libc.math cimport exp2f, floorf, log2f

from analysis.person cimport Speaker
from base.reader cimport read_int, read_room
from base.rows cimport clamp
from engine.transform cimport Frame, insist, read_pitch
from transforms.warping cimport Warping, warping_new, warping_scale

cdef const float MALE_HZ = 100, FEMALE_HZ = 215  # clear of the overlap
cdef const float MOST_OCTAVES = 1.5  # of the pitch shift, even from a child or a bass
cdef const float TRACT_OCTAVES = 0.32  # from men's formants to women's, and what a filter misses
cdef const float FULL_TRACT_OCTAVES = 0.65  # of pitch shift, from which formants move all the way
cdef const float SHARE_STEPS = 128  # on that way, 3 cents each, so that a warp serves many frames
cdef const float TRUST_HOPS = 30  # of voicing, after which the speaker's mean counts in full


cdef struct Settings:
    bint female
    double pitch_hz


cdef struct GenderShift:
    Warping warping
    float goal, other  # log2 of the wanted gender's F0, and of the other's
    float direction
    float asked  # log2 of the pitch to go to in place of `goal`, or 0


cdef const void* gender_shift_read(Reader* reader) noexcept nogil:
    cdef Settings* settings = <Settings*>read_room(reader, sizeof(Settings))
    if settings:
        settings.female = read_int(reader, 0, 1)
        settings.pitch_hz = read_pitch(reader)
    return settings


cdef Transform* gender_shift_new(
    Arena* arena, const void* settings, int sample_rate
) noexcept nogil:
    cdef GenderShift* self = <GenderShift*>warping_new(arena, sizeof(GenderShift), sample_rate)
    cdef Transform* transform = <Transform*>self
    if not self:
        return NULL
    self.goal, self.other, self.direction = log2f(MALE_HZ), log2f(FEMALE_HZ), -1
    if (<const Settings*>settings).pitch_hz:
        self.asked = log2f((<const Settings*>settings).pitch_hz)
    if (<const Settings*>settings).female:
        self.goal, self.other, self.direction = self.other, self.goal, 1
    transform.shift, transform.reshape, transform.exact = shift, reshape, True
    transform.follows = follows
    return transform


cdef bint follows(const double* values) noexcept nogil:
    return values[0] != 0


cdef float usual(const GenderShift* self, const Speaker* speaker) noexcept nogil:
    """The first syllable says little, so the speaker starts out as typical of the other gender."""
    cdef float doubt = max(1 - speaker.hops / TRUST_HOPS, 0)
    return speaker.octaves + (self.other - speaker.octaves) * doubt * doubt


cdef float distance(const GenderShift* self, const Speaker* speaker) noexcept nogil:
    """Octaves to the goal, or 0 from beyond it."""
    return clamp(self.direction * (self.goal - usual(self, speaker)), 0, MOST_OCTAVES)


cdef float shift(
    const Transform* transform, const double* values, float octaves, const Speaker* speaker
) noexcept nogil:
    cdef const GenderShift* self = <const GenderShift*>transform
    if self.asked:
        return values[0] * (self.asked - usual(self, speaker))
    return values[0] * self.direction * distance(self, speaker)


cdef void reshape(Transform* transform, const double* values, Frame* frame) noexcept nogil:
    cdef GenderShift* self = <GenderShift*>transform
    cdef float share = min(distance(self, &frame.speaker) / FULL_TRACT_OCTAVES, 1)
    share = floorf(share * SHARE_STEPS) / SHARE_STEPS * values[0]
    if frame.pause.bare < 1:
        warping_scale(&self.warping, frame, exp2f(self.direction * TRACT_OCTAVES * share))
    insist(frame, values[0])
