"""What every stage of a stream shares."""

import numpy as np


cdef class Parameters:
    """A processor's numbers. Any thread writes them, and its open streams read them."""

    def __init__(self, values):
        self.values = np.array(values, dtype=np.float64)

    def __reduce__(self):
        return Parameters, (self.array.tolist(),)

    @property
    def array(self):
        return np.asarray(self.values)


cdef class Node:
    """A stage that transforms interleaved, finite audio in place, `latency` frames late."""

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil:
        return 0

    cdef int reset(self) except -1 nogil:
        return 0
