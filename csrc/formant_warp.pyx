"""The frequency warp between two sets of formants, with a knot at each edge of each."""

import numpy as np

from pyvt._native.dfw cimport Warp, warp_spectrum

cdef float TOP_HZ = 8000  # the end of the speech band, which stays put
cdef float MOST_REACH = 0.45  # share of the way to a neighbour, so that the knots stay in order


cdef void place_knots(float* knots, const float* formants) noexcept nogil:
    cdef int k
    cdef float below, above, half
    for k in range(FORMANTS):
        below = formants[k] - (formants[k - 1] if k else 0)
        above = (formants[k + 1] if k + 1 < FORMANTS else TOP_HZ) - formants[k]
        half = min(formants[FORMANTS + k] / 2, MOST_REACH * min(below, above))
        knots[2 * k], knots[2 * k + 1] = formants[k] - half, formants[k] + half


cdef void warp_formants(
    const float* envelope, float* out, int points, const float* grid, const float* start,
    const float* end,
) noexcept nogil:
    """`start` and `end` hold four frequencies, then four bandwidths. Any values are safe."""
    cdef float from_hz[2 * FORMANTS]
    cdef float to_hz[2 * FORMANTS]
    place_knots(from_hz, start)
    place_knots(to_hz, end)
    cdef Warp warp = Warp(&from_hz[0], &to_hz[0], 2 * FORMANTS, TOP_HZ)
    warp_spectrum(envelope, out, points, grid, warp)


def move_formants(
    const float[:, ::1] envelopes, const float[:, :, ::1] start, const float[:, :, ::1] end,
    const float[::1] grid,
):
    result = np.empty((len(envelopes), len(grid)), np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(out.shape[0]):
            warp_formants(
                &envelopes[i, 0], &out[i, 0], out.shape[1], &grid[0], &start[i, 0, 0], &end[i, 0, 0]
            )
    return result
