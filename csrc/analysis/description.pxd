from base.running cimport RunningMean

cdef enum:
    EXTRAS = 3  # after a description's envelope: voicing, log F0 and 1

cdef extern from *:
    "#define PYVT_DEEPEST -15.5f"
    const float DEEPEST "PYVT_DEEPEST"  # below the speech level, per root Hz: fainter is the same


cdef struct Levels:  # zeros make a fresh one
    RunningMean speech, untoned  # its level, and what that was before the present voicing
    bint tone
    float floor
    int audible  # hops since digital silence


cdef extern nogil:
    float describe(
        Levels* levels, const float* envelope, float f0, bint tone, int band, float mean_log_f0,
        float* out,
    ) noexcept
