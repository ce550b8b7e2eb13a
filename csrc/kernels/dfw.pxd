cdef struct Warp:
    # Piecewise linear through (0, 0), each (from_hz[k], to_hz[k]) and (top_hz, top_hz).
    const float* from_hz
    const float* to_hz
    Py_ssize_t knots
    float top_hz


cdef extern nogil:
    bint warp_spectrum(
        const float* spectrum, float* out, Py_ssize_t bins, const float* grid_hz, Warp warp
    ) noexcept
    void warp_places(float* out, Py_ssize_t bins, const float* grid_hz, Warp warp) noexcept


cdef extern from "simd/dfw.h" nogil:
    bint interpolate "CHOSEN(interpolate)"(const float* values, float* indices, Py_ssize_t count)
