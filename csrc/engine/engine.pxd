from analysis.speaker cimport Follower
from base.arena cimport Arena
from engine.analyser cimport Analyser
from engine.renderer cimport Renderer
from engine.transform cimport Transform

cdef enum:
    HISTORY_HOPS = 20  # kept beyond the latency: a grain may reach back three long periods


cdef struct Engine:
    Analyser analyser
    Renderer* renderers  # a list
    int latency_hops
    bint rehearses
    Follower rehearsed
    Engine* next  # in its stream


cdef extern nogil:
    Engine* engine_new(Arena* arena, int sample_rate, int channels, int latency_hops) noexcept
    Renderer* engine_add(Engine* self, Arena* arena, Transform* cascade) noexcept
    void engine_reset(Engine* self) noexcept
    void engine_process(Engine* self, const float* audio, Py_ssize_t frames) noexcept
