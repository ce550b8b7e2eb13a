cdef extern from "simd/rows.h" nogil:
    enum:
        MOST_LANES
    float row_dot "CHOSEN(row_dot)"(const float* a, const float* b, int n)
    float row_sum "CHOSEN(row_sum)"(const float* x, int n)
    void row_add "CHOSEN(row_add)"(float* y, const float* x, float scale, int n)
    void row_add_line "CHOSEN(row_add_line)"(float* y, float start, float step, int n)
    void row_scale_line "CHOSEN(row_scale_line)"(float* y, float start, float step, int n)
    void row_exp "CHOSEN(row_exp)"(float* y, const float* x, float scale, int n)
    void row_log "CHOSEN(row_log)"(float* y, const float* x, float scale, int n)
    void row_times_matrix "CHOSEN(row_times_matrix)"(
        float* y, const float* x, const float* matrix, int rows, int stride
    )


cdef inline Py_ssize_t round_up(Py_ssize_t count, Py_ssize_t multiple) noexcept nogil:
    return (count + multiple - 1) // multiple * multiple


cdef inline Py_ssize_t padded(Py_ssize_t count) noexcept nogil:
    return round_up(count, MOST_LANES)


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    """NaN gives `low`."""
    return min(value, high) if value > low else low
