from libc.stdint cimport int8_t

from base.reader cimport Reader

cdef enum:
    MOST_LAYER_INPUTS = 1024
    PANEL = 32  # as in simd/layer.h


cdef struct Layer:
    int inputs, outputs
    int8_t* weights
    float* scales
    float* biases


cdef extern nogil:
    void layer_read(Layer* self, Reader* reader, int inputs, int outputs) noexcept
    void layer_apply(const Layer* self, float* y, const float* x) noexcept
