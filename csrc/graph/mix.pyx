"""The sum of branches that all get the same audio."""

from libc.string cimport memcpy, memset

from base.arena cimport arena_floats, arena_take
from base.realtime cimport amplify
from base.rows cimport row_add
from engine.engine cimport engine_process, engine_reset
from graph.node cimport series_process, series_reset


cdef Mix* mix_new(Arena* arena, Py_ssize_t count, int channels) noexcept nogil:
    """The caller fills in `branches` and `engine`."""
    cdef Mix* self = <Mix*>arena_take(arena, sizeof(Mix))
    if self:
        self.node, self.count, self.channels = Node(process, reset, NULL), count, channels
        self.branches = <Node**>arena_take(arena, count * sizeof(Node*))
        self.dry = arena_floats(arena, MIX_FRAMES * channels)
        self.wet = arena_floats(arena, MIX_FRAMES * channels)
    return NULL if arena.failed else self


cdef void process(Node* node, float* audio, Py_ssize_t frames) noexcept nogil:
    cdef Mix* self = <Mix*>node
    cdef Py_ssize_t part, samples, n
    while frames:
        part = min(frames, <Py_ssize_t>MIX_FRAMES)
        samples = part * self.channels
        if self.engine:
            engine_process(self.engine, audio, part)
        memcpy(self.dry, audio, samples * sizeof(float))
        memset(audio, 0, samples * sizeof(float))
        for n in range(self.count):
            memcpy(self.wet, self.dry, samples * sizeof(float))
            series_process(self.branches[n], self.wet, part)
            row_add(audio, self.wet, 1, samples)
        amplify(audio, audio, samples, 1)
        audio += samples
        frames -= part


cdef void reset(Node* node) noexcept nogil:
    cdef Mix* self = <Mix*>node
    cdef Py_ssize_t n
    if self.engine:
        engine_reset(self.engine)
    for n in range(self.count):
        series_reset(self.branches[n])
