"""One analyser and any number of renderers, as a stream.

Analysis is the same whatever listens to it, so a renderer makes the same bits alone as in company.
"""

from analysis.intake cimport interleave
from analysis.pitch cimport MAX_F0_HZ, MIN_F0_HZ
from base.arena cimport arena_take
from engine.analyser cimport analyser_init, analyser_reset, analyser_run
from engine.renderer cimport renderer_advance, renderer_init, renderer_reset
from engine.transform cimport cascade_follows


cdef Engine* engine_new(
    Arena* arena, int sample_rate, int channels, int latency_hops
) noexcept nogil:
    cdef Engine* self = <Engine*>arena_take(arena, sizeof(Engine))
    if self:
        self.latency_hops = latency_hops
        analyser_init(
            &self.analyser, arena, sample_rate, channels, latency_hops, latency_hops + HISTORY_HOPS,
            MIN_F0_HZ, MAX_F0_HZ,
        )
    return self


cdef Renderer* engine_add(Engine* self, Arena* arena, Transform* cascade) noexcept nogil:
    cdef Renderer* renderer = <Renderer*>arena_take(arena, sizeof(Renderer))
    if renderer:
        renderer_init(renderer, arena, &self.analyser, cascade, self.latency_hops)
        renderer.next, self.renderers = self.renderers, renderer
    return renderer


cdef void engine_reset(Engine* self) noexcept nogil:
    cdef Renderer* renderer = self.renderers
    analyser_reset(&self.analyser)
    self.analyser.follows = False
    while renderer:
        renderer_reset(renderer)
        renderer = renderer.next


cdef void engine_process(Engine* self, const float* audio, Py_ssize_t frames) noexcept nogil:
    """Each renderer writes as many frames to its `out`, which may be `audio`."""
    cdef Renderer* renderer = self.renderers
    while renderer and not self.analyser.follows:
        self.analyser.follows, renderer = cascade_follows(renderer.cascade), renderer.next
    analyser_run(&self.analyser, audio, frames, play, self)


cdef void play(void* context, Py_ssize_t start, int count) noexcept nogil:
    cdef Analyser* analyser = &(<Engine*>context).analyser
    cdef Renderer* renderer = (<Engine*>context).renderers
    if analyser.rehearsing:
        return
    cdef int channels = analyser.intake.audio.channels, filled = analyser.intake.filled
    cdef int played = (filled or analyser.hop) - count
    while renderer:
        interleave(
            renderer.ready + played, renderer.stride, renderer.out + start * channels, channels,
            count,
        )
        if not filled:
            renderer_advance(renderer)
        renderer = renderer.next
