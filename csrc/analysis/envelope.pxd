from base.arena cimport Arena
from base.fft cimport Fft

cdef enum:
    ENVELOPE_DELAY = 3  # hops from a frame's centre to the newest sample that it needs


cdef struct Meter:
    Fft fft
    int points, hop
    float sample_rate
    float* centres
    float* widths
    float* frame
    float* window
    float* re
    float* im
    double* totals


cdef extern nogil:
    void meter_init(Meter* self, Arena* arena, int sample_rate, int points) noexcept
    void meter_measure(Meter* self, const float* centre, float f0, float* out) noexcept
