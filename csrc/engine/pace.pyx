"""Which input a stretched output plays, so that each burst is heard once.

A burst starts at its scaled time and plays at its own speed. All other grains are cut from the gap
between two bursts, and make up the time that the first of them gained or lost.
"""

from analysis.bursts cimport finder_burst
from base.rows cimport clamp
from engine.tempo cimport tempo_input, tempo_output, tempo_speed

cdef const int64_t FAR = 1000000000000000  # samples: later than any input
cdef const int OVERRUN_HOPS = 4  # the most that a burst may keep the next one waiting
cdef const double CATCH_UP = 0.4  # the share by which the speed differs while time is made up


cdef void pace_init(Pace* self, const BurstFinder* finder, Tempo* tempo) noexcept nogil:
    self.finder, self.tempo, self.played = finder, tempo, 0
    self.free, self.resumed = -FAR, tempo_output(tempo, -FAR)
    pace_look_ahead(self)


cdef void pace_look_ahead(Pace* self) noexcept nogil:
    """Take in what the finder has found since."""
    self.next = Burst(FAR, FAR)
    if self.played < self.finder.count:
        self.next = finder_burst(self.finder, self.played)[0]
    self.due = tempo_output(self.tempo, self.next.start)


cdef double pace_play(Pace* self, double time, double shift, double fade) noexcept nogil:
    """Play the next burst from output `time` and input `time + shift`. Returns when that ends:
    after `fade` at least, and before its own end if bursts come faster than they can be played."""
    self.free = self.next.end
    self.played += 1
    pace_look_ahead(self)
    cdef double latest = self.due + OVERRUN_HOPS * self.finder.hop
    self.resumed = max(min(self.free - shift, latest), time + fade)
    return self.resumed


cdef double pace_place(const Pace* self, double time, double before, double after) noexcept nogil:
    """The input time for output `time`, of a grain that reaches so far `before` and `after` it."""
    cdef double first = self.free + before, last = self.next.start - after
    cdef double since = max(0, time - self.resumed - before)
    cdef double until = max(0, self.due - time - after)
    cdef double place = tempo_input(self.tempo, time)
    cdef double played = input_within(self, time - since, time), share = 1 - CATCH_UP
    if tempo_speed(self.tempo, time) < 1:
        place = between(
            place, first + played * share, last - input_within(self, time, time + until) * share
        )
    else:
        place = min(place, first + played * (1 + CATCH_UP))
    return between(place, first, last)


cdef inline double input_within(const Pace* self, double start, double end) noexcept nogil:
    """How much input belongs between two output times."""
    return tempo_input(self.tempo, end) - tempo_input(self.tempo, start)


cdef inline double between(double value, double low, double high) noexcept nogil:
    return clamp(value, low, high) if low < high else 0.5 * (low + high)
