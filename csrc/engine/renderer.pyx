"""Makes one voice from an analyser's frames: overlap-add, then the filter.

A stage that no transform needs is skipped.
"""

from libc.stdint cimport int64_t

from analysis.envelope cimport ENVELOPE_DELAY
from analysis.intake cimport intake_mix, intake_restore_dc
from analysis.pitch cimport tracker_f0
from base.tape cimport tape_at, tape_init, tape_reset
from engine.analyser cimport analyser_frame, analyser_want_envelopes
from engine.grains cimport grains_advance, grains_init, grains_reset
from engine.reshaper cimport reshaper_compare, reshaper_init, reshaper_render, reshaper_reset
from engine.schedule cimport schedule_for
from engine.transform cimport cascade_hear, cascade_pitch, cascade_reset


cdef void renderer_init(
    Renderer* self, Arena* arena, Analyser* analyser, Transform* cascade, int latency_hops
) noexcept nogil:
    cdef bint breathes = False, exact = False
    cdef Transform* transform = cascade
    while transform:
        self.shifts |= transform.shift != NULL or transform.bend != NULL
        self.shifts |= transform.roughen != NULL
        self.hears |= transform.hear != NULL
        self.filters |= transform.reshape != NULL
        if transform.follows:
            analyser_want_envelopes(analyser, arena, False)
        breathes |= transform.breathes
        exact |= transform.exact
        transform = transform.next
    self.analyser, self.cascade, self.excitation = analyser, cascade, &analyser.intake.audio
    self.delays = schedule_for(latency_hops, self.filters, exact)
    if self.shifts:
        grains_init(
            &self.grains, arena, analyser, self.delays.marks, cascade,
            self.delays.grains * analyser.hop,
        )
        self.excitation = &self.grains.out
    if self.filters:
        reshaper_init(&self.reshaper, arena, analyser, cascade, breathes, exact)
    if exact and self.excitation.channels > 1:
        tape_init(&self.mixed, arena, 1, self.excitation.kept)


cdef void renderer_reset(Renderer* self) noexcept nogil:
    cdef int64_t start = -self.delays.grains * self.analyser.hop
    cascade_reset(self.cascade)
    tape_reset(&self.mixed, start)
    if self.shifts:
        grains_reset(&self.grains, start)
    if self.filters:
        reshaper_reset(&self.reshaper)
    self.ready, self.stride = self.excitation.data, self.excitation.stride


cdef void renderer_advance(Renderer* self) noexcept nogil:
    """Make the next hop ready, now that the analyser has taken one."""
    cdef Analyser* analyser = self.analyser
    cdef int64_t index = analyser.now - self.delays.filter
    if self.hears:
        cascade_hear(self.cascade, analyser)
    if self.shifts:
        grains_advance(&self.grains)
    if self.filters:
        if self.reshaper.exact:
            measure_excitation(self, analyser.now - self.delays.grains - ENVELOPE_DELAY)
        reshaper_render(&self.reshaper, index, self.excitation)
        self.ready, self.stride = self.reshaper.voice.sums, self.reshaper.voice.stride
    else:
        self.ready = tape_at(self.excitation, 0, self.excitation.end - analyser.hop)
    intake_restore_dc(&analyser.intake, self.ready, self.stride, index)


cdef void measure_excitation(Renderer* self, int64_t index) noexcept nogil:
    cdef Analyser* analyser = self.analyser
    cdef float f0 = tracker_f0(&analyser.pitch, index)
    cdef Tape* mono = self.excitation
    cdef const float* centre = NULL
    if mono.channels > 1:
        mono = &self.mixed
        intake_mix(&analyser.intake, self.excitation, mono)
    if self.grains.altered_until > (index - ENVELOPE_DELAY) * analyser.hop:
        centre = tape_at(mono, 0, index * analyser.hop)
    f0 = cascade_pitch(
        self.cascade, f0, analyser_frame(analyser, index).speaker, index * analyser.hop
    )
    reshaper_compare(&self.reshaper, index, centre, f0)
