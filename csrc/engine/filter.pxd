from base.arena cimport Arena
from base.fft cimport Fft


cdef struct Filter:
    Fft fft
    int hop, points, stride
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
    void filter_init(Filter* self, Arena* arena, int sample_rate, int channels) noexcept
    void filter_design(Filter* self, const float* gains) noexcept
    void filter_take(Filter* self, const float* samples) noexcept
    void filter_blend(Filter* self, const float* samples, double period, float share) noexcept
    void filter_apply(Filter* self, int channel, float most_gain) noexcept
