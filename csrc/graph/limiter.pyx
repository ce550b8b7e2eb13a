"""A look-ahead limiter that no sample gets past, and that clips none.

Each frame allows a gain of ceiling / peak, which is held for longer than the look-ahead. The gain
applied is the mean of the last look-ahead + 1 allowed ones, and each of those had seen the frame
that is now leaving. They are summed as integers, so that the sum never drifts.
"""

from libc.math cimport nextafterf, rint
from libc.stdint cimport int64_t

from base.arena cimport arena_state, arena_state_floats
from graph.effect cimport effect_new, frame_peak

cdef const double LOOK_AHEAD_SECONDS = 0.0015  # the attack: any shorter is heard as a click
cdef const double HOLD_SECONDS = 0.017  # a period at 60 Hz: the gain mustn't follow the waveform
cdef const double RELEASE_SECONDS = 0.060  # recovers between syllables
cdef const double UNITY = 2.0 ** 52  # a gain of 1 as an integer: exact, and 2048 fit in a sum
cdef const double RELEASE_GOAL = 1.01  # past a gain of 1, so that it gets there


cdef struct State:
    float recent_peak, older_peak  # over the hold period under way, and the one before
    Py_ssize_t held, position
    double allowed
    int64_t reduction  # the sum of `reductions`


cdef struct Limiter:
    Effect effect
    Py_ssize_t size  # of the two rings: the latency, and 1
    float* frames
    int64_t* reductions  # their gains below UNITY
    float ceiling
    State state


cdef int limiter_latency(int sample_rate) noexcept nogil:
    return <int>rint(LOOK_AHEAD_SECONDS * sample_rate)


cdef Effect* limiter_new(Arena* arena, int sample_rate, int channels) noexcept nogil:
    cdef Limiter* self = <Limiter*>effect_new(arena, sizeof(Limiter), sample_rate, channels)
    if self:
        self.effect.run, self.effect.prepare, self.effect.clear = run, prepare, clear
        self.size = limiter_latency(sample_rate) + 1
        self.frames = arena_state_floats(arena, self.size * channels)
        self.reductions = <int64_t*>arena_state(arena, self.size * sizeof(int64_t))
    return <Effect*>self


cdef void prepare(Effect* effect) noexcept nogil:
    """Round the ceiling down to a float, which no sample can then be rounded past."""
    cdef Limiter* self = <Limiter*>effect
    self.ceiling = <float>effect.value
    if self.ceiling > effect.value:
        self.ceiling = nextafterf(self.ceiling, 0)


cdef void run(Effect* effect, float* audio, Py_ssize_t frames) noexcept nogil:
    if effect.channels == 1:  # a copy of the loop without its loops over channels
        limit(<Limiter*>effect, audio, frames, 1)
    else:
        limit(<Limiter*>effect, audio, frames, effect.channels)


cdef void clear(Effect* effect) noexcept nogil:
    (<Limiter*>effect).state = State(0, 0, 0, 0, UNITY, 0)


cdef inline void limit(
    Limiter* self, float* audio, Py_ssize_t frames, Py_ssize_t channels
) noexcept nogil:
    cdef State s = self.state
    cdef int sample_rate = self.effect.sample_rate
    cdef Py_ssize_t size = self.size, hold = <Py_ssize_t>(HOLD_SECONDS * sample_rate)
    cdef double release = 1 / (RELEASE_SECONDS * sample_rate), step = 1 / (UNITY * size)
    cdef double gain, ceiling = self.ceiling
    cdef float peak
    cdef int64_t reduction
    cdef Py_ssize_t _, newest, channel
    for _ in range(frames):
        if s.held == hold:
            s.older_peak, s.recent_peak, s.held = s.recent_peak, 0, 0
        s.held += 1
        s.recent_peak = max(s.recent_peak, frame_peak(audio, channels))
        peak = max(s.recent_peak, s.older_peak)

        newest = s.position
        s.position = 0 if newest + 1 == size else newest + 1
        gain = 1
        if peak > ceiling or s.reduction:
            s.allowed = min(
                (1 - release) * s.allowed + release * (RELEASE_GOAL * UNITY),
                UNITY * ceiling / peak if peak > ceiling else UNITY,
            )
            reduction = <int64_t>UNITY - <int64_t>s.allowed
            s.reduction += reduction - self.reductions[newest]
            self.reductions[newest] = reduction
            gain = (<int64_t>UNITY * size - s.reduction) * step

        for channel in range(channels):
            self.frames[newest * channels + channel] = audio[channel]
            audio[channel] = <float>(gain * self.frames[s.position * channels + channel])
        audio += channels
    self.state = s
