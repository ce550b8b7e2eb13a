"""Fuses neighbouring voice processors into passes, and divides a stream's delay among those."""

from libc.math cimport floor

from analysis.pitch cimport hop_length
from base.arena cimport arena_take
from engine.schedule cimport BEST_HOPS, LEAST_HOPS
from graph.kinds cimport CHAIN, FOREIGN, MIX, VOICE

cdef const double LIVE_LATENCY_MS = 40  # about the most that talkers put up with in headphones


cdef struct Series:  # while it grows
    Stage* first
    Stage* last


cdef Stage* append(Series* series, Arena* arena, const Spec* spec) noexcept nogil:
    cdef Stage* stage = <Stage*>arena_take(arena, sizeof(Stage))
    if not stage:
        return NULL
    if series.last:
        series.last.next = stage
    else:
        series.first = stage
    stage.spec, series.last = spec, stage
    return stage


cdef void flatten(Series* series, Series* fused, Arena* arena, const Spec* spec) noexcept nogil:
    """Add `spec` to the series. `fused` is the `inner` of its last stage."""
    cdef const Spec* member = spec.members
    cdef Stage* branch
    if spec.kind.role == CHAIN:
        while member:
            flatten(series, fused, arena, member)
            member = member.next
        return
    if spec.kind.role == VOICE and series.last and series.last.spec.kind.role == VOICE:
        append(fused, arena, spec)
    elif append(series, arena, spec):
        fused[0] = Series(NULL, NULL)
        while member:
            branch = append(fused, arena, member)
            if branch:
                branch.inner = fuse(arena, member)
            member = member.next
    if not arena.failed:
        series.last.inner = fused.first


cdef Stage* fuse(Arena* arena, const Spec* spec) noexcept nogil:
    """The series that does what `spec` does, with no Chain left in it."""
    cdef Series series = Series(NULL, NULL), fused = Series(NULL, NULL)
    flatten(&series, &fused, arena, spec)
    return series.first


cdef Py_ssize_t stage_latency(const Plan* self, const Stage* stage) noexcept nogil:
    cdef const Stage* branch = stage.inner
    cdef Py_ssize_t longest = 0
    if stage.spec.kind.role == VOICE:
        return self.hops * hop_length(self.sample_rate)
    if stage.spec.kind.role == FOREIGN:
        return stage.spec.foreign_latency
    if stage.spec.kind.role != MIX:
        return stage.spec.kind.latency(self.sample_rate) if stage.spec.kind.latency else 0
    while branch:
        longest = max(longest, series_latency(self, branch.inner))
        branch = branch.next
    return longest


cdef Py_ssize_t series_latency(const Plan* self, const Stage* series) noexcept nogil:
    cdef Py_ssize_t total = 0
    while series:
        total += stage_latency(self, series)
        series = series.next
    return total


cdef bint plan_latency(Plan* self, const Stage* series, double latency_ms) noexcept nogil:
    """Give each pass all that it can have. False if even the least is too much.

    A negative `latency_ms` asks for the live default, or the least if that is more.
    """
    # Rounded down, except that a time computed from frames gives those frames back.
    cdef double budget = floor(
        (LIVE_LATENCY_MS if latency_ms < 0 else latency_ms) * self.sample_rate / 1000 + 1e-6
    )
    self.hops = LEAST_HOPS
    self.least = series_latency(self, series)
    self.hops = BEST_HOPS
    while self.hops > LEAST_HOPS and series_latency(self, series) > budget:
        self.hops -= 1
    return latency_ms < 0 or self.least <= budget
