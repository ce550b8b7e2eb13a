from analysis.pitch cimport Tracker
from base.arena cimport Arena
from base.tape cimport Tape


cdef struct Channel:
    float energy, product  # recent means, of a hop's square and its product with the leader's
    float background  # the least of those energies, lately
    float score  # recent evidence of a voice
    int scouted  # hops for which `scout` has listened without a break
    Tracker scout


cdef struct Leader:
    Channel* channels
    int count, hop, age
    int channel  # the one that leads
    int polarity  # 1 or -1
    int trusted  # hops for which it still counts as the voice's channel


cdef extern nogil:
    void leader_init(Leader* self, Arena* arena, int sample_rate, int channels) noexcept
    void leader_reset(Leader* self) noexcept
    bint leader_advance(Leader* self, const Tape* audio, float clarity) noexcept
