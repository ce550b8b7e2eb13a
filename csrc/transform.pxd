from pyvt._native.node cimport Parameters, Ramp

cdef enum:
    MOST_PARAMETERS = 2


cdef struct Frame:
    float f0  # Hz; 0 is unvoiced
    float breath  # the share of the power that noise is to carry, from 0 to 1
    float* envelope  # ln of the amplitude at each of the plan's frequencies


cdef class Transform:
    cdef bint maps_pitch, maps_envelope, breathes, exact
    cdef double min_hz, max_hz
    cdef Parameters parameters
    cdef Ramp ramps[MOST_PARAMETERS]

    cdef void reset(self) noexcept nogil
    cdef void follow_parameters(self, bint at_once) noexcept nogil
    cdef void hear(self, float f0, float loudness) noexcept nogil
    cdef float map_pitch(self, float f0) noexcept nogil
    cdef void map_envelope(self, Frame* frame) noexcept nogil


cdef class Cascade(Transform):
    cdef Transform first, second
