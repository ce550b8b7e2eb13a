"""Resonances of each frame below a few ceilings, by selective linear prediction (Makhoul, 1975).

One power spectrum serves every ceiling. Its cosine transform up to a ceiling is the
autocorrelation that the frame would have if it were resampled to twice that ceiling.
"""

from libc.math cimport M_PI, atan2f, cos, logf, rint

from base.arena cimport arena_floats
from base.batch cimport BATCH, Row
from base.fft cimport fft_forward, fft_init
from base.rows cimport clamp, padded, row_dot, row_times_matrix
from base.windows cimport bell
from kernels.lpc cimport levinson
from kernels.roots cimport find_roots

cdef extern from "simd/formants.h" nogil:
    void window_frame "CHOSEN(window_frame)"(float*, const float*, const float*, float, int)
    void bin_powers "CHOSEN(bin_powers)"(float*, const float*, int)

cdef enum:
    ORDER = 11  # five pairs of poles, and one pole for the tilt
    LAGS = ORDER + 1

cdef const double WINDOW_S = 0.03  # two periods of a low voice
cdef const double EMPHASIS_HZ = 270  # a rise of 6 dB an octave from here undoes the glottal tilt
cdef const double NOISE_FLOOR = 1e-4  # share of the power; keeps poles away from empty bands
cdef const double TOLERANCE = 3e-3  # a root's relative error: a few Hz
cdef const float LEAST_HEIGHT = 0.02  # a root nearer the real axis is a tilt, not a resonance
cdef const float LEAST_BANDWIDTH_HZ = 10  # less is the roots' error


cdef void resonator_init(
    Resonator* self, Arena* arena, int sample_rate, const float* spacings
) noexcept nogil:
    """`spacings`, rising, are the Hz between neighbouring formants that each analysis expects."""
    cdef int i
    self.reach = <int>rint(WINDOW_S * sample_rate / 2)
    self.width = 2 * self.reach + 1
    fft_init(&self.fft, arena, self.width)
    cdef double bin_hz = sample_rate / <double>self.fft.size
    self.bins = min(<int>rint(spacings[CEILINGS - 1] * POLES / bin_hz) + 1, self.fft.bins)
    self.window = arena_floats(arena, self.width)
    self.cosines = arena_floats(arena, self.bins * padded(CEILINGS * LAGS))
    self.frame = arena_floats(arena, self.fft.size)
    self.re, self.im = arena_floats(arena, self.fft.bins), arena_floats(arena, self.fft.bins)
    self.lags = arena_floats(arena, padded(CEILINGS * LAGS))
    if arena.failed:
        return
    for i in range(self.width):
        self.window[i] = bell((i - self.reach) / (self.reach + 1.0))
    self.window_sum = self.reach + 1
    for i in range(CEILINGS):
        self.ceilings[i] = spacings[i] * POLES
        fill_cosines(self.cosines + i * LAGS, self.bins, bin_hz, self.ceilings[i])


cdef double bin_weight(int bin, double bin_hz, double ceiling) noexcept nogil:
    cdef double hz = bin * bin_hz, inside = clamp((ceiling - hz) / bin_hz + 0.5, 0, 1)
    return inside * (EMPHASIS_HZ * EMPHASIS_HZ + hz * hz) * (1 if bin else 0.5)


cdef void fill_cosines(float* row, int bins, double bin_hz, double ceiling) noexcept nogil:
    """The columns from a power spectrum to one ceiling's pre-emphasised autocorrelation."""
    cdef double total = 0, weight, first, cosine, earlier
    cdef int bin, lag
    for bin in range(bins):
        total += bin_weight(bin, bin_hz, ceiling)
    for bin in range(bins):
        weight = bin_weight(bin, bin_hz, ceiling) / total
        first = cos(M_PI * bin * bin_hz / ceiling)
        row[0], cosine, earlier = weight * (1 + NOISE_FLOOR), first, 1
        for lag in range(1, LAGS):
            row[lag] = weight * cosine
            cosine, earlier = 2 * first * cosine - earlier, cosine
        row += padded(CEILINGS * LAGS)


cdef void correlate(Resonator* self, const float* start) noexcept nogil:
    cdef float offset = row_dot(start, self.window, self.width) / self.window_sum
    window_frame(self.frame, start, self.window, offset, self.width)
    fft_forward(&self.fft, self.frame, self.re, self.im)
    bin_powers(self.re, self.im, self.bins)
    row_times_matrix(self.lags, self.re, self.cosines, self.bins, padded(CEILINGS * LAGS))


cdef void resonator_measure(
    Resonator* self, const float* audio, const Py_ssize_t* starts, Py_ssize_t count, float* poles
) noexcept nogil:
    """Up to a batch of frames, each the `width` samples from its start. `poles`, zero at first, is
    (frames, CEILINGS, 2, POLES): rising frequencies, then bandwidths, in Hz; 0 is none."""
    cdef Row correlations[CEILINGS * LAGS]
    cdef Row a[LAGS]
    cdef Row re[LAGS]
    cdef Row im[LAGS]
    cdef int f, i
    for f in range(BATCH):
        if f < count:
            correlate(self, audio + starts[f])
        for i in range(CEILINGS * LAGS):
            correlations[i][f] = self.lags[i]
    for i in range(CEILINGS):
        levinson(a, correlations + i * LAGS, ORDER)
        find_roots(re, im, a, ORDER, TOLERANCE)
        for f in range(min(<Py_ssize_t>BATCH, count)):
            list_poles(poles + (f * CEILINGS + i) * 2 * POLES, re, im, f, self.ceilings[i])


cdef void list_poles(float* hz, Row* re, Row* im, int f, float ceiling) noexcept nogil:
    cdef float* bandwidths = hz + POLES
    cdef float x, y, frequency
    cdef int root, i, found = 0
    for root in range(ORDER):
        x, y = re[root][f], im[root][f]
        if y > LEAST_HEIGHT and found < POLES:
            frequency = atan2f(y, x) * (ceiling / M_PI)
            i = found
            while i and hz[i - 1] > frequency:
                hz[i], bandwidths[i] = hz[i - 1], bandwidths[i - 1]
                i -= 1
            hz[i] = frequency
            bandwidths[i] = max(-logf(x * x + y * y) * (ceiling / M_PI), LEAST_BANDWIDTH_HZ)
            found += 1
