from libc.stdint cimport uint64_t


cdef extern from "realtime.h" nogil:
    const uint64_t FLUSH_TO_ZERO
    bint try_acquire(int* flag)
    void release(int* flag)
    double load_number(double* place)
    void store_number(double* place, double value)
    uint64_t float_mode()
    void set_float_mode(uint64_t mode)


cdef extern from "simd/amplify.h" nogil:
    const float LOUDEST
    void amplify "CHOSEN(amplify)"(const float* source, float* out, Py_ssize_t count, float gain)


cdef inline uint64_t flush_to_zero() noexcept nogil:
    """Denormals are slow. Returns the mode to give back to `set_float_mode`."""
    cdef uint64_t mode = float_mode()
    set_float_mode(mode | FLUSH_TO_ZERO)
    return mode
