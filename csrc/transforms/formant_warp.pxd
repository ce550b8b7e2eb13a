cdef extern nogil:
    void warp_formants(
        const float* envelope, float* out, int points, const float* grid, const float* start,
        const float* end,
    ) noexcept
