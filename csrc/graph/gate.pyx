"""A noise gate on the running RMS level of the loudest channel."""

from graph.effect cimport effect_new, frame_peak

cdef const double LEVEL_SECONDS = 0.010  # about a pitch period, so that noise's peaks don't open it
cdef const double ATTACK_SECONDS = 0.003  # keeps a consonant's onset, and doesn't click
cdef const double HOLD_SECONDS = 0.080  # bridges the closure of a stop
cdef const double RELEASE_SECONDS = 0.080  # lets a word's tail fade
cdef const double HEADROOM = 1000  # power over the threshold that counts: a bang is soon forgotten


cdef struct Gate:
    Effect effect
    double power, gain
    Py_ssize_t holding  # frames until it starts to close


cdef Effect* gate_new(Arena* arena, int sample_rate, int channels) noexcept nogil:
    cdef Effect* self = effect_new(arena, sizeof(Gate), sample_rate, channels)
    if self:
        self.run, self.clear = run, clear
    return self


cdef void run(Effect* effect, float* audio, Py_ssize_t frames) noexcept nogil:
    cdef Gate* self = <Gate*>effect
    cdef double period = 1.0 / effect.sample_rate, threshold = effect.value * effect.value
    cdef double weight = period / LEVEL_SECONDS
    cdef double rise = period / ATTACK_SECONDS, fall = period / RELEASE_SECONDS
    cdef double power = self.power, gain = self.gain, peak
    cdef Py_ssize_t hold = <Py_ssize_t>(HOLD_SECONDS * effect.sample_rate), holding = self.holding
    cdef Py_ssize_t channels = effect.channels, i
    for i in range(frames):
        peak = frame_peak(audio + i * channels, channels)
        power = (1 - weight) * power + weight * min(peak * peak, HEADROOM * threshold)
        holding = hold if power > threshold else max(holding - 1, 0)
        if holding and gain == 1:
            continue
        gain = min(gain + rise, 1.0) if holding else max(gain - fall, 0.0)
        scale_frame(audio + i * channels, channels, gain)
    self.power, self.gain, self.holding = power, gain, holding


cdef inline void scale_frame(float* frame, Py_ssize_t channels, double gain) noexcept nogil:
    cdef Py_ssize_t channel
    frame[0] = <float>(frame[0] * gain)
    for channel in range(1, channels):
        frame[channel] = <float>(frame[channel] * gain)


cdef void clear(Effect* effect) noexcept nogil:
    cdef Gate* self = <Gate*>effect
    self.power = self.gain = self.holding = 0
