from base.arena cimport Arena


cdef extern from "simd/formants.h" nogil:
    enum:
        FORMANTS


cdef extern nogil:
    void track_formants(
        Arena* arena, float* poles, Py_ssize_t count, const float* spacings, float weight,
        float* out,
    ) noexcept
