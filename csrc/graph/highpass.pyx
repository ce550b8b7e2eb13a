"""A second-order Butterworth high-pass.

It is a state-variable filter with trapezoidal integrators, which stays quiet while its cutoff
moves. With g = tan(pi cutoff / sample_rate) and the integrators' states `band` and `low`:

    high = (x - (g + sqrt 2) band - low) / (1 + g (g + sqrt 2))
    band' = band + 2 g high
    low' = low + 2 g band + 2 g^2 high

`prepare` substitutes `high`, so that each new state is one sum away from the old ones.
"""

from libc.math cimport M_PI, M_SQRT2, exp, log, tan

from base.arena cimport arena_state
from graph.effect cimport effect_new

cdef const double HIGHEST = 0.45  # of the sample rate: g has a pole at a half


cdef struct Weights:
    double x, band, low


cdef inline double weigh(Weights w, double x, double band, double low) noexcept nogil:
    return w.x * x + w.band * band + w.low * low


cdef struct HighPass:
    Effect effect
    double* states  # band and low, for each channel
    Weights high, band, low


cdef Effect* highpass_new(Arena* arena, int sample_rate, int channels) noexcept nogil:
    cdef HighPass* self = <HighPass*>effect_new(arena, sizeof(HighPass), sample_rate, channels)
    if self:
        self.effect.run, self.effect.prepare, self.effect.scale = run, prepare, log_cutoff
        self.states = <double*>arena_state(arena, 2 * channels * sizeof(double))
    return <Effect*>self


cdef double log_cutoff(double cutoff_hz, int sample_rate) noexcept nogil:
    return log(min(cutoff_hz / sample_rate, HIGHEST))


cdef void prepare(Effect* effect) noexcept nogil:
    cdef HighPass* self = <HighPass*>effect
    cdef double g = tan(M_PI * exp(effect.value)), damping = g + M_SQRT2
    cdef double scale = 1 / (1 + g * damping), once = 2 * g * scale, twice = g * once
    self.high = Weights(scale, -damping * scale, -scale)
    self.band = Weights(once, 1 - damping * once, -once)
    self.low = Weights(twice, 2 * g - damping * twice, 1 - twice)


cdef void run(Effect* effect, float* audio, Py_ssize_t frames) noexcept nogil:
    cdef HighPass* self = <HighPass*>effect
    cdef Py_ssize_t channels = effect.channels, channel, i
    cdef double x, band, low
    for channel in range(channels):
        band, low = self.states[2 * channel], self.states[2 * channel + 1]
        for i in range(frames):
            x = audio[i * channels + channel]
            audio[i * channels + channel] = <float>weigh(self.high, x, band, low)
            band, low = weigh(self.band, x, band, low), weigh(self.low, x, band, low)
        self.states[2 * channel], self.states[2 * channel + 1] = band, low
