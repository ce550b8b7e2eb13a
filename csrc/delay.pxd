from pyvt._native.arena cimport Arena
from pyvt._native.node cimport Node


cdef class Delay(Node):
    cdef Arena arena
    cdef float* ring
    cdef Py_ssize_t position
