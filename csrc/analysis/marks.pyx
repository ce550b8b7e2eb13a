"""Pitch marks: one a period, each where the waveform best repeats the last, drawn to the pulse."""

from libc.math cimport atan2f, sqrtf

from analysis.peaks cimport lag_products, vertex
from analysis.pitch cimport tracker_f0_at
from base.arena cimport arena_floats, arena_take
from base.rows cimport clamp, padded
from base.tape cimport tape_at

cdef extern from "simd/marks.h" nogil:
    void energy_moments "CHOSEN(energy_moments)"(
        float*, const float*, int, float, float, float, int
    )

cdef const float SEARCH = 0.1  # periods either side of where F0 puts the next mark
cdef const float BEHIND = 0.75  # the share of the compared period before its mark: less waiting
cdef const float PULL = 0.5  # the share of its distance from the pulse that a mark makes up
cdef const float MOST_PULL = 0.08  # periods: more would spoil the blend of neighbouring grains
cdef const float EMPHASIS = 0.9  # of a first difference, about 6 dB an octave


cdef void marker_init(
    Marker* self, Arena* arena, const Tape* signal, const Tracker* pitch, int sample_rate
) noexcept nogil:
    cdef int lags = padded(<int>(2 * SEARCH * pitch.most_lag * pitch.step) + 4)
    self.signal, self.pitch, self.sample_rate = signal, pitch, sample_rate
    self.marks = <Mark*>arena_take(arena, KEPT_MARKS * sizeof(Mark))
    self.products, self.energies = arena_floats(arena, lags), arena_floats(arena, lags)


cdef void marker_reset(Marker* self) noexcept nogil:
    self.marks[0] = Mark(-1e9, 0, 1, True)
    self.count, self.searched = 1, 0


cdef void marker_advance(Marker* self, double until) noexcept nogil:
    """Place the marks up to `until` whose period the signal already holds."""
    while begin(self, until) if marker_mark(self, self.count - 1).last else follow(self, until):
        pass


cdef bint begin(Marker* self, double until) noexcept nogil:
    """Look for the first pulse of voicing. False when it is time to wait."""
    cdef float focus, period, f0 = tracker_f0_at(self.pitch, self.searched)
    cdef double time
    if self.searched > until:
        return False
    if not f0:
        self.searched += 0.5 * self.pitch.hop
        return True
    period = self.sample_rate / f0
    time = self.searched + 0.25 * period
    if time + (1 - BEHIND) * period + 2 > self.signal.end:
        return False
    time += pulse_offset(self, time, period, &focus)
    time = max(time, marker_mark(self, self.count - 1).time + 1)
    marker_mark(self, self.count)[0] = Mark(time, 0, period, False)
    self.count += 1
    return True


cdef bint follow(Marker* self, double until) noexcept nogil:
    """Add the next mark, or end the voicing. False when it is time to wait."""
    cdef Mark* last = marker_mark(self, self.count - 1)
    cdef double middle = last.time + 0.5 * last.period
    if middle > until:
        return False
    cdef float focus, f0 = tracker_f0_at(self.pitch, middle)
    if not f0:
        last.last = True
        self.searched = last.time + last.period
        return True
    cdef float period = self.sample_rate / f0
    cdef int i, reach = <int>(SEARCH * period) + 1, length = <int>period, best = reach
    cdef int least = <int>(period + 0.5) - reach, lags = 2 * reach + 1
    cdef int64_t start = <int64_t>(last.time - BEHIND * period)
    if start + least + padded(lags) + length > self.signal.end:
        return False
    cdef const float* cycle = tape_at(self.signal, 0, start)
    cdef float* match = self.products
    lag_products(match, self.energies, cycle, cycle + least, length, padded(lags))
    for i in range(lags):
        match[i] /= sqrtf(self.energies[i] + <float>1e-30)
    for i in range(lags):
        if match[i] > match[best]:
            best = i
    if 0 < best < lags - 1:
        period = least + best + vertex(match + best)
    cdef double pull = pulse_offset(self, last.time + period, length, &focus)
    pull = clamp(PULL * focus * pull, -MOST_PULL * period, MOST_PULL * period)
    marker_mark(self, self.count)[0] = Mark(
        last.time + period + pull, last.drift + pull, period, False
    )
    self.count += 1
    return True


cdef double pulse_offset(Marker* self, double time, float period, float* focus) noexcept nogil:
    """How far from `time` the period about it has its centre of energy, on the circle.

    Pre-emphasis moves that centre to the glottal closure, whatever the polarity. `focus` is 1
    if the energy is gathered there and 0 if it is spread evenly.
    """
    cdef float[3] moments
    cdef int64_t start = <int64_t>(time - BEHIND * period)
    energy_moments(
        moments, tape_at(self.signal, 0, start), self.pitch.step, EMPHASIS,
        (start - time) / period, 1 / period, <int>period,
    )
    cdef float x = moments[1] / (moments[0] + 1e-30), y = moments[2] / (moments[0] + 1e-30)
    focus[0] = min(1, 2 * sqrtf(x * x + y * y))
    return atan2f(y, x) * period / 6.2831853
