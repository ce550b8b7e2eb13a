"""Gain."""

from base.realtime cimport amplify
from graph.effect cimport effect_new


cdef Effect* gain_new(Arena* arena, int sample_rate, int channels) noexcept nogil:
    cdef Effect* self = effect_new(arena, sizeof(Effect), sample_rate, channels)
    if self:
        self.run = run
    return self


cdef void run(Effect* self, float* audio, Py_ssize_t frames) noexcept nogil:
    amplify(audio, audio, frames * self.channels, <float>self.value)
