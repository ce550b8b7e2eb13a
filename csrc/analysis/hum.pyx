"""Tells mains hum and buzz from a voice.

Both are periodic, but hum is faint and has the period of the mains, which is read from the mean
correlation of a stretch of even power. Men speak at the 100 or 120 Hz of buzz, so there it must
also be the quietest sound yet, or keep its phase for longer than a voice can.
"""

from libc.math cimport INFINITY, fabsf, log2f, sqrtf

from analysis.peaks cimport find_peaks, lag_products, peak_height, vertex
from base.arena cimport arena_state_floats, arena_take
from base.rows cimport row_add, row_dot
from base.tape cimport tape_at

cdef enum:
    CYCLE_LAGS = 16  # searched about CYCLE_S: over 0.4% either way

cdef const float FAINT_POWER = 4e-4  # -34 dB of full scale: more is taken for a note...
cdef const float FAINT_SHARE = 0.01  # ...unless it is 20 dB under the voice
cdef const float EVEN = 2.5  # power ratio about a stretch's mean: 20 ms hold one pulse or two
# Power ratios to the background. A voice needs 2 to be heard, and known hum is tracked up to 4.
cdef const float AT_BACKGROUND = 2, AT_HUM = 4
cdef const int FILLING_FRAMES = 7  # the first, whose windows still hold the silence before them
cdef const int MEAN_FRAMES = 32  # a stretch's memory, which covers CYCLE_S and COMPARED_S
cdef const float LEAST_PEAK = 0.3  # of correlation: a lower one is never voiced
cdef const float PER_OCTAVE = 0.02  # a note at 180 Hz repeats at 60 Hz too, so the shortest leads
cdef const float WARY_PER_OCTAVE = 0.5  # its lead above the background, where a voice is likelier
cdef const float LIKE_HUM = 0.75  # share of a frame's best correlation that hum's period must have

cdef const float BUZZ_HZ = 80  # between the mains and its double
# How far a measured period may be from that of buzz, as a share: for the mains' own drift, and for
# each unit of correlation that noise takes from one frame.
cdef const float DRIFT = 0.005, SCATTER = 0.1
cdef const float HUM_SLACK = 3  # times as far for hum, whose peak is broad, and below most voices

cdef const float CYCLE_S = 0.1  # whole periods of both 50 and 60 Hz
cdef const float COMPARED_S = 0.05  # enough to average noise out
cdef const float LOSS_RATIO = 1.5, LEAST_LOSS = 0.01  # of correlation, a cycle's to a period's


cdef int hum_reach(float rate) noexcept nogil:
    """Samples of its signal that it reads."""
    return <int>((CYCLE_S + COMPARED_S) * rate) + CYCLE_LAGS


cdef void hum_init(
    Hum* self, Arena* arena, const Tape* signal, float rate, int lags
) noexcept nogil:
    """Rows of `lags` run down to lag 0 from beyond the period of 50 Hz."""
    self.signal, self.rate, self.lags = signal, rate, lags
    self.correlation = arena_state_floats(arena, lags)
    self.peaks = <int*>arena_take(arena, lags * sizeof(int))


cdef void hum_reset(Hum* self) noexcept nogil:
    self.age = self.frames = self.known = 0
    self.power, self.background = 0, INFINITY


cdef bint hum_hear(
    Hum* self, const float* correlation, float clarity, float power, float voice_power
) noexcept nogil:
    """Whether the signal's newest frame is hum. `clarity` is its best correlation."""
    cdef bint filling = self.age < FILLING_FRAMES
    self.age += filling
    if power > max(FAINT_POWER, FAINT_SHARE * voice_power) and not is_known(self, power):
        self.frames = 0
        return False
    if filling or not self.power / EVEN < power < self.power * EVEN:
        self.frames = 0
    extend_stretch(self, correlation, power)
    if not filling:
        self.background = min(self.background, self.power)
    if clarity < LEAST_PEAK:
        return False

    cdef int place
    if self.frames == MEAN_FRAMES:
        place = mains_peak(self, PER_OCTAVE)
        if place and (is_known(self, self.power) or keeps_phase(self, self.correlation[place])):
            self.known, self.background = place, self.power
        elif is_known(self, self.power):
            self.known = 0
    if is_known(self, self.power):
        place = self.known
    elif self.power <= AT_BACKGROUND * self.background:
        place = mains_peak(self, PER_OCTAVE)
    else:
        place = mains_peak(self, WARY_PER_OCTAVE)
        if hz_at(self, place) > BUZZ_HZ:
            return False
    return place and correlation[place] > LIKE_HUM * clarity


cdef inline bint is_known(const Hum* self, float power) noexcept nogil:
    return self.known and power < AT_HUM * self.background


cdef inline float hz_at(const Hum* self, float place) noexcept nogil:
    return self.rate / (self.lags - 1 - place)


cdef void extend_stretch(Hum* self, const float* correlation, float power) noexcept nogil:
    self.frames = min(self.frames + 1, MEAN_FRAMES)
    cdef float share = <float>1 / self.frames
    self.power = (1 - share) * self.power + share * power
    row_add(self.correlation, self.correlation, -share, self.lags)
    row_add(self.correlation, correlation, share, self.lags)


cdef int mains_peak(Hum* self, float per_octave) noexcept nogil:
    """The place of the stretch's period, if that is of 50 or 60 Hz or twice either. Else 0."""
    cdef int i, place = 0
    cdef float* peak
    cdef float hz, merit, best = -INFINITY, best_hz = 0
    for i in range(find_peaks(self.peaks, self.correlation, LEAST_PEAK, self.lags)):
        peak = self.correlation + self.peaks[i]
        hz = hz_at(self, self.peaks[i] + vertex(peak))
        merit = peak_height(peak) + per_octave * log2f(hz)
        if merit > best:
            best, best_hz, place = merit, hz, self.peaks[i]
    cdef float slack = DRIFT + SCATTER * (1 - self.correlation[place]) / sqrtf(self.frames)
    if best_hz > BUZZ_HZ:
        best_hz /= 2
    else:
        slack *= HUM_SLACK
    return place if min(fabsf(best_hz / 50 - 1), fabsf(best_hz / 60 - 1)) < slack else 0


cdef bint keeps_phase(const Hum* self, float correlation) noexcept nogil:
    """Whether the signal repeats after a cycle nearly as well as it does after one period."""
    cdef float[CYCLE_LAGS] match, energies
    cdef int i, best = 0, length = <int>(COMPARED_S * self.rate)
    cdef const float* now = tape_at(self.signal, 0, self.signal.end - length)
    cdef float amplitude = sqrtf(row_dot(now, now, length))
    lag_products(
        match, energies, now, now - <int>(CYCLE_S * self.rate) - CYCLE_LAGS // 2, length, CYCLE_LAGS
    )
    for i in range(CYCLE_LAGS):
        match[i] /= amplitude * sqrtf(energies[i]) + <float>1e-30
        if match[i] > match[best]:
            best = i
    if not 0 < best < CYCLE_LAGS - 1:
        return False
    return 1 - peak_height(match + best) < LOSS_RATIO * (1 - correlation) + LEAST_LOSS
