"""Dynamic frequency warping: out(warp(f)) = spectrum(f), with lines between the bins."""

cdef extern from "simd/dfw.h" nogil:
    void fill_line "CHOSEN(fill_line)"(float* out, Py_ssize_t count, float start, float slope)


cdef bint warp_spectrum(
    const float* spectrum, float* out, Py_ssize_t bins, const float* grid_hz, Warp warp
) noexcept nogil:
    """Write the warped spectrum to `out`, another buffer. Return whether `spectrum` is finite."""
    warp_places(out, bins, grid_hz, warp)
    return interpolate(spectrum, out, bins)


cdef void warp_places(float* out, Py_ssize_t bins, const float* grid_hz, Warp warp) noexcept nogil:
    """The place among the bins from which each takes its value, for `interpolate`.

    The bins, two or more, lie at the increasing `grid_hz`, or evenly from 0 to `warp.top_hz` if
    that is NULL. Beyond them the spectrum is flat, and above `top_hz` nothing moves. A knot is
    skipped unless it lies above the one before and below `top_hz`, so any knots are safe.
    """
    cdef double from_low = 0, to_low = 0, from_high, to_high, slope
    cdef double bins_per_hz = (bins - 1) / <double>warp.top_hz
    cdef Py_ssize_t knot, stop, i = 0, below = 0
    cdef float hz
    for knot in range(warp.knots + 1):
        from_high = to_high = warp.top_hz
        if knot < warp.knots:
            from_high, to_high = warp.from_hz[knot], warp.to_hz[knot]
            if not (from_low < from_high < warp.top_hz and to_low < to_high < warp.top_hz):
                continue
        slope = (from_high - from_low) / (to_high - to_low)
        if grid_hz:
            while i < bins and grid_hz[i] <= to_high:
                hz = from_low + (grid_hz[i] - to_low) * slope
                while below < bins - 2 and grid_hz[below + 1] <= hz:
                    below += 1
                out[i] = below + (hz - grid_hz[below]) / (grid_hz[below + 1] - grid_hz[below])
                i += 1
        else:
            stop = bins if knot == warp.knots else <Py_ssize_t>(to_high * bins_per_hz) + 1
            fill_line(
                out + i, stop - i, from_low * bins_per_hz + (i - to_low * bins_per_hz) * slope,
                min(slope, bins),
            )
            i = stop
        from_low, to_low = from_high, to_high
    fill_line(out + i, bins - i, i, 1)
