from base.arena cimport Arena
from base.fft cimport Fft


cdef extern from "simd/formants.h" nogil:
    enum:
        CEILINGS
        POLES


cdef struct Resonator:
    Fft fft
    int reach, width, bins
    float ceilings[CEILINGS]
    float window_sum
    float* window
    float* cosines
    float* frame
    float* re
    float* im
    float* lags


cdef extern nogil:
    void resonator_init(
        Resonator* self, Arena* arena, int sample_rate, const float* spacings
    ) noexcept
    void resonator_measure(
        Resonator* self, const float* audio, const Py_ssize_t* starts, Py_ssize_t count,
        float* poles,
    ) noexcept
