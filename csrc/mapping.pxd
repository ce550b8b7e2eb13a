from pyvt._native.arena cimport Arena
from pyvt._native.conversion cimport Conversion
from pyvt._native.gmm cimport Regression
from pyvt._native.running cimport RunningMean
from pyvt._native.transform cimport Frame


cdef enum:
    AUDIBLE_MARGIN = 5  # in log density: a component under 1% of the likeliest can't be heard


cdef struct Levels:
    RunningMean speech
    float floor
    int audible  # hops since digital silence


cdef class GmmConversion(Conversion):
    cdef Arena state, tables
    cdef Regression regression
    cdef Levels levels
    cdef RunningMean gain
    cdef float contrast
    cdef int lags, lag_hops, width, heard
    cdef float* encoder
    cdef float* decoder
    cdef float* history
    cdef float* context
    cdef float* inputs
    cdef float* outputs
    cdef float* scratch

    cdef float bounded_level(self, const Frame* frame, float* wanted, float level) noexcept nogil
    cdef void refine(self) noexcept nogil
