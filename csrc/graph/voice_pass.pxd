from base.arena cimport Arena
from engine.engine cimport Engine
from engine.transform cimport Transform
from graph.node cimport Node


cdef extern nogil:
    Node* pass_new(Arena* arena, Engine* engine, Transform* cascade) noexcept
    Node* shared_pass_new(
        Arena* arena, Engine* engine, Transform* cascade, Py_ssize_t most_frames
    ) noexcept
