from base.arena cimport Arena


cdef extern nogil:
    const float* narrowed_encoder(
        Arena* arena, const float* encoder, int lags, int stride, const double* scatter,
        int trained_band, int band,
    ) noexcept
