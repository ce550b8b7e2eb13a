from libc.math cimport fabsf
from libc.stdint cimport int64_t

from base.arena cimport Arena
from base.control cimport Control, Scale
from graph.node cimport Node


cdef struct Effect:  # the first member of a struct that holds the rest
    Node node
    void (*run)(Effect* self, float* audio, Py_ssize_t frames) noexcept nogil  # at one value
    void (*prepare)(Effect* self) noexcept nogil  # takes up a new value; or NULL
    void (*clear)(Effect* self) noexcept nogil  # forgets all audio; or NULL
    Scale scale  # from the parameter to the value; by default an amplitude from decibels
    Control* control
    int sample_rate, channels
    int64_t time
    double value


cdef extern nogil:
    Effect* effect_new(Arena* arena, Py_ssize_t size, int sample_rate, int channels) noexcept


cdef inline float frame_peak(const float* frame, Py_ssize_t channels) noexcept nogil:
    cdef float peak = fabsf(frame[0])
    cdef Py_ssize_t channel
    for channel in range(1, channels):
        peak = max(peak, fabsf(frame[channel]))
    return peak
