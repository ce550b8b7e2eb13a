from graph.stream cimport Stream


cdef extern nogil:
    bint rehearse(Stream* stream, const float* audio, Py_ssize_t frames, float* scratch) noexcept
    void end_rehearsal(Stream* stream) noexcept
