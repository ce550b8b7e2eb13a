"""A pure delay."""

from pyvt._native.arena cimport Arena
from pyvt._native.node cimport Node


cdef class Delay(Node):
    def __init__(self, Py_ssize_t latency, int channels):
        self.latency = latency
        self.channels = channels
        self.arena = Arena()
        self.ring = self.arena.floats(latency * channels)

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil:
        cdef Py_ssize_t size = self.latency * self.channels, left = frames * self.channels, count, i
        cdef float* oldest
        while size and left:
            count = min(left, size - self.position)
            oldest = self.ring + self.position
            for i in range(count):
                audio[i], oldest[i] = oldest[i], audio[i]
            self.position = 0 if self.position + count == size else self.position + count
            audio += count
            left -= count
        return 0

    cdef int reset(self) except -1 nogil:
        self.arena.clear()
        return 0
