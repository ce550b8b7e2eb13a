from base.arena cimport Arena
from base.control cimport Control
from engine.transform cimport Transform
from graph.node cimport Node
from graph.planner cimport Plan, Stage


cdef struct Builder:
    Arena* arena
    Plan plan
    int channels
    Control* controls  # the next to use: there is one for each parameter, in order


cdef extern nogil:
    Node* build(Builder* self, const Stage* series) noexcept
    Transform* build_cascade(Builder* self, const Stage* stage, Py_ssize_t delay) noexcept
