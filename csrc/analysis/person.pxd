from analysis.profile cimport Profile, Shapes
from analysis.timbre cimport Timbre


cdef struct Speaker:  # what transforms know of who speaks
    float octaves  # log2 of their usual F0
    float hops  # of voicing that this rests on; 0 if nobody has spoken


cdef struct Sample:  # of voicing; zeros make an empty one
    Timbre timbre
    Shapes shapes
    float octaves  # the mean, with each hop weighted by its level, so that creak hardly counts
    double weight, squares  # the sums of those weights, and of their squares


cdef struct Person:  # zeros make a stranger
    Sample heard  # whose `octaves` is their usual pitch
    float lately  # their pitch over the last second of voicing
    bint settled
    bint doubted  # they have been taken for a noise, which is done only once


cdef extern nogil:
    void sample_add(Sample* self, const Sample* other) noexcept
    Speaker person_speaker(const Person* self) noexcept
    void person_profile(const Person* self, Profile* profile) noexcept
    void person_hear(Person* self, const Sample* run) noexcept
    bint person_is_known(const Person* self) noexcept
    void person_forget_pitch(Person* self) noexcept
    float person_likeness(const Person* self, const Sample* heard) noexcept
    float person_misjudged(const Person* self, const Sample* heard) noexcept


cdef inline float sample_hops(const Sample* self) noexcept nogil:
    """How many hops of equal weight would say as much."""
    return self.weight * self.weight / self.squares if self.squares else 0
