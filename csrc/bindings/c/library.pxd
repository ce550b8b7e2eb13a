from libc.stdint cimport uint32_t

from base.header cimport pyvt_stream


cdef extern from "pyvt.h" nogil:
    int pyvt_open(
        const char* path, uint32_t sample_rate, uint32_t channels, double latency_ms,
        pyvt_stream** out,
    ) noexcept
    int pyvt_open_memory(
        const void* data, size_t size, uint32_t sample_rate, uint32_t channels, double latency_ms,
        pyvt_stream** out,
    ) noexcept
    void pyvt_close(pyvt_stream* stream) noexcept
    const char* pyvt_error_text(int status) noexcept
