"""Roughness. Its values are the amount and the growl, which overlap-add gives to each period."""

from base.arena cimport arena_take
from engine.transform cimport Rough


cdef Transform* roughness_new(Arena* arena, const void* settings, int sample_rate) noexcept nogil:
    cdef Transform* self = <Transform*>arena_take(arena, sizeof(Transform))
    if self:
        self.roughen = roughen
    return self


cdef void roughen(const double* values, Rough* rough) noexcept nogil:
    rough.hoarse += values[0] * (1 - rough.hoarse)
    rough.growl += values[1] * (1 - rough.growl)
