cimport cython
from libc.stdint cimport int64_t

from pyvt._native.arena cimport Arena
from pyvt._native.running cimport RunningMean
from pyvt._native.tape cimport Tape

cdef enum:
    CANDIDATES = 6  # a frame's hypotheses, the first being "unvoiced"
    PITCH_FRAMES = 128  # frames remembered; a power of two
    PITCH_DELAY = 2  # hops from a frame's centre to the newest sample that it uses; 1 in a hurry
    PITCH_SETTLING = 6  # later frames that may still revise a frame
    WINDOW_HOPS = 7


cdef struct PitchFrame:
    int count, chosen
    float loudness  # ln of the low band's amplitude
    float f0[CANDIDATES]
    float octaves[CANDIDATES]
    float score[CANDIDATES]
    int parent[CANDIDATES]


@cython.final
cdef class PitchTracker:
    cdef Arena arena, tables
    cdef Tape low
    cdef int hop, step, short_hop, lags, tap_count, delay
    cdef float rate, least_lag, most_lag, least_age, pole
    cdef float* taps
    cdef float* weights
    cdef float* rows[WINDOW_HOPS]
    cdef float* correlation
    cdef float* full_energies
    cdef int* peaks
    cdef PitchFrame* frames
    cdef int64_t newest
    cdef float last_in, last_out, loudest
    cdef RunningMean usual  # log2 of F0

    cdef void reset(self) noexcept nogil
    cdef void advance(self, const float* end) noexcept nogil
    cdef void correlate(self, const float* end) noexcept nogil
    cdef void propose(self, PitchFrame* frame) noexcept nogil
    cdef float unvoiced_merit(self, PitchFrame* frame, float clarity) noexcept nogil
    cdef void decide(self) noexcept nogil

    cdef inline PitchFrame* frame(self, int64_t index) noexcept nogil:
        """The frame centred on sample `index * hop`, or the newest if that is yet to come."""
        return &self.frames[min(index, self.newest) & (PITCH_FRAMES - 1)]

    cdef inline float f0(self, int64_t index) noexcept nogil:
        cdef PitchFrame* frame = self.frame(index)
        return frame.f0[frame.chosen]

    cdef float f0_at(self, double time) noexcept nogil
    cdef double trailing(self, float period) noexcept nogil


cdef extern from "simd/pitch.h" nogil:
    void lag_products "CHOSEN(lag_products)"(
        float* products, float* energies, const float* x, const float* past, int n, int lags
    )


cdef inline float vertex(const float* peak) noexcept nogil:
    """How far from `peak` the parabola through it and its two neighbours turns."""
    cdef float curve = 2 * peak[0] - (peak - 1)[0] - peak[1]
    return 0.5 * (peak[1] - (peak - 1)[0]) / curve if curve > 0 else 0
