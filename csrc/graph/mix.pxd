from base.arena cimport Arena
from engine.engine cimport Engine
from graph.node cimport Node

cdef enum:
    MIX_FRAMES = 2048  # what a Mix works on at a time: it stays in the cache


cdef struct Mix:
    Node node
    Engine* engine  # of the passes that hear its input, unless an outer Mix runs that
    Node** branches  # series of one latency
    Py_ssize_t count
    int channels
    float* dry
    float* wet


cdef extern nogil:
    Mix* mix_new(Arena* arena, Py_ssize_t count, int channels) noexcept
