"""A cascade of transforms as a node: on an engine of its own, or on one that a Mix runs."""

from libc.string cimport memcpy

from base.arena cimport arena_floats, arena_take
from engine.engine cimport engine_add, engine_process, engine_reset
from engine.renderer cimport Renderer


cdef struct Pass:
    Node node
    Engine* engine
    Renderer* renderer


cdef Node* pass_new(Arena* arena, Engine* engine, Transform* cascade) noexcept nogil:
    cdef Pass* self = <Pass*>arena_take(arena, sizeof(Pass))
    if self:
        self[0] = Pass(Node(process, reset, NULL), engine, engine_add(engine, arena, cascade))
    return <Node*>self


cdef void process(Node* node, float* audio, Py_ssize_t frames) noexcept nogil:
    cdef Pass* self = <Pass*>node
    self.renderer.out = audio
    engine_process(self.engine, audio, frames)


cdef void reset(Node* node) noexcept nogil:
    engine_reset((<Pass*>node).engine)


cdef Node* shared_pass_new(
    Arena* arena, Engine* engine, Transform* cascade, Py_ssize_t most_frames
) noexcept nogil:
    """It gives what the engine has just made of the same audio."""
    cdef Pass* self = <Pass*>pass_new(arena, engine, cascade)
    if not arena.failed:
        self.node = Node(collect, NULL, NULL)
        self.renderer.out = arena_floats(arena, most_frames * engine.analyser.intake.audio.channels)
    return <Node*>self


cdef void collect(Node* node, float* audio, Py_ssize_t frames) noexcept nogil:
    cdef Pass* self = <Pass*>node
    cdef Py_ssize_t samples = frames * self.engine.analyser.intake.audio.channels
    memcpy(audio, self.renderer.out, samples * sizeof(float))
