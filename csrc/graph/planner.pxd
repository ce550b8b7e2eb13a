from base.arena cimport Arena
from graph.kinds cimport Spec


cdef struct Stage:  # in a list, which is a series
    const Spec* spec  # a pass's first voice processor, a Mix, or any other processor
    Stage* inner  # a pass's other processors; a Mix's branches, whose `inner` are series
    Stage* next


cdef struct Plan:
    int sample_rate
    int hops  # each pass's latency
    Py_ssize_t least  # the shortest latency that the whole could have


cdef extern nogil:
    Stage* fuse(Arena* arena, const Spec* spec) noexcept
    bint plan_latency(Plan* self, const Stage* series, double latency_ms) noexcept
    Py_ssize_t stage_latency(const Plan* self, const Stage* stage) noexcept
    Py_ssize_t series_latency(const Plan* self, const Stage* series) noexcept
