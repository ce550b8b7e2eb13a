"""The one hop loop: it takes audio, and leaves each frame's analysis in a ring for any listener."""

from libc.string cimport memset

from analysis.background cimport background_hear
from analysis.envelope cimport meter_init, meter_measure
from analysis.grid cimport grid_points, usable_points
from analysis.intake cimport intake_init, intake_reset, intake_take
from analysis.marks cimport marker_advance, marker_init, marker_reset
from analysis.pitch cimport (
    PitchFrame, hop_length, tracker_advance, tracker_f0, tracker_frame, tracker_init, tracker_reset
)
from analysis.speaker cimport follower_hear, follower_reset, follower_wants_envelope
from base.arena cimport arena_state, arena_take
from base.tape cimport tape_at
from engine.schedule cimport Schedule, schedule_for


cdef void analyser_init(
    Analyser* self, Arena* arena, int sample_rate, int channels, int latency_hops, int kept_hops,
    double min_hz, double max_hz,
) noexcept nogil:
    """It keeps `kept_hops` of audio, and tracks F0 from `min_hz` to `max_hz`."""
    cdef Schedule delays = schedule_for(latency_hops, False, False)
    self.sample_rate, self.hop, self.delay = sample_rate, hop_length(sample_rate), delays.envelope
    self.marks, self.meter = NULL, NULL
    self.measures = self.follows = self.rehearsing = False
    self.points = usable_points(sample_rate)
    intake_init(&self.intake, arena, sample_rate, channels, kept_hops * self.hop, &self.pitch)
    tracker_init(&self.pitch, arena, sample_rate, min_hz, max_hz, delays.pitch)
    self.ring = <Heard*>arena_state(arena, RING_FRAMES * sizeof(Heard))


cdef const Marker* analyser_want_marks(Analyser* self, Arena* arena, int delay) noexcept nogil:
    """Pitch marks that are placed `delay` hops late, shared with all who ask for the same."""
    cdef Marks* marks = self.marks
    while marks and marks.delay != delay:
        marks = marks.next
    if not marks:
        marks = <Marks*>arena_take(arena, sizeof(Marks))
        if not marks:
            return NULL
        marker_init(&marks.marker, arena, self.intake.mono, &self.pitch, self.sample_rate)
        marks.delay, marks.next, self.marks = delay, self.marks, marks
    return &marks.marker


cdef void analyser_want_envelopes(Analyser* self, Arena* arena, bint every) noexcept nogil:
    """Every frame's, or only those that tell who speaks."""
    self.measures |= every
    if not self.meter:
        self.meter = <Meter*>arena_take(arena, sizeof(Meter))
        if self.meter:
            meter_init(self.meter, arena, self.sample_rate, grid_points(self.sample_rate))


cdef void analyser_reset(Analyser* self) noexcept nogil:
    cdef Marks* marks = self.marks
    intake_reset(&self.intake)
    tracker_reset(&self.pitch)
    follower_reset(&self.follower)
    memset(&self.background, 0, sizeof(Background))
    while marks:
        marker_reset(&marks.marker)
        marks = marks.next
    self.now, self.newest = 0, -self.delay


cdef void analyser_run(
    Analyser* self, const float* audio, Py_ssize_t frames, Listener listener, void* context
) noexcept nogil:
    """Take interleaved audio, or silence if it is NULL, up to the end of a hop at a time."""
    cdef Py_ssize_t start = 0, channels = self.intake.audio.channels
    cdef int count
    while start < frames:
        count = min(frames - start, self.hop - self.intake.filled)
        if intake_take(&self.intake, audio + start * channels if audio else NULL, count):
            analyse(self)
        listener(context, start, count)
        start += count


cdef void analyse(Analyser* self) noexcept nogil:
    cdef Marks* marks = NULL if self.rehearsing else self.marks
    self.now += 1
    self.newest += 1
    tracker_advance(&self.pitch, tape_at(self.intake.mono, 0, self.now * self.hop))
    while marks:
        marker_advance(&marks.marker, (self.now - marks.delay) * self.hop)
        marks = marks.next

    cdef Heard* frame = analyser_frame(self, self.newest)
    cdef const PitchFrame* tracked = tracker_frame(&self.pitch, self.newest)
    frame.f0, frame.tone = tracker_f0(&self.pitch, self.newest), tracked.tone
    cdef bint measures = self.measures and not self.rehearsing
    cdef bint telling = self.follows and follower_wants_envelope(&self.follower, frame.f0)
    if telling or measures:
        meter_measure(
            self.meter, tape_at(self.intake.mono, 0, self.newest * self.hop), frame.f0,
            frame.envelope,
        )
    if measures:
        frame.pause = background_hear(&self.background, frame.envelope, self.points, frame.f0)
    if self.meter:
        follower_hear(
            &self.follower, frame.f0, tracked.loudness, frame.tone,
            &frame.envelope[0] if telling else NULL, self.points,
        )
        frame.speaker, frame.voiced = self.follower.speaker, self.follower.voiced if frame.f0 else 0
