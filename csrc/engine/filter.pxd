from base.arena cimport Arena
from base.fft cimport Fft


cdef struct Filter:
    Fft fft
    int hop, points, stride
    float most_power
    bint flat
    float* places
    float* window
    float* zeros
    float* gains
    float* frame
    float* work
    float* re
    float* im
    float* response_re
    float* response_im
    float* sums  # a row of `stride` for each channel, whose first hop is finished


cdef extern nogil:
    void filter_init(
        Filter* self, Arena* arena, int sample_rate, int channels, float most_gain
    ) noexcept
    void filter_design(Filter* self, const float* gains) noexcept
    void filter_apply(Filter* self, int channel, const float* samples) noexcept
