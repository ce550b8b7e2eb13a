"""Finds bursts: plosives, clicks and the attacks of longer sounds.

A burst peaks well above everything in the longest pitch period before it, which a glottal pulse
doesn't. Two bands are watched: the signal, and its first difference, in which a click stands out of
a vowel. Clicks within a period of each other are one burst if they soon stop, and else a voice.
"""

from base.arena cimport arena_state_floats, arena_take
from base.tape cimport tape_at

cdef extern from "simd/bursts.h" nogil:
    void find_peaks "CHOSEN(find_peaks)"(float*, const float*, int, int, int)

cdef enum:
    BANDS = 2
    PEAK_HOPS = 32  # that are remembered; a power of two

cdef const int PERIOD_HOPS = 4  # the longest pitch period
cdef const int DECAY_HOPS = 5  # within which a burst dies away, unless it is an attack
cdef const int ATTACK_HOPS = 2  # of a sound that goes on
cdef const int MOST_HOPS = 8  # of bursts that have been joined
cdef const int CLEAR_HOPS = 8  # after a burst, in which an attack is only the same sound swelling
cdef const int STEPS = 5  # to a hop, in which a burst's edges are found: a millisecond each
cdef const float RISE = 2  # over the peak before it: steady noise never does that
cdef const float EDGE_RISE = 1.2  # over that peak, down to which the burst reaches
cdef const float EDGE_SHARE = 0.05  # of its own peak, below which a repeat isn't heard


cdef void finder_init(BurstFinder* self, Arena* arena, const Tape* audio, int hop) noexcept nogil:
    self.audio, self.hop, self.count = audio, hop, 0
    self.peaks = arena_state_floats(arena, PEAK_HOPS * BANDS)
    self.bursts = <Burst*>arena_take(arena, KEPT_BURSTS * sizeof(Burst))


cdef void finder_advance(BurstFinder* self, int64_t hops) noexcept nogil:
    """Call it after each hop, with the count so far. Bursts are found `AHEAD_HOPS` late."""
    cdef int64_t index = hops - 1 - AHEAD_HOPS
    cdef int band
    cdef float before
    measure(self, peaks_of(self, hops - 1), (hops - 1) * self.hop, self.hop)
    for band in range(BANDS - 1, -1, -1):
        # The hop just before may hold the burst's own beginning.
        if peaks_of(self, index)[band] > RISE * peaks_of(self, index - 2)[band]:
            before = highest(self, band, index - 1 - PERIOD_HOPS, index - 1)
            if peaks_of(self, index)[band] > RISE * before:
                add(self, band, index, before)
                return


cdef inline float* peaks_of(BurstFinder* self, int64_t index) noexcept nogil:
    return self.peaks + (index & (PEAK_HOPS - 1)) * BANDS


cdef inline void measure(BurstFinder* self, float* peaks, int64_t start, int count) noexcept nogil:
    find_peaks(peaks, tape_at(self.audio, 0, start), self.audio.channels, self.audio.stride, count)


cdef float highest(BurstFinder* self, int band, int64_t first, int64_t stop) noexcept nogil:
    cdef float peak = 0
    cdef int64_t index
    for index in range(first, stop):
        peak = max(peak, peaks_of(self, index)[band])
    return peak


cdef void add(BurstFinder* self, int band, int64_t index, float before) noexcept nogil:
    """Note the burst that rises in hop `index`, or join it to the last."""
    cdef float peak = highest(self, band, index, index + 2)
    cdef int64_t final = final_hop(self, band, index, max(RISE * before, EDGE_SHARE * peak))
    cdef bint brief = peak > RISE * highest(self, band, final + 3, final + DECAY_HOPS + 1)
    cdef Burst* last = finder_burst(self, self.count - 1)
    if self.count and not brief and index * self.hop < last.end + CLEAR_HOPS * self.hop:
        return
    cdef Burst burst = extent(self, band, index, final, max(EDGE_RISE * before, EDGE_SHARE * peak))
    if not self.count or burst.start >= last.end + 2 * self.hop:
        finder_burst(self, self.count)[0] = burst
        self.count += 1
    elif burst.end <= last.start + MOST_HOPS * self.hop:
        last.end = max(last.end, burst.end)


cdef int64_t final_hop(BurstFinder* self, int band, int64_t index, float loud) noexcept nogil:
    """The last loud hop before a lull that is longer than a period, or `index` if none comes."""
    cdef int64_t later, final = index
    for later in range(index + 1, index + AHEAD_HOPS + 1):
        if peaks_of(self, later)[band] > loud:
            final = later
        elif later - final == DECAY_HOPS:
            return final
    return index


cdef Burst extent(
    BurstFinder* self, int band, int64_t index, int64_t final, float edge
) noexcept nogil:
    """From the first step above `edge` to the last before a quiet hop that follows hop `final`,
    and one more each side."""
    cdef int step = self.hop // STEPS
    cdef int64_t time = (index - 1) * self.hop, rise = (index + 1) * self.hop
    cdef Burst burst = Burst(rise, rise)
    cdef float[BANDS] peaks
    while time < max((final + 1) * self.hop, burst.end + self.hop):
        if time + step > (final + DECAY_HOPS + 1) * self.hop:
            return Burst(burst.start, max(rise, burst.start + ATTACK_HOPS * self.hop))
        measure(self, peaks, time, step)
        if peaks[band] > edge:
            burst = Burst(min(burst.start, time - step), time + 2 * step)
        time += step
    return burst
