from pyvt._native.batch cimport Row


cdef void levinson(Row* a, Row* correlation, int order) noexcept nogil
cdef unsigned step_down(Row* a, int order) noexcept nogil
