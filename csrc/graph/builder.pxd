from base.arena cimport Arena
from base.control cimport Control
from engine.engine cimport Engine
from engine.transform cimport Transform
from graph.node cimport Node
from graph.planner cimport Plan, Stage


cdef struct Builder:
    Arena* arena
    Plan plan
    int channels
    Control* controls  # the next to use: there is one for each parameter, in order
    Engine* engines  # a list of those made so far
    bint after_foreign  # a host's own code has been met, and that is never rehearsed


cdef extern nogil:
    Node* build(Builder* self, const Stage* series) noexcept
    Transform* build_cascade(Builder* self, const Stage* stage, Py_ssize_t delay) noexcept
