"""A noise gate on the running RMS level of the loudest channel."""

from pyvt._native.effect cimport Effect, frame_peak, scale_frame

cdef double LEVEL_SECONDS = 0.010  # about a pitch period, so that peaks of noise don't open it
cdef double ATTACK_SECONDS = 0.003  # keeps a consonant's onset, and doesn't click
cdef double HOLD_SECONDS = 0.080  # bridges the closure of a stop
cdef double RELEASE_SECONDS = 0.080  # lets a word's tail fade
cdef double HEADROOM = 1000  # power over the threshold that counts: a bang is soon forgotten


cdef class NoiseGate(Effect):
    cdef double power, gain
    cdef Py_ssize_t holding  # frames until it starts to close

    cdef void run(self, float* audio, Py_ssize_t frames) noexcept nogil:
        cdef double period = 1.0 / self.sample_rate, threshold = self.ramp.value * self.ramp.value
        cdef double weight = period / LEVEL_SECONDS
        cdef double rise = period / ATTACK_SECONDS, fall = period / RELEASE_SECONDS
        cdef double power = self.power, gain = self.gain, peak
        cdef Py_ssize_t hold = <Py_ssize_t>(HOLD_SECONDS * self.sample_rate), holding = self.holding
        cdef Py_ssize_t channels = self.channels, i
        for i in range(frames):
            peak = frame_peak(audio + i * channels, channels)
            power = (1 - weight) * power + weight * min(peak * peak, HEADROOM * threshold)
            holding = hold if power > threshold else max(holding - 1, 0)
            if holding and gain == 1:
                continue
            gain = min(gain + rise, 1.0) if holding else max(gain - fall, 0.0)
            scale_frame(audio + i * channels, channels, gain)
        self.power, self.gain, self.holding = power, gain, holding

    cdef void clear(self) noexcept nogil:
        self.power = self.gain = self.holding = 0
