cdef enum:
    ZONES = 4  # of the envelope: wide enough that steady noise has a steady level in each


cdef struct Background:  # zeros make a fresh one
    float levels[ZONES]
    int audible, learnt  # hops since digital silence, and the unvoiced ones among them
    int voiced, whispered  # hops for which each has gone on
    int held  # hops for which the gate stays open


cdef extern nogil:
    float background_hear(Background* self, const float* envelope, int points, float f0) noexcept
