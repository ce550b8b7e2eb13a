"""Follows the speaker's mean pitch."""

from libc.math cimport fabsf, log2f
from libc.string cimport memset

from base.running cimport weigh_in

cdef const float PITCH_MEMORY = 0.999  # a voiced hop's decay of the speaker's mean: 5 s of voicing
cdef const float STRANGE_OCTAVES = 0.5  # from that mean: if it lasts, the speaker has changed
cdef const float STRANGE_MEMORY = 0.98  # the decay while it lasts


cdef void follower_reset(Follower* self) noexcept nogil:
    memset(self, 0, sizeof(Follower))


cdef void follower_rewind(Follower* self) noexcept nogil:
    """Get ready to hear the same recording again, from its start."""


cdef void follower_hear(Follower* self, float f0, float loudness) noexcept nogil:
    if not f0:
        return
    cdef float octaves = log2f(f0)
    cdef bint strange = fabsf(octaves - self.mean.value) > STRANGE_OCTAVES
    weigh_in(&self.mean, octaves, loudness, STRANGE_MEMORY if strange else PITCH_MEMORY)
