from libc.stdint cimport int64_t

from analysis.bursts cimport Burst, BurstFinder
from engine.tempo cimport Tempo


cdef struct Pace:
    const BurstFinder* finder
    Tempo* tempo
    int64_t played  # how many bursts
    Burst next  # far off, if none is known
    double due  # the output time of its start
    double free, resumed  # the input time and the output time at which the last one ended


cdef extern nogil:
    void pace_init(Pace* self, const BurstFinder* finder, Tempo* tempo) noexcept
    void pace_look_ahead(Pace* self) noexcept
    double pace_play(Pace* self, double time, double shift, double fade) noexcept
    double pace_place(const Pace* self, double time, double before, double after) noexcept
