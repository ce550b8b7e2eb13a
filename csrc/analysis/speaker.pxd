from analysis.person cimport Person, Sample, Speaker
from analysis.timbre cimport TIMBRE_STRIDE
from analysis.tone cimport Steadiness

cdef enum:
    PEOPLE = 4  # remembered
    RUNS = 12  # of voicing that may yet turn out to be another's: about three seconds


cdef struct Run:
    Sample sample
    Person before  # the speaker as they were until it began
    float cost  # minus ln of the odds that a turn begins with it


cdef struct Follower:  # holds no pointers, so it may be copied
    Speaker speaker
    Person people[PEOPLE]  # the latest to speak first
    Person machine, first  # that makes tones; the first person who spoke, once another has
    Run runs[RUNS]  # of the present turn, the latest last
    int count
    Steadiness steadiness
    int voiced, gap  # hops for which the last run, and the gap after it, have gone on
    bint tone  # that run is one, and has been taken from `runs`
    Run toned


cdef extern nogil:
    void follower_reset(Follower* self) noexcept
    void follower_rewind(Follower* self) noexcept
    void follower_hear(
        Follower* self, float f0, float loudness, bint tone, const float* envelope, int points
    ) noexcept


cdef inline bint follower_wants_envelope(const Follower* self, float f0) noexcept nogil:
    return f0 and self.voiced % TIMBRE_STRIDE == TIMBRE_STRIDE // 2
