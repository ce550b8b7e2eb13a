"""Makes the nodes of a planned series. If the arena fails, they must only be dropped.

A stage's `delay` is the latency before it, by which its controls must wait for their audio.
"""

from libc.math cimport NAN

from analysis.pitch cimport hop_length
from base.control cimport control_init
from engine.engine cimport HISTORY_HOPS, engine_new
from engine.transform cimport cascade_calibrate, cascade_follows
from graph.delay cimport delay_new
from graph.effect cimport Effect
from graph.kinds cimport FOREIGN, MIX, VOICE, Spec
from graph.mix cimport MIX_FRAMES, Mix, mix_new
from graph.planner cimport series_latency, stage_latency
from graph.voice_pass cimport pass_new, shared_pass_new


cdef Node* build(Builder* self, const Stage* series) noexcept nogil:
    return build_series(self, series, 0, NULL, 0)


cdef Node* build_series(
    Builder* self, const Stage* stage, Py_ssize_t delay, Engine** shared, Py_ssize_t extra_delay
) noexcept nogil:
    """In a Mix, `shared` is where to find or put the engine that hears the same input."""
    cdef Node* first = NULL
    cdef Node** end = &first
    while stage:
        end[0] = build_stage(self, stage, delay, shared)
        if self.arena.failed:
            return NULL
        delay += stage_latency(&self.plan, stage)
        end, stage, shared = &end[0].next, stage.next, NULL
    end[0] = delay_new(self.arena, extra_delay, self.channels) if extra_delay else NULL
    return first


cdef Node* build_stage(
    Builder* self, const Stage* stage, Py_ssize_t delay, Engine** shared
) noexcept nogil:
    if stage.spec.kind.role == VOICE:
        return build_pass(self, stage, delay, shared)
    if stage.spec.kind.role == MIX:
        return build_mix(self, stage, delay, shared)
    if stage.spec.kind.role == FOREIGN:
        self.after_foreign, stage.spec.foreign_delay[0] = True, delay
        return stage.spec.foreign
    cdef Effect* effect = stage.spec.kind.effect(self.arena, self.plan.sample_rate, self.channels)
    if effect:
        effect.control = take_controls(self, stage.spec, delay, 0)
        effect.control.scale = effect.scale
        effect.control.curve_start += 1  # An effect asks for the value at each frame's end.
    return <Node*>effect


cdef Control* take_controls(
    Builder* self, const Spec* spec, Py_ssize_t delay, Py_ssize_t memory
) noexcept nogil:
    cdef Control* controls = self.controls
    cdef int i
    for i in range(spec.kind.parameter_count):
        control_init(controls + i, self.arena, self.plan.sample_rate, delay, memory)
        controls[i].parameter, controls[i].eager = spec.values + i, spec.kind.role == VOICE
        controls[i].curve, controls[i].curve_start = spec.curves[i], delay
        controls[i].motion = spec.kind.motions[i]
        controls[i].heard = NAN if spec.curves[i].count else spec.kind.parameters[i].low
    self.controls += spec.kind.parameter_count
    return controls


cdef Transform* build_cascade(Builder* self, const Stage* stage, Py_ssize_t delay) noexcept nogil:
    cdef Py_ssize_t memory = (self.plan.hops + HISTORY_HOPS) * hop_length(self.plan.sample_rate)
    cdef const Stage* rest = stage.inner
    cdef const Spec* spec = stage.spec
    cdef Transform* first = NULL
    cdef Transform** end = &first
    while True:
        end[0] = spec.kind.transform(self.arena, spec.settings, self.plan.sample_rate)
        if self.arena.failed:
            return NULL
        end[0].controls = take_controls(self, spec, delay, memory)
        end[0].control_count = spec.kind.parameter_count
        cascade_calibrate(first, end[0], spec.speaker_hz, spec.profile)
        if not rest:
            return first
        end, spec, rest = &end[0].next, rest.spec, rest.next


cdef Node* build_pass(
    Builder* self, const Stage* stage, Py_ssize_t delay, Engine** shared
) noexcept nogil:
    cdef Transform* cascade = build_cascade(self, stage, delay)
    cdef Engine* engine = shared[0] if shared else NULL
    if not engine:
        engine = engine_new(self.arena, self.plan.sample_rate, self.channels, self.plan.hops)
        if engine:
            engine.next, self.engines = self.engines, engine
    if self.arena.failed:
        return NULL
    engine.rehearses |= cascade_follows(cascade) and not self.after_foreign
    if not shared:
        return pass_new(self.arena, engine, cascade)
    shared[0] = engine
    return shared_pass_new(self.arena, engine, cascade, MIX_FRAMES)


cdef Node* build_mix(
    Builder* self, const Stage* stage, Py_ssize_t delay, Engine** shared
) noexcept nogil:
    cdef Py_ssize_t count = 0, latency = stage_latency(&self.plan, stage), n
    cdef const Stage* branch = stage.inner
    while branch:
        count, branch = count + 1, branch.next
    cdef Mix* mix = mix_new(self.arena, count, self.channels)
    branch = stage.inner
    for n in range(count if mix else 0):
        mix.branches[n] = build_series(
            self, branch.inner, delay, shared if shared else &mix.engine,
            latency - series_latency(&self.plan, branch.inner),
        )
        branch = branch.next
    return <Node*>mix
