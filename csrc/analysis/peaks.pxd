# Rows of correlations, and their peaks.

cdef extern from "simd/pitch.h" nogil:
    void lag_products "CHOSEN(lag_products)"(
        float* products, float* energies, const float* x, const float* past, int n, int lags
    )
    int find_peaks "CHOSEN(find_peaks)"(int* peaks, const float* x, float least, int n)


cdef inline float vertex(const float* peak) noexcept nogil:
    """How far from `peak` the parabola through it and its two neighbours turns."""
    cdef float curve = 2 * peak[0] - (peak - 1)[0] - peak[1]
    return 0.5 * (peak[1] - (peak - 1)[0]) / curve if curve > 0 else 0


cdef inline float peak_height(const float* peak) noexcept nogil:
    """That parabola's value where it turns."""
    return peak[0] + 0.25 * vertex(peak) * (peak[1] - (peak - 1)[0])
