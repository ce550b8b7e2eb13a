from analysis.pitch cimport Tracker
from base.arena cimport Arena
from base.tape cimport Tape


cdef struct Channel:
    float energy  # a hop's, as a recent mean
    float likeness  # a hop's correlation with the leader, as a mean weighted by its energy
    float background  # the least of those energies, lately
    float score  # recent evidence of a voice
    int scouted  # hops for which `scout` has listened without a break
    Tracker scout


cdef struct Lead:
    int channel
    float gain  # with which it is heard: 1 or -1, but for a moment after it takes over


cdef struct Leader:
    Channel* channels
    int count, hop, age
    Lead lead
    int trusted  # hops for which it still counts as the voice's channel
    bint contested  # some channel holds another sound, so the leader's clarity matters


cdef extern nogil:
    void leader_init(Leader* self, Arena* arena, int sample_rate, int channels) noexcept
    void leader_reset(Leader* self) noexcept
    bint leader_advance(Leader* self, const Tape* audio, float clarity) noexcept
