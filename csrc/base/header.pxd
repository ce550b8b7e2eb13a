# What hosts see: pyvt/include/pyvt.h.

from libc.stdint cimport uint32_t


cdef extern from "pyvt.h" nogil:
    enum:
        PYVT_STREAM_VERSION
        PYVT_MIN_SAMPLE_RATE, PYVT_MAX_SAMPLE_RATE, PYVT_MAX_CHANNELS, PYVT_MAX_FILE_SIZE
        PYVT_OK, PYVT_BUSY, PYVT_INVALID, PYVT_NO_MEMORY, PYVT_UNREADABLE, PYVT_DAMAGED
        PYVT_OLD_VOICE, PYVT_PRESET, PYVT_NEWER, PYVT_OFFLINE_ONLY, PYVT_LATENCY_TOO_SHORT

    struct pyvt_parameter:
        const char* name
        double low, high

    struct pyvt_stream:
        uint32_t version, latency
        int (*process)(pyvt_stream*, const float*, float*, size_t) noexcept nogil
        int (*reset)(pyvt_stream*) noexcept nogil
        int (*set_parameter)(pyvt_stream*, uint32_t, double) noexcept nogil
        int (*get_parameter)(pyvt_stream*, uint32_t, double*) noexcept nogil
        uint32_t sample_rate, channels, parameter_count
        const pyvt_parameter* parameters
