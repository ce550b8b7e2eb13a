cdef enum:
    PROFILE_BANDS = 19  # of four points each, to 7 kHz
    PROFILE_POINTS = 4 * PROFILE_BANDS


cdef struct Profile:
    float bands[PROFILE_BANDS]
    float octaves  # log2 of the usual F0
    float hops  # of voicing that these rest on


cdef struct Shapes:  # zeros make an empty one
    float sums[PROFILE_BANDS + 1]  # over frames: each band times the weight, then the weight


cdef extern nogil:
    void shapes_hear(Shapes* self, const float* envelope, int points) noexcept
    float profile_frame(float* bands, const float* envelope, int points) noexcept
