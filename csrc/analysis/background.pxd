cdef enum:
    ZONES = 4  # of the envelope: wide enough that steady noise has a steady level in each


cdef struct Pause:  # how surely a frame is, each from 0 to 1:
    float likely  # no speech, so that nothing in it may be raised
    float bare  # only the room, which is left as it is


cdef struct Background:  # zeros make a fresh one
    float levels[ZONES]
    float recent[ZONES]  # the mean of all sound
    int audible, learnt  # hops since digital silence, and the unvoiced ones among them
    int voiced, whispered  # hops for which each has gone on
    float score  # the heights of that voicing, summed
    int held  # hops for which the gate stays open


cdef extern nogil:
    Pause background_hear(Background* self, const float* envelope, int points, float f0) noexcept
