from pyvt._native.grid cimport MOST_POINTS
from pyvt._native.transform cimport Frame, Transform


cdef class Conversion(Transform):
    cdef int points, band
    cdef float source_log_f0, target_log_f0, spread
    cdef float wanted[MOST_POINTS]

    cdef void convert(self, const Frame* frame, float* wanted) noexcept nogil
