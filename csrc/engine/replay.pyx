"""Writes down the settled frames of a whole recording, and what a cascade wants of them."""

from libc.string cimport memcpy

from analysis.grid cimport MOST_POINTS
from engine.analyser cimport (
    Heard, analyser_frame, analyser_init, analyser_reset, analyser_run, analyser_want_envelopes
)
from engine.schedule cimport BEST_HOPS
from engine.transform cimport cascade_follows, cascade_reshape, cascade_tune

cdef const int KEPT_HOPS = 12  # back to the start of a settled frame's window


cdef void replay_init(
    Replay* self, Arena* arena, int sample_rate, double min_hz, double max_hz
) noexcept nogil:
    """The caller sets the members that follow `analyser` first."""
    analyser_init(&self.analyser, arena, sample_rate, 1, BEST_HOPS, KEPT_HOPS, min_hz, max_hz)
    if self.cascade:
        analyser_want_envelopes(&self.analyser, arena, True)
        self.analyser.follows = cascade_follows(self.cascade)
        cascade_tune(self.cascade, 0)
    if not arena.failed:
        analyser_reset(&self.analyser)


cdef void replay_take(Replay* self, const float* signal, Py_ssize_t count) noexcept nogil:
    analyser_run(&self.analyser, signal, count, write_down, self)


cdef void replay_finish(Replay* self) noexcept nogil:
    replay_take(self, NULL, (self.analyser.delay + 1) * self.analyser.hop)


cdef void write_down(void* context, Py_ssize_t start, int count) noexcept nogil:
    cdef Replay* self = <Replay*>context
    cdef Py_ssize_t index = self.analyser.newest
    cdef const Heard* heard = analyser_frame(&self.analyser, index)
    if self.analyser.intake.filled or not 0 <= index < self.frames:
        return
    self.f0[index] = heard.f0
    if self.cascade:
        memcpy(self.envelopes + index * MOST_POINTS, heard.envelope, sizeof(heard.envelope))
        self.wanted_f0[index] = cascade_reshape(
            self.cascade, &self.analyser, index, self.wanted_envelopes + index * MOST_POINTS
        ).f0
