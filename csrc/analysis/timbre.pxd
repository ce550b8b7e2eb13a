cdef enum:
    TIMBRE_POINTS = 72  # of the envelope, to 6 kHz
    FIRST_UNITS = 96
    SECOND_UNITS = 64
    TRAITS = 14
    HABIT = TRAITS  # the place of log2 of the F0 that such a voice usually has
    WEIGHT = TRAITS + 1
    TIMBRE_STRIDE = 4  # hops from one frame that is heard to the next


cdef struct Timbre:  # zeros make a fresh one
    float sums[WEIGHT + 1]  # over frames: traits and habit times the weight, then the weight


cdef extern nogil:
    void timbre_hear(Timbre* self, const float* envelope, int points, float octaves) noexcept
    float timbre_likeness(const Timbre* known, const Timbre* heard) noexcept
