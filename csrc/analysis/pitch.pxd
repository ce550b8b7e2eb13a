from libc.math cimport floor
from libc.stdint cimport int64_t

from analysis.hum cimport Hum
from analysis.tone cimport Steadiness
from base.arena cimport Arena
from base.running cimport RunningMean
from base.tape cimport Tape

cdef enum:
    MIN_F0_HZ = 50  # a low speaking voice
    MAX_F0_HZ = 1100  # a soprano's top C
    CANDIDATES = 6  # a frame's hypotheses, the first being "unvoiced"
    PITCH_FRAMES = 128  # frames remembered; a power of two
    PITCH_DELAY = 2  # hops from a frame's centre to the newest sample that it uses; 1 in a hurry
    PITCH_SETTLING = 6  # later frames that may still revise a frame
    WINDOW_HOPS = 7


cdef struct PitchFrame:
    int count, chosen
    bint tone
    float loudest  # the tracker's, before this frame
    RunningMean usual  # likewise
    float loudness  # ln of the low band's amplitude
    float f0[CANDIDATES]
    float octaves[CANDIDATES]
    float height[CANDIDATES]  # of the correlation
    float score[CANDIDATES]
    int parent[CANDIDATES]


cdef struct Tracker:
    Tape low
    int hop, step, short_hop, lags, tap_count, delay
    float rate, least_lag, most_lag, least_age, pole
    float* taps
    float* weights
    float* rows[WINDOW_HOPS]
    float* correlation
    float* full_energies
    int* peaks
    PitchFrame* frames
    int64_t newest
    float last_in, last_out, loudest
    float clarity  # the newest frame's best correlation
    RunningMean usual  # log2 of F0
    Steadiness steadiness
    PitchFrame untoned  # a frame from before the present run of voicing
    bint voices_hum  # hum is to be tracked like any other period
    Hum hum


cdef extern nogil:
    int hop_length(int sample_rate) noexcept
    void tracker_init(
        Tracker* self, Arena* arena, int sample_rate, double min_hz, double max_hz, int delay
    ) noexcept
    void tracker_reset(Tracker* self) noexcept
    void tracker_forget(Tracker* self) noexcept
    void tracker_advance(Tracker* self, const float* end) noexcept


cdef inline PitchFrame* tracker_frame(const Tracker* self, int64_t index) noexcept nogil:
    """The frame centred on sample `index * hop`, or the newest if that is yet to come."""
    return self.frames + (min(index, self.newest) & (PITCH_FRAMES - 1))


cdef inline float tracker_f0(const Tracker* self, int64_t index) noexcept nogil:
    cdef PitchFrame* frame = tracker_frame(self, index)
    return frame.f0[frame.chosen]


cdef inline float tracker_confidence(const Tracker* self, int64_t index) noexcept nogil:
    """The correlation at the frame's period, or 0 if it is unvoiced."""
    cdef PitchFrame* frame = tracker_frame(self, index)
    return min(frame.height[frame.chosen], 1)


cdef inline float tracker_f0_at(const Tracker* self, double time) noexcept nogil:
    """F0 at any sample: 0 only if the frames on both sides are unvoiced."""
    cdef double index = floor(time / self.hop)
    cdef float before = tracker_f0(self, <int64_t>index)
    cdef float after = tracker_f0(self, <int64_t>index + 1)
    if before and after:
        return before + (after - before) * (time / self.hop - index)
    return before + after


cdef inline float tracker_clarity(const Tracker* self) noexcept nogil:
    """The newest frame's best correlation, or 0 if it is unvoiced."""
    return self.clarity if tracker_frame(self, self.newest).chosen else 0


cdef inline double tracker_trailing(const Tracker* self, float period) noexcept nogil:
    """Samples by which the window for this period lies before its frame's centre."""
    return max(0, self.least_age + 0.5 * period - self.delay * self.hop)
