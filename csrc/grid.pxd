cdef enum:
    MOST_POINTS = 96  # in an envelope; every envelope buffer is this long
    FORMANT_REACH = 8  # points: about the spacing of formants
    MOST_REACH = 16  # points, for `sharpen`

cdef float GRID_HZ[MOST_POINTS]

cdef float loudness(const float* envelope, int points) noexcept nogil
cdef void sharpen(float* envelope, int points, int reach, float peaks, float valleys) noexcept nogil
