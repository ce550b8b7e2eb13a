"""A second-order Butterworth high-pass.

It is a state-variable filter with trapezoidal integrators, which stays quiet while its cutoff
moves. With g = tan(pi cutoff / sample_rate) and the integrators' states `band` and `low`:

    high = (x - (g + sqrt 2) band - low) / (1 + g (g + sqrt 2))
    band' = band + 2 g high
    low' = low + 2 g band + 2 g^2 high

`prepare` substitutes `high`, so that each new state is one sum away from the old ones.
"""

from libc.math cimport M_PI, M_SQRT2, exp, log, tan

from pyvt._native.arena cimport Arena
from pyvt._native.effect cimport Effect

cdef double HIGHEST = 0.45  # of the sample rate: g has a pole at a half


cdef struct Weights:
    double x, band, low


cdef inline double weigh(Weights w, double x, double band, double low) noexcept nogil:
    return w.x * x + w.band * band + w.low * low


cdef class HighPass(Effect):
    cdef Arena arena
    cdef double* states  # band and low, for each channel
    cdef Weights high, band, low

    def __init__(self, parameters, int sample_rate, int channels):
        self.arena = Arena()
        self.states = <double*>self.arena.take(2 * channels * sizeof(double))
        super().__init__(parameters, sample_rate, channels)

    cdef double convert(self, double cutoff_hz) noexcept nogil:
        return log(min(cutoff_hz / self.sample_rate, HIGHEST))

    cdef void prepare(self, double log_cutoff) noexcept nogil:
        cdef double g = tan(M_PI * exp(log_cutoff)), damping = g + M_SQRT2
        cdef double scale = 1 / (1 + g * damping), once = 2 * g * scale, twice = g * once
        self.high = Weights(scale, -damping * scale, -scale)
        self.band = Weights(once, 1 - damping * once, -once)
        self.low = Weights(twice, 2 * g - damping * twice, 1 - twice)

    cdef void run(self, float* audio, Py_ssize_t frames) noexcept nogil:
        cdef Py_ssize_t channels = self.channels, channel, i
        cdef double x, band, low
        for channel in range(channels):
            band, low = self.states[2 * channel], self.states[2 * channel + 1]
            for i in range(frames):
                x = audio[i * channels + channel]
                audio[i * channels + channel] = <float>weigh(self.high, x, band, low)
                band, low = weigh(self.band, x, band, low), weigh(self.low, x, band, low)
            self.states[2 * channel], self.states[2 * channel + 1] = band, low

    cdef void clear(self) noexcept nogil:
        self.arena.clear()
