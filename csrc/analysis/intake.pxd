from libc.stdint cimport int64_t

from analysis.leader cimport Lead, Leader
from analysis.pitch cimport Tracker
from base.arena cimport Arena
from base.tape cimport Tape


cdef struct Intake:
    Tape audio, mixed
    Tape* mono  # one of those two
    int hop, filled
    Leader leader
    Tracker* pitch  # hears `mono`
    Lead* leads  # of each recent hop
    float* means
    float* offsets  # each channel's DC at the end of each recent hop
    float* presence  # each channel's amplitude against the mono signal's, with its polarity
    float* image  # each channel's share of the mono signal


cdef extern nogil:
    void intake_init(
        Intake* self, Arena* arena, int sample_rate, int channels, int kept, Tracker* pitch
    ) noexcept
    void intake_reset(Intake* self) noexcept
    bint intake_take(Intake* self, const float* audio, int frames) noexcept
    void intake_restore_dc(const Intake* self, float* rows, int stride, int64_t hop) noexcept
    void intake_mix(const Intake* self, const Tape* source, Tape* mono) noexcept
    void interleave(const float* rows, int stride, float* out, int channels, int n) noexcept
