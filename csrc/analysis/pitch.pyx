"""Pitch and voicing: peaks of the low band's normalised correlation, joined by a Viterbi search.

The search runs as the audio arrives. Each hop revises the last few frames along the best path, so
a caller that can wait gets better answers, and one that can't gets the best so far.
"""

from libc.math cimport M_PI, fabsf, log2f, logf, rint, sqrtf

from analysis.hum cimport hum_hear, hum_init, hum_reach, hum_reset
from analysis.peaks cimport find_peaks, lag_products, peak_height, vertex
from analysis.tone cimport steadiness_hear
from base.arena cimport arena_floats, arena_state, arena_state_floats, arena_take
from base.rows cimport clamp, padded, row_dot, row_sum
from base.running cimport weigh_in
from base.tape cimport tape_extend, tape_init, tape_reset
from base.windows cimport bell, sinc

cdef extern from "simd/pitch.h" nogil:
    void decimate "CHOSEN(decimate)"(float*, const float*, const float*, int, int, int)
    void normalise_lags "CHOSEN(normalise_lags)"(float*, float**, const float*, int, int)

cdef const int WORKING_RATE = 8000  # Hz, at least: periods come out within a few cents
# The band of the harmonics that best survive noise and hum.
cdef const double LOW_PASS_HZ = 1000, HIGH_PASS_HZ = 80
cdef const double FILTER_S = 0.002
cdef const double OVERREACH = 1.03  # ratio beyond the range: F0 at an end is measured either side
cdef const int POWER_HOPS = 4  # over which hum's power is taken: a period of 50 Hz
# Half the correlation's window: at least 10 ms, and most of a period.
cdef const double HALF_WINDOW_S = 0.01, HALF_WINDOW_LAGS = 0.9

# Merits and costs are in units of correlation, for one frame. Unvoiced has a merit that rises as a
# frame is fainter than the recent voicing, and as more of it lies above the low band.
cdef const float UNVOICED = 0.53
cdef const float PER_QUIET_DB = 0.005, PER_FAINT_DB = 0.03, FAINT_DB = 21
cdef const float PER_HISS_DB = 0.007, MOST_HISS_DB = 20
cdef const float LEAST_PEAK = 0.2
cdef const float PER_OCTAVE = 0.07  # multiples of a period correlate too, so the shortest leads
# A cost for each octave beyond USUAL_OCTAVES from the speaker's mean. A clear tone is let off.
cdef const float UNUSUAL = 0.5, USUAL_OCTAVES = 0.6
cdef const float TRUST_FRAMES = 12  # loud ones, after which that mean counts by half
cdef const float MEMORY = 0.995  # a voiced frame's decay of that mean: a second
cdef const float ONSET = 0.3, OFFSET = 1.2  # a cheap start and a dear end: voicing starts at once
cdef const float JUMP = 0.8  # for each octave between frames


cdef int hop_length(int sample_rate) noexcept nogil:
    """Samples in the engine's hop: at most 5 ms, and whole at the tracker's working rate."""
    cdef int step = sample_rate // WORKING_RATE
    return sample_rate // (200 * step) * step


cdef inline float decibels(float ratio) noexcept nogil:
    return 3.0103 * log2f(min(ratio, 1e30))


cdef inline void insert(
    PitchFrame* frame, float f0, float octaves, float height, float score
) noexcept nogil:
    """Keep the best voiced hypotheses in order."""
    cdef int slot = min(frame.count, CANDIDATES - 1)
    if frame.count == CANDIDATES and score <= frame.score[slot]:
        return
    frame.count = slot + 1
    while slot > 1 and frame.score[slot - 1] < score:
        frame.f0[slot], frame.octaves[slot] = frame.f0[slot - 1], frame.octaves[slot - 1]
        frame.height[slot], frame.score[slot] = frame.height[slot - 1], frame.score[slot - 1]
        slot -= 1
    frame.f0[slot], frame.octaves[slot] = f0, octaves
    frame.height[slot], frame.score[slot] = height, score


cdef void tracker_init(
    Tracker* self, Arena* arena, int sample_rate, double min_hz, double max_hz, int delay
) noexcept nogil:
    """Its newest frame is centred `delay` hops before the newest sample."""
    cdef int hop
    self.hop, self.delay = hop_length(sample_rate), delay
    self.step = sample_rate // WORKING_RATE
    self.short_hop = self.hop // self.step
    self.rate = <float>sample_rate / self.step
    self.least_lag, self.most_lag = self.rate / (max_hz * OVERREACH), self.rate * OVERREACH / min_hz
    # Hum is known by its own period, even where only its harmonics are in the range.
    self.lags = padded(<int>max(self.most_lag, self.rate * OVERREACH / MIN_F0_HZ) + 3)
    self.voices_hum = False
    hum_init(&self.hum, arena, &self.low, self.rate, self.lags)
    self.least_age = (FILTER_S + HALF_WINDOW_S) / 2 * sample_rate + 0.25 * self.hop
    self.pole = 1 - 2 * M_PI * HIGH_PASS_HZ / self.rate
    self.tap_count = padded(<int>rint(FILTER_S * sample_rate))
    self.taps = arena_floats(arena, self.tap_count)
    self.weights = arena_floats(arena, WINDOW_HOPS * self.lags)
    tape_init(&self.low, arena, 1, hum_reach(self.rate))  # which is longer than any lag
    for hop in range(WINDOW_HOPS):
        self.rows[hop] = arena_state_floats(arena, 2 * self.lags)
    self.correlation = arena_floats(arena, self.lags)
    self.full_energies = arena_state_floats(arena, WINDOW_HOPS)
    self.peaks = <int*>arena_take(arena, self.lags * sizeof(int))
    self.frames = <PitchFrame*>arena_state(arena, PITCH_FRAMES * sizeof(PitchFrame))
    if not arena.failed:
        fill_taps(self, sample_rate)
        fill_weights(self, sample_rate)


cdef double tap(const Tracker* self, int index, double sample_rate) noexcept nogil:
    cdef double time = (index - (self.tap_count - 1) / 2.0) / sample_rate
    return sinc(2 * LOW_PASS_HZ * time) * bell(time / (0.55 * FILTER_S))


cdef void fill_taps(Tracker* self, double sample_rate) noexcept nogil:
    cdef double total = 0
    cdef int i
    for i in range(self.tap_count):
        total += tap(self, i, sample_rate)
    for i in range(self.tap_count):
        self.taps[i] = tap(self, i, sample_rate) / total


cdef void fill_weights(Tracker* self, double sample_rate) noexcept nogil:
    """Each recent hop's weight at each lag."""
    cdef double hop_s = self.hop / sample_rate, lag_s, age_s, half_s, centre_s
    cdef int i, hop
    for i in range(self.lags):
        lag_s = (self.lags - 1 - i) * self.step / sample_rate
        # A product's moment lies midway between its two samples.
        age_s = (hop_s + lag_s + (self.tap_count - 1) / sample_rate) / 2
        half_s = max(HALF_WINDOW_S, HALF_WINDOW_LAGS * lag_s)
        centre_s = max(self.delay * hop_s, age_s + 0.25 * half_s)
        for hop in range(WINDOW_HOPS):
            self.weights[hop * self.lags + i] = bell((age_s + hop * hop_s - centre_s) / half_s)


cdef void tracker_reset(Tracker* self) noexcept nogil:
    tape_reset(&self.low, 0)
    self.newest = -self.delay
    tracker_frame(self, self.newest).count = 1
    self.last_in = self.last_out = self.clarity = 0
    tracker_forget(self)


cdef void tracker_forget(Tracker* self) noexcept nogil:
    """Expect nothing of the speaker or the room: what follows is from another microphone."""
    self.loudest, self.usual = 0, RunningMean(0, 0, 0)
    self.steadiness = Steadiness(0, 0, 0, 0, False)
    hum_reset(&self.hum)


cdef void tracker_advance(Tracker* self, const float* end) noexcept nogil:
    """Hear the hop that stops at `end`. The hop before it must be readable too."""
    self.newest += 1
    correlate(self, end)
    propose(self, tracker_frame(self, self.newest))
    decide(self)
    discount_tones(self, tracker_frame(self, self.newest))


cdef void correlate(Tracker* self, const float* end) noexcept nogil:
    cdef int i, n = self.short_hop
    cdef float* low = tape_extend(&self.low, n)
    cdef float* row = self.rows[WINDOW_HOPS - 1]
    decimate(
        low, end - (n - 1) * self.step - self.tap_count, self.taps, self.tap_count, self.step, n
    )
    high_pass(self, low, n)
    for i in range(WINDOW_HOPS - 1, 0, -1):
        self.rows[i], self.full_energies[i] = self.rows[i - 1], self.full_energies[i - 1]
    self.rows[0] = row
    self.full_energies[0] = row_dot(end - self.hop, end - self.hop, self.hop) / self.step
    lag_products(row, row + self.lags, low, low - (self.lags - 1), n, self.lags)
    normalise_lags(self.correlation, self.rows, self.weights, WINDOW_HOPS, self.lags)


cdef inline void high_pass(Tracker* self, float* row, int n) noexcept nogil:
    """y[i] = pole y[i - 1] + x[i] - x[i - 1], in pairs, so that fewer steps wait for the last."""
    cdef float last_in = self.last_in, last_out = self.last_out, pole = self.pole, first, second
    cdef int i
    for i in range(0, n - 1, 2):
        first, second, last_in = row[i] - last_in, row[i + 1] - row[i], row[i + 1]
        row[i] = pole * last_out + first
        row[i + 1] = last_out = pole * pole * last_out + (pole * first + second)
    if n & 1:
        last_out = pole * last_out + (row[n - 1] - last_in)
        last_in, row[n - 1] = row[n - 1], last_out
    self.last_in, self.last_out = last_in, last_out


cdef void propose(Tracker* self, PitchFrame* frame) noexcept nogil:
    """List the frame's hypotheses, the voiced ones best first, each with its own merit."""
    cdef int i
    cdef float* peak
    cdef float lag, octaves, height, merit, unusual, clarity = 0
    cdef float weight = self.usual.weight
    cdef float trust = weight / (weight + TRUST_FRAMES * sqrtf(self.loudest) + 1e-30)
    frame.count, frame.f0[0] = 1, 0
    frame.loudest, frame.usual = self.loudest, self.usual
    cdef int count = find_peaks(self.peaks, self.correlation, LEAST_PEAK, self.lags)
    if row_sum(self.correlation, self.lags) > 0.6 * self.lags:
        count = 0  # What correlates at every lag is a slow drift, not a period.
    for i in range(count):
        peak = self.correlation + self.peaks[i]
        lag = self.lags - 1 - self.peaks[i] - vertex(peak)
        if self.least_lag <= lag <= self.most_lag:
            octaves = log2f(self.rate / lag)
            height = peak_height(peak)
            clarity = max(clarity, height)
            unusual = clamp(fabsf(octaves - self.usual.value) - USUAL_OCTAVES, 0, 1)
            merit = height - UNUSUAL * trust * unusual * (1 - height * height)
            insert(frame, self.rate / lag, octaves, height, merit + PER_OCTAVE * octaves)
    if not self.voices_hum and is_hum(self, clarity):
        frame.count, clarity = 1, 0
    self.clarity = clarity
    frame.score[0] = unvoiced_merit(self, frame, clarity)
    if frame.count > 1:  # The lead of high octaves is not to decide the voicing.
        frame.score[0] += PER_OCTAVE * frame.octaves[1]


cdef bint is_hum(Tracker* self, float clarity) noexcept nogil:
    cdef float energy = 0
    cdef int i
    for i in range(POWER_HOPS):
        energy += self.rows[i][2 * self.lags - 1]
    return hum_hear(
        &self.hum, self.correlation, clarity, energy / (POWER_HOPS * self.short_hop),
        self.loudest / (2 * self.short_hop),
    )


cdef float unvoiced_merit(Tracker* self, PitchFrame* frame, float clarity) noexcept nogil:
    """Also follows the energy of recent voicing, and sets the frame's loudness."""
    cdef int i
    cdef float energy = 1e-30, full = 1e-30
    for i in range(self.delay - 1, self.delay + 1):
        energy += self.rows[i][2 * self.lags - 1]
        full += self.full_energies[i]
    frame.loudness = 0.5 * logf(energy)
    # It falls by 2 dB a second, by 26 under a clear tone 20 dB down, and at once from 80 dB.
    self.loudest *= 0.97 if clarity > 0.9 and energy < 1e-2 * self.loudest else 0.998
    if clarity > 0.5 and not 1e-8 * self.loudest < energy < self.loudest:
        self.loudest = energy
    cdef float quiet_db = decibels(max(self.loudest / energy, 1))
    return (
        UNVOICED
        + PER_QUIET_DB * quiet_db
        + PER_FAINT_DB * max(quiet_db - FAINT_DB, 0)
        + PER_HISS_DB * clamp(decibels(full / energy), 0, MOST_HISS_DB)
    )


cdef void decide(Tracker* self) noexcept nogil:
    """Extend the best paths by the newest frame, and follow the best of them back."""
    cdef PitchFrame* frame = tracker_frame(self, self.newest)
    cdef PitchFrame* before = tracker_frame(self, self.newest - 1)
    cdef int i, j, parent
    cdef float best, score
    frame.chosen = 0
    for i in range(frame.count):
        best, parent = before.score[0] - (ONSET if i else 0), 0
        for j in range(1, before.count):
            score = before.score[j]
            score -= JUMP * fabsf(frame.octaves[i] - before.octaves[j]) if i else OFFSET
            if score > best:
                best, parent = score, j
        frame.score[i] += best - before.score[before.chosen]
        frame.parent[i] = parent
        if frame.score[i] > frame.score[frame.chosen]:
            frame.chosen = i
    for i in range(1, PITCH_SETTLING + 1):
        before = tracker_frame(self, self.newest - i)
        before.chosen = frame.parent[frame.chosen]
        frame = before
    if frame.chosen:
        weigh_in(&self.usual, frame.octaves[frame.chosen], frame.loudness, MEMORY)


cdef void discount_tones(Tracker* self, PitchFrame* frame) noexcept nogil:
    """A tone says nothing of the speaker's pitch or level, so forget it while it lasts."""
    steadiness_hear(&self.steadiness, frame.f0[frame.chosen])
    frame.tone = self.steadiness.tone
    if self.steadiness.age == 1:
        self.untoned = tracker_frame(self, self.newest - PITCH_SETTLING)[0]
    if frame.tone:
        self.loudest, self.usual = self.untoned.loudest, self.untoned.usual
