from libc.stdint cimport uint64_t


cdef extern from "realtime.h" nogil:
    const uint64_t FLUSH_TO_ZERO
    bint try_acquire(int* flag)
    void release(int* flag)
    uint64_t float_mode()
    void set_float_mode(uint64_t mode)


cdef extern from "simd/amplify.h" nogil:
    const float LOUDEST
    void amplify "CHOSEN(amplify)"(const float* source, float* out, Py_ssize_t count, float gain)
