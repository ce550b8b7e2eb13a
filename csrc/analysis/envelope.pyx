"""The spectral envelope: a window of three periods, and power averaged over one harmonic spacing.

Three periods under a Hann window have the same power wherever the pulses fall, and a band as wide
as F0 holds one harmonic wherever it lies, so neither the time nor the frequency ripple remains.
"""

from analysis.grid cimport grid
from analysis.pitch cimport hop_length
from base.arena cimport arena_floats, arena_take
from base.fft cimport fft_forward, fft_init
from base.rows cimport MOST_LANES

cdef extern from "simd/envelope.h" nogil:
    void hann_frame "CHOSEN(hann_frame)"(float*, float*, const float*, int, float, int)
    void running_power "CHOSEN(running_power)"(double*, float*, const float*, int)
    void band_levels "CHOSEN(band_levels)"(
        float*, const double*, const float*, const float*, const float*, float, float, int, int
    )

cdef const float UNVOICED_HZ = 160  # stands in for F0 in noise: a window of 19 ms


cdef void meter_init(Meter* self, Arena* arena, int sample_rate, int points) noexcept nogil:
    """It measures ln of the amplitude density (per root Hz, on two sides) on the grid."""
    cdef int i
    self.sample_rate, self.hop, self.points = sample_rate, hop_length(sample_rate), points
    fft_init(&self.fft, arena, 2 * ENVELOPE_DELAY * self.hop)
    self.centres, self.widths = arena_floats(arena, points), arena_floats(arena, points)
    self.frame, self.window = arena_floats(arena, self.fft.size), arena_floats(arena, self.fft.size)
    self.re, self.im = arena_floats(arena, self.fft.bins), arena_floats(arena, self.fft.bins)
    self.totals = <double*>arena_take(arena, (self.fft.bins + MOST_LANES) * sizeof(double))
    if arena.failed:
        return
    for i in range(1, points):
        self.centres[i] = grid().exact_hz[i] * (self.fft.size / self.sample_rate)
        self.widths[i] = self.centres[i] - self.centres[i - 1]


cdef void meter_measure(Meter* self, const float* centre, float f0, float* out) noexcept nogil:
    if not f0:
        f0 = UNVOICED_HZ
    cdef float width = min(3 * self.sample_rate / f0, 2 * ENVELOPE_DELAY * self.hop - 1)
    hann_frame(self.frame, self.window, centre, <int>(width / 2), width, self.fft.size)
    fft_forward(&self.fft, self.frame, self.re, self.im)
    running_power(self.totals, self.re, self.im, self.fft.bins)
    band_levels(
        out, self.totals, self.re, self.centres, self.widths,
        f0 * self.fft.size / self.sample_rate,
        1 / (0.375 * width * self.sample_rate),  # a Hann window's mean square is 3/8
        self.fft.bins, self.points,
    )
