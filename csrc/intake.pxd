cimport cython
from libc.stdint cimport int64_t

from pyvt._native.arena cimport Arena
from pyvt._native.tape cimport Tape


@cython.final
cdef class Intake:
    cdef Tape audio, mono
    cdef Arena arena
    cdef int hop, filled, leader
    cdef float* energies
    cdef float* products
    cdef float* means
    cdef float* offsets  # each channel's DC at the end of each recent hop
    cdef float* presence  # each channel's amplitude against the loudest's, with its polarity
    cdef float* image  # each channel's share of the mono signal

    cdef void reset(self) noexcept nogil
    cdef bint take(self, const float* audio, int frames) noexcept nogil
    cdef void remove_dc(self) noexcept nogil
    cdef void restore_dc(self, float* rows, int stride, int64_t hop) noexcept nogil
    cdef void weigh_channels(self) noexcept nogil
    cdef void mix(self, Tape source, Tape mono) noexcept nogil


cdef void interleave(const float* rows, int stride, float* out, int channels, int n) noexcept nogil
