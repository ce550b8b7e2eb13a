from base.arena cimport Arena
from graph.node cimport Node


cdef extern nogil:
    Node* delay_new(Arena* arena, Py_ssize_t frames, int channels) noexcept
