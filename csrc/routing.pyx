"""Nodes in series and in parallel."""

from libc.string cimport memcpy, memset

from pyvt._native.arena cimport Arena
from pyvt._native.delay cimport Delay
from pyvt._native.node cimport Node
from pyvt._native.realtime cimport amplify

cdef enum:
    SCRATCH_FRAMES = 2048  # what Parallel works on at a time: it stays in the cache


cdef class Group(Node):
    cdef Arena arena
    cdef tuple owned
    cdef void** nodes  # the same nodes, for use without the GIL
    cdef Py_ssize_t count

    def __init__(self, nodes, int channels):
        self.channels = channels
        self.arena = Arena()
        self.owned = tuple(nodes)
        self.nodes = <void**>self.arena.take(len(self.owned) * sizeof(void*))
        for node in self.owned:
            self.nodes[self.count] = <void*><Node?>node
            self.count += 1

    cdef int reset(self) except -1 nogil:
        cdef Py_ssize_t n
        for n in range(self.count):
            (<Node>self.nodes[n]).reset()
        return 0


cdef class Series(Group):
    def __init__(self, nodes, int channels):
        super().__init__(nodes, channels)
        self.latency = sum([node.latency for node in nodes])

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil:
        cdef Py_ssize_t n
        for n in range(self.count):
            (<Node>self.nodes[n]).process(audio, frames)
        return 0


cdef class Parallel(Group):
    """The sum of its nodes, each delayed to match the slowest."""

    cdef float* dry
    cdef float* wet

    def __init__(self, nodes, int channels):
        self.latency = max([node.latency for node in nodes], default=0)
        super().__init__(
            [Series([n, Delay(self.latency - n.latency, channels)], channels) for n in nodes],
            channels,
        )
        self.dry = self.arena.floats(SCRATCH_FRAMES * channels)
        self.wet = self.arena.floats(SCRATCH_FRAMES * channels)

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil:
        cdef Py_ssize_t part, samples, n, i
        while frames:
            part = min(frames, <Py_ssize_t>SCRATCH_FRAMES)
            samples = part * self.channels
            memcpy(self.dry, audio, samples * sizeof(float))
            memset(audio, 0, samples * sizeof(float))
            for n in range(self.count):
                memcpy(self.wet, self.dry, samples * sizeof(float))
                (<Node>self.nodes[n]).process(self.wet, part)
                for i in range(samples):
                    audio[i] += self.wet[i]
            amplify(audio, audio, samples, 1)
            audio += samples
            frames -= part
        return 0
