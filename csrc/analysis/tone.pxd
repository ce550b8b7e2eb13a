cdef struct Steadiness:  # zeros make a fresh one
    float f0, held_f0
    int age  # of the present run of voicing, in hops; 0 in a gap
    int held  # hops near `held_f0`
    bint tone


cdef extern nogil:
    void steadiness_hear(Steadiness* self, float f0) noexcept
