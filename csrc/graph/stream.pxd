from libc.stdint cimport int64_t, uint64_t

from base.arena cimport Arena
from base.control cimport Control
from base.header cimport pyvt_stream
from engine.engine cimport Engine
from graph.kinds cimport Spec
from graph.node cimport Node


cdef struct Stream:  # zeros, before it is opened
    pyvt_stream face  # first, so that the host's pointer is also one to this
    bint is_hosts  # to close
    Arena arena
    Node* nodes
    Engine* engines  # a list of those among them
    Control* controls
    Py_ssize_t least_latency
    int64_t time  # frames taken
    int busy
    uint64_t callers_mode


cdef extern nogil:
    int stream_open(
        Stream* self, const Spec* spec, int sample_rate, int channels, double latency_ms
    ) noexcept
    bint stream_enter(Stream* self) noexcept
    void stream_leave(Stream* self) noexcept
    void stream_run(Stream* self, const float* source, float* out, Py_ssize_t frames) noexcept
    void stream_reset(Stream* self) noexcept
