"""Tells mains hum and buzz from a voice.

Both are periodic, but hum is faint and has the period of the mains, which is read from the mean
correlation of a stretch of even power. Men speak at the 100 or 120 Hz of buzz, so there it must
also be the quietest sound yet, or keep its phase for longer than a voice can. Hum that has done
that is known, and is recognised from the first frame of each later pause.
"""

from libc.math cimport INFINITY, fabsf, log2f, sqrtf

from analysis.peaks cimport find_peaks, lag_products, peak_height, vertex
from base.arena cimport arena_state_floats, arena_take
from base.rows cimport row_dot
from base.tape cimport tape_at

cdef enum:
    CYCLE_LAGS = 16  # searched about CYCLE_S: over 0.4% either way

cdef const float FAINT_POWER = 6e-4  # -32 dB of full scale: more is taken for a note...
cdef const float FAINT_SHARE = 0.02  # ...unless it is 17 dB under the voice's peaks
cdef const float VOWEL_POWER = 1e-5  # -50 dB: from here, what rings like a vowel is a note too
cdef const float FORMANT_HZ = 400  # ringing above this is a formant: hum is strongest lower down
cdef const float EVEN = 2.5  # power ratio about a stretch's mean: 20 ms hold one pulse or two
cdef const float AT_BACKGROUND = 2  # power ratio to it, which a voice needs to be heard
cdef const float AT_HUM = 4  # power ratio to the known hum, up to which it outweighs other sound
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
cdef const float LOSS_RATIO = 1.7  # of correlation, a cycle's to a period's: both are noisy
cdef const float SLIP = 0.8  # samples by which the cycle may change: a singer's varies more
cdef const int STEADY_FRAMES = 60  # that make hum known: longer than a singer holds so still


cdef int hum_reach(float rate) noexcept nogil:
    """Samples of its signal that it reads."""
    return <int>((CYCLE_S + COMPARED_S) * rate) + CYCLE_LAGS


cdef void hum_init(
    Hum* self, Arena* arena, const Tape* signal, float rate, int lags
) noexcept nogil:
    """Rows of `lags` run down to lag 0 from beyond the period of 50 Hz."""
    self.signal, self.rate, self.lags = signal, rate, lags
    self.mains[0], self.mains[1] = <int>(lags - 0.5 - rate / 50), <int>(lags - 0.5 - rate / 60)
    self.correlation = arena_state_floats(arena, lags)
    self.peaks = <int*>arena_take(arena, lags * sizeof(int))


cdef void hum_reset(Hum* self) noexcept nogil:
    self.age = self.frames = self.known = 0
    self.power, self.known_power, self.background = 0, 0, INFINITY


cdef bint hum_hear(
    Hum* self, const float* correlation, float clarity, float power, float voice_power
) noexcept nogil:
    """Whether the signal's newest frame is hum. `clarity` is its best correlation."""
    cdef bint filling = self.age < FILLING_FRAMES, under_voice = power < FAINT_SHARE * voice_power
    self.age += filling
    if not filling:
        self.background = min(self.background, power)
    if filling or not self.power / EVEN < power < self.power * EVEN:
        self.frames = 0
    if not (power < FAINT_POWER or under_voice or is_known(self, power)):
        self.frames = 0
        return False
    # Buzz repeats with the mains too. Most frames leave here, at little cost.
    if max(correlation[self.mains[0]], correlation[self.mains[1]]) < max(
        LIKE_HUM * clarity, LEAST_PEAK
    ):
        return False
    extend_stretch(self, correlation, power)
    cdef int place = hum_period(self, under_voice)
    return place and correlation[place] > LIKE_HUM * clarity


cdef inline bint is_known(const Hum* self, float power) noexcept nogil:
    return self.known and power < AT_HUM * self.known_power


cdef inline float hz_at(const Hum* self, float place) noexcept nogil:
    return self.rate / (self.lags - 1 - place)


cdef void extend_stretch(Hum* self, const float* correlation, float power) noexcept nogil:
    if not self.frames:
        self.steady = self.wavered = 0
    self.frames = min(self.frames + 1, MEAN_FRAMES)
    cdef float share = <float>1 / self.frames
    cdef float* mean = self.correlation
    cdef int i
    self.power += share * (power - self.power)
    for i in range(self.lags):
        mean[i] += share * (correlation[i] - mean[i])


cdef int hum_period(Hum* self, bint under_voice) noexcept nogil:
    """The place of the stretch's period if the stretch is hum, or else 0."""
    cdef bint rings, full = self.frames == MEAN_FRAMES, known = is_known(self, self.power)
    cdef bint lowest = self.power <= AT_BACKGROUND * self.background
    cdef int place = mains_peak(
        self, PER_OCTAVE if lowest or known or full else WARY_PER_OCTAVE, &rings
    )
    if known:
        if full and place:
            self.known, self.known_power = place, self.power
        return place if place or full else self.known
    if not place or rings and self.power > VOWEL_POWER and not (lowest and under_voice):
        return 0
    if not full:
        return place if lowest or hz_at(self, place) < BUZZ_HZ else 0
    self.steady = self.steady + 1 if keeps_phase(self, self.correlation + place) else 0
    self.wavered |= not self.steady
    if self.steady == STEADY_FRAMES:
        self.known, self.known_power, self.steady = place, self.power, 0
    return 0 if self.wavered else place


cdef int mains_peak(Hum* self, float per_octave, bint* rings) noexcept nogil:
    """The place of the stretch's period, if that is of 50 or 60 Hz or twice either. Else 0."""
    cdef int i, place = 0
    cdef float* peak
    cdef float merit, best = -INFINITY, hz = 0, best_hz = 0
    for i in range(find_peaks(self.peaks, self.correlation, LEAST_PEAK, self.lags)):
        peak = self.correlation + self.peaks[i]
        hz = hz_at(self, self.peaks[i] + vertex(peak))
        merit = peak_height(peak) + per_octave * log2f(hz)
        if merit > best:
            best, best_hz, place = merit, hz, self.peaks[i]
    rings[0] = hz > FORMANT_HZ
    cdef float slack = DRIFT + SCATTER * (1 - self.correlation[place]) / sqrtf(self.frames)
    if best_hz > BUZZ_HZ:
        best_hz /= 2
    else:
        slack *= HUM_SLACK
    return place if min(fabsf(best_hz / 50 - 1), fabsf(best_hz / 60 - 1)) < slack else 0


cdef bint keeps_phase(Hum* self, const float* peak) noexcept nogil:
    """Whether the signal repeats after a cycle nearly as well as at `peak`, after one period.

    The cycle's length is measured as a steady run begins, and must then hold.
    """
    cdef float[CYCLE_LAGS] match, energies
    cdef int i, length = <int>(COMPARED_S * self.rate)
    cdef const float* now = tape_at(self.signal, 0, self.signal.end - length)
    cdef float amplitude = sqrtf(row_dot(now, now, length))
    lag_products(
        match, energies, now, now - <int>(CYCLE_S * self.rate) - CYCLE_LAGS // 2, length, CYCLE_LAGS
    )
    for i in range(CYCLE_LAGS):
        match[i] /= amplitude * sqrtf(energies[i]) + <float>1e-30
        if not self.steady and (not i or match[i] > match[self.cycle]):
            self.cycle = i
    cdef float beside = 0.5 * ((peak - 1)[0] + peak[1])  # what a slip of one sample leaves
    return 1 - match[self.cycle] < LOSS_RATIO * (1 - peak[0]) + SLIP * SLIP * (peak[0] - beside)
