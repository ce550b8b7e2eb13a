cimport cython
from libc.stdint cimport int64_t

from pyvt._native.arena cimport Arena
from pyvt._native.envelope cimport EnvelopeMeter
from pyvt._native.filter cimport Filter
from pyvt._native.tape cimport Tape
from pyvt._native.grid cimport MOST_POINTS
from pyvt._native.transform cimport Transform

cdef enum:
    SLOTS = 32  # frames remembered; a power of two
    SMOOTHING = 3  # frames either side over which the filter is averaged, at most


cdef struct Slot:
    float heard[MOST_POINTS]  # the input's envelope
    float change[MOST_POINTS]  # from that to the wanted one
    float repair[MOST_POINTS]  # from the overlap-add's envelope back to the input's
    float breath
    bint voiced


@cython.final
cdef class Reshaper:
    cdef Arena arena
    cdef Transform transform
    cdef EnvelopeMeter meter
    cdef Filter voice, air
    cdef Tape noise
    cdef int reach
    cdef float weights[2 * SMOOTHING + 1]
    cdef Slot* slots
    cdef float* gains
    cdef float* usual_repair  # of recent voiced frames
    cdef int64_t changed, repaired
    cdef unsigned int seed

    cdef void reset(self) noexcept nogil
    cdef void hear(self, int64_t index, const float* centre, float f0) noexcept nogil
    cdef void compare(self, int64_t index, const float* centre, float f0) noexcept nogil
    cdef void render(self, int64_t index, Tape source, const float* presence) noexcept nogil
    cdef void breathe(self, Slot* slot, int channels, const float* presence) noexcept nogil

    cdef inline Slot* slot(self, int64_t index) noexcept nogil:
        return &self.slots[index & (SLOTS - 1)]
