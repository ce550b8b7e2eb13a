"""The frequencies at which envelopes are sampled, and arithmetic on such envelopes."""

from libc.math cimport M_PI, atan2, cos, logf, pow, rint, sin
from libc.string cimport memcpy

from base.rows cimport MOST_LANES, row_dot, row_exp

cdef extern from "simd/grid.h" nogil:
    void add_relief "CHOSEN(add_relief)"(float*, const float*, int, int, float, float, int)

cdef const double ALPHA = 0.42  # the all-pass constant that best fits the mel scale up to 8 kHz
cdef const double USABLE_BAND = 0.94  # of half the sample rate
cdef const int FIRST_FORMANT = 5  # the point at 200 Hz: below it, there is no formant to sharpen
cdef Grid GRID


cdef double all_pass(double radians, double alpha) noexcept nogil:
    """Warp a frequency towards the mel scale; `-alpha` undoes it."""
    return radians + 2 * atan2(alpha * sin(radians), 1 - alpha * cos(radians))


cdef void fill_grid() noexcept nogil:
    """Even on the warped scale through the speech band, then at equal ratios to 24 kHz."""
    cdef double share
    cdef int i, below, above
    GRID.alpha = ALPHA
    for i in range(MOST_POINTS):
        if i < SPEECH_POINTS:
            share = all_pass(M_PI * i / (SPEECH_POINTS - 1), -ALPHA) / M_PI
        else:
            share = pow(3, (i + 1.0 - SPEECH_POINTS) / (MOST_POINTS - SPEECH_POINTS))
        GRID.exact_hz[i] = rint(share * SPEECH_BAND_HZ * 1e6) / 1e6  # so that both ends are whole
        GRID.hz[i] = GRID.exact_hz[i]
    for i in range(MOST_POINTS):
        below, above = max(i - 1, 0), min(i + 1, MOST_POINTS - 1)
        GRID.spans_hz[i] = (GRID.exact_hz[above] - GRID.exact_hz[below]) / (above - below)


cdef Grid* grid() noexcept nogil:
    """To read only."""
    return &GRID


cdef int points_up_to(double hz) noexcept nogil:
    cdef int count = 0
    while count < MOST_POINTS and GRID.exact_hz[count] <= hz:
        count += 1
    return count


cdef int grid_points(int sample_rate) noexcept nogil:
    """A lower rate's grid is the start of a higher rate's."""
    return points_up_to(sample_rate / 2.0)


cdef int usable_points(int sample_rate) noexcept nogil:
    """How many of the speech band's lie below the roll-off of a recorder or a resampler."""
    return points_up_to(USABLE_BAND * min(sample_rate / 2.0, <double>SPEECH_BAND_HZ))


cdef float loudness(const float* envelope, int points) noexcept nogil:
    """ln of the amplitude of the first `points` points together."""
    cdef float[MOST_POINTS] power
    row_exp(power, envelope, 2, points)
    return 0.5 * logf(row_dot(power, GRID.spans_hz, points))


cdef void sharpen(
    float* envelope, int points, int reach, float peaks, float valleys
) noexcept nogil:
    """Raise peaks and deepen valleys by these shares of their relief within `reach` points."""
    cdef float[MOST_POINTS + 2 * MOST_REACH + MOST_LANES] margined
    cdef int i
    for i in range(MOST_REACH):
        margined[i] = envelope[0]
    memcpy(&margined[MOST_REACH], envelope, points * sizeof(float))
    for i in range(MOST_REACH + MOST_LANES):
        margined[MOST_REACH + points + i] = envelope[points - 1]
    add_relief(envelope, &margined[MOST_REACH], reach, FIRST_FORMANT, peaks, valleys, points)
