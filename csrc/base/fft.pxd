from base.arena cimport Arena


cdef struct Fft:
    int size, bins
    float* table
    float* work


cdef extern nogil:
    void fft_init(Fft* self, Arena* arena, int least) noexcept
    void fft_forward(Fft* self, const float* x, float* re, float* im) noexcept
    void fft_inverse(Fft* self, const float* re, const float* im, float* x) noexcept
