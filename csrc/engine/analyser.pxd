from libc.stdint cimport int64_t

from analysis.background cimport Background, Pause
from analysis.envelope cimport Meter
from analysis.grid cimport MOST_POINTS
from analysis.intake cimport Intake
from analysis.marks cimport Marker
from analysis.person cimport Speaker
from analysis.pitch cimport Tracker
from analysis.speaker cimport Follower
from base.arena cimport Arena

cdef enum:
    RING_FRAMES = 32  # more than any stage trails the analysis by; a power of two

# Told of each run of frames that went in. `intake.filled` is 0 if it ended a hop.
ctypedef void (*Listener)(void* context, Py_ssize_t start, int count) noexcept nogil


cdef struct Heard:  # what is known of a frame
    float f0
    bint tone  # a machine's, as far as is known yet
    int voiced  # hops for which its run of voicing has gone on, counted to a second or more
    Pause pause
    Speaker speaker  # up to this frame
    float envelope[MOST_POINTS]


cdef struct Marks:
    Marker marker
    int delay  # in hops
    Marks* next


cdef struct Analyser:
    Intake intake
    Tracker pitch
    Background background
    Follower follower
    Marks* marks  # a list
    Meter* meter  # NULL until envelopes are wanted
    bint measures, follows  # every envelope is wanted now; who speaks is
    bint rehearsing  # nothing else is
    Heard* ring
    int sample_rate, hop, points  # of an envelope, that are usable
    int delay  # in hops, of the ring
    int64_t now, newest  # hops taken, and the ring's last frame


cdef extern nogil:
    void analyser_init(
        Analyser* self, Arena* arena, int sample_rate, int channels, int latency_hops,
        int kept_hops, double min_hz, double max_hz,
    ) noexcept
    const Marker* analyser_want_marks(Analyser* self, Arena* arena, int delay) noexcept
    void analyser_want_envelopes(Analyser* self, Arena* arena, bint every) noexcept
    void analyser_reset(Analyser* self) noexcept
    void analyser_run(
        Analyser* self, const float* audio, Py_ssize_t frames, Listener listener, void* context
    ) noexcept


cdef inline Heard* analyser_frame(const Analyser* self, int64_t index) noexcept nogil:
    """The frame centred on sample `index * hop`, or the newest if that is yet to come."""
    return self.ring + (min(index, self.newest) & (RING_FRAMES - 1))
