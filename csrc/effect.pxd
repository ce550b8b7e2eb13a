from libc.math cimport fabsf

from pyvt._native.node cimport Node, Parameters, Ramp


cdef class Effect(Node):
    cdef Parameters parameters
    cdef int sample_rate
    cdef Ramp ramp
    cdef double parameter, goal

    cdef double convert(self, double parameter) noexcept nogil
    cdef void prepare(self, double value) noexcept nogil
    cdef void run(self, float* audio, Py_ssize_t frames) noexcept nogil
    cdef void clear(self) noexcept nogil


cdef inline float frame_peak(const float* frame, Py_ssize_t channels) noexcept nogil:
    cdef float peak = fabsf(frame[0])
    cdef Py_ssize_t channel
    for channel in range(1, channels):
        peak = max(peak, fabsf(frame[channel]))
    return peak


cdef inline void scale_frame(float* frame, Py_ssize_t channels, double gain) noexcept nogil:
    cdef Py_ssize_t channel
    frame[0] = <float>(frame[0] * gain)
    for channel in range(1, channels):
        frame[channel] = <float>(frame[channel] * gain)
