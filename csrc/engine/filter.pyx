"""A minimum-phase filter that changes every hop, by overlap-add of two-hop Hann frames."""

from libc.math cimport sqrtf
from libc.string cimport memcpy, memset

from analysis.grid cimport grid, grid_points
from analysis.pitch cimport hop_length
from base.arena cimport arena_floats, arena_state_floats
from base.fft cimport fft_forward, fft_init, fft_inverse
from base.rows cimport MOST_LANES, padded, row_add, row_add_line, row_dot
from base.windows cimport bell

cdef extern from "simd/filter.h" nogil:
    void spread "CHOSEN(spread)"(float*, const float*, const float*, int)
    void complex_exp "CHOSEN(complex_exp)"(float*, float*, int)
    void complex_multiply "CHOSEN(complex_multiply)"(
        float*, float*, const float*, const float*, int
    )
    void apply_window "CHOSEN(apply_window)"(float*, const float*, const float*, int)
    void blend_windowed "CHOSEN(blend_windowed)"(
        float*, float, const float*, const float*, const float*, int
    )
    void shift_and_add "CHOSEN(shift_and_add)"(float*, const float*, float, int, int)


cdef const int FRAME_HOPS = 4  # at least: two of input, and 10 ms for a formant's ringing to fade


cdef void filter_init(Filter* self, Arena* arena, int sample_rate, int channels) noexcept nogil:
    cdef int i, hop = hop_length(sample_rate)
    fft_init(&self.fft, arena, FRAME_HOPS * hop)
    cdef int size = self.fft.size, bins = self.fft.bins
    self.hop, self.points, self.stride = hop, grid_points(sample_rate), size + hop
    self.places, self.window = arena_floats(arena, bins), arena_floats(arena, 2 * hop)
    self.gains = arena_floats(arena, self.points + MOST_LANES + 1)
    self.frame, self.work = arena_floats(arena, size), arena_floats(arena, size)
    self.sums = arena_state_floats(arena, channels * self.stride)
    self.zeros = arena_floats(arena, bins)
    self.re, self.im = arena_floats(arena, bins), arena_floats(arena, bins)
    self.response_re, self.response_im = arena_floats(arena, bins), arena_floats(arena, bins)
    if arena.failed:
        return
    fill_places(self, sample_rate / <double>size)
    for i in range(hop):
        self.window[hop + i] = self.window[hop - i] = bell(i / <double>hop)


cdef void fill_places(Filter* self, double bin_hz) noexcept nogil:
    """Each bin's place among the grid's points."""
    cdef const double* hz = grid().exact_hz
    cdef int k, below = 0
    for k in range(padded(self.fft.bins)):
        while below < self.points - 2 and hz[below + 1] <= k * bin_hz:
            below += 1
        self.places[k] = below + min((k * bin_hz - hz[below]) / (hz[below + 1] - hz[below]), 1)


cdef void filter_design(Filter* self, const float* gains) noexcept nogil:
    """Take ln of the gain at each frequency. Its cepstrum, made causal, gives the phase."""
    cdef int half = self.fft.size // 2
    self.flat = row_dot(gains, gains, self.points) == 0
    if self.flat:
        return
    memcpy(self.gains, gains, self.points * sizeof(float))
    spread(self.re, self.gains, self.places, self.fft.bins)
    fft_inverse(&self.fft, self.re, self.zeros, self.work)
    row_add(self.work + 1, self.work + 1, 1, half - 1)
    memset(self.work + half + 1, 0, (half - 1) * sizeof(float))
    fft_forward(&self.fft, self.work, self.response_re, self.response_im)
    complex_exp(self.response_re, self.response_im, self.fft.bins)


cdef void filter_take(Filter* self, const float* samples) noexcept nogil:
    """Make two hops of samples the frame."""
    apply_window(self.frame, samples, self.window, 2 * self.hop)


cdef void filter_blend(
    Filter* self, const float* samples, double period, float share
) noexcept nogil:
    """Replace a share of the frame by what came a period, of 2 or more, before its samples."""
    cdef int back = <int>period + 1
    cdef float x = back - period
    cdef float[4] taps = [  # Lagrange's cubic
        -x * (x - 1) * (x - 2) / 6, (x + 1) * (x - 1) * (x - 2) / 2,
        -(x + 1) * x * (x - 2) / 2, (x + 1) * x * (x - 1) / 6,
    ]
    blend_windowed(self.frame, share, samples - back - 1, taps, self.window, 2 * self.hop)


cdef void filter_apply(Filter* self, int channel, float most_gain) noexcept nogil:
    """Filter the frame, which finishes the channel's output for its first hop.

    It comes out with at most `most_gain` times its amplitude.
    """
    cdef float* filtered = self.frame
    cdef float edge, allowed, power, scale = 1
    if not self.flat:
        filtered = self.work
        fft_forward(&self.fft, self.frame, self.re, self.im)
        complex_multiply(self.re, self.im, self.response_re, self.response_im, self.fft.bins)
        fft_inverse(&self.fft, self.re, self.im, filtered)
        # Ringing that outlasts the frame wraps round, and would click at both of its ends.
        edge = filtered[0]
        row_add_line(filtered, -edge, edge / self.hop, self.hop)
        row_add_line(filtered + self.fft.size - self.hop, 0, -edge / self.hop, self.hop)
        allowed = most_gain * most_gain * row_dot(self.frame, self.frame, 2 * self.hop)
        power = row_dot(filtered, filtered, self.fft.size)
        if power > allowed:
            scale = sqrtf(allowed / power)
    shift_and_add(self.sums + channel * self.stride, filtered, scale, self.hop, self.fft.size)
