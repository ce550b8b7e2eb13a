"""The frequency warp between two sets of formants, with a knot at each edge of each.

The end of the speech band stays put.
"""

from analysis.formants cimport FORMANTS
from analysis.grid cimport SPEECH_BAND_HZ
from kernels.dfw cimport Warp, warp_spectrum

cdef const float MOST_REACH = 0.45  # of the way to a neighbour, so that the knots stay in order


cdef void place_knots(float* knots, const float* formants) noexcept nogil:
    cdef int k
    cdef float below, above, half
    for k in range(FORMANTS):
        below = formants[k] - (formants[k - 1] if k else 0)
        above = (formants[k + 1] if k + 1 < FORMANTS else SPEECH_BAND_HZ) - formants[k]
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
    cdef Warp warp = Warp(&from_hz[0], &to_hz[0], 2 * FORMANTS, SPEECH_BAND_HZ)
    warp_spectrum(envelope, out, points, grid, warp)
