"""Gain."""

from pyvt._native.effect cimport Effect
from pyvt._native.realtime cimport amplify


cdef class Gain(Effect):
    cdef void run(self, float* audio, Py_ssize_t frames) noexcept nogil:
        amplify(audio, audio, frames * self.channels, <float>self.ramp.value)
