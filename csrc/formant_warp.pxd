cdef enum:
    FORMANTS = 4


cdef void warp_formants(
    const float* envelope, float* out, int points, const float* grid, const float* start,
    const float* end,
) noexcept nogil
