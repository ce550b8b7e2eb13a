"""A look-ahead limiter that no sample gets past, and that clips none.

Each frame allows a gain of ceiling / peak, which is held for longer than the look-ahead. The gain
applied is the mean of the last look-ahead + 1 allowed ones, and each of those had seen the frame
that is now leaving. They are summed as integers, so that the sum never drifts.
"""

from libc.math cimport nextafterf
from libc.stdint cimport int64_t

from pyvt._native.arena cimport Arena
from pyvt._native.effect cimport Effect, frame_peak

cdef double LOOK_AHEAD_SECONDS = 0.0015  # the attack: any shorter is heard as a click
cdef double HOLD_SECONDS = 0.017  # a period at 60 Hz, so that the gain doesn't follow the waveform
cdef double RELEASE_SECONDS = 0.060  # recovers between syllables
cdef double UNITY = 2.0 ** 52  # a gain of 1 as an integer: exact as a double, and 2048 fit in a sum
cdef double RELEASE_GOAL = 1.01 * UNITY  # past unity, so that it gets there


def look_ahead(int sample_rate):
    """The limiter's latency in frames."""
    return round(LOOK_AHEAD_SECONDS * sample_rate)


cdef struct State:
    float recent_peak, older_peak  # over the hold period under way, and the one before
    Py_ssize_t held, position
    double allowed
    int64_t reduction  # the sum of `reductions`


cdef class Limiter(Effect):
    cdef Arena arena
    cdef float* frames  # rings of latency + 1 frames, and of their gains below UNITY
    cdef int64_t* reductions
    cdef float ceiling
    cdef State state

    def __init__(self, parameters, int sample_rate, int channels):
        self.latency = look_ahead(sample_rate)
        self.arena = Arena()
        self.frames = self.arena.floats((self.latency + 1) * channels)
        self.reductions = <int64_t*>self.arena.take((self.latency + 1) * sizeof(int64_t))
        super().__init__(parameters, sample_rate, channels)

    cdef void prepare(self, double ceiling) noexcept nogil:
        """Round it down to a float, which no sample can then be rounded past."""
        self.ceiling = <float>ceiling
        if self.ceiling > ceiling:
            self.ceiling = nextafterf(self.ceiling, 0)

    cdef void run(self, float* audio, Py_ssize_t frames) noexcept nogil:
        if self.channels == 1:  # a copy of the loop without its loops over channels
            limit(self, audio, frames, 1)
        else:
            limit(self, audio, frames, self.channels)

    cdef void clear(self) noexcept nogil:
        self.arena.clear()
        self.state = State(0, 0, 0, 0, UNITY, 0)


cdef inline void limit(
    Limiter self, float* audio, Py_ssize_t frames, Py_ssize_t channels
) noexcept nogil:
    cdef State s = self.state
    cdef Py_ssize_t size = self.latency + 1, hold = <Py_ssize_t>(HOLD_SECONDS * self.sample_rate)
    cdef double release = 1 / (RELEASE_SECONDS * self.sample_rate), step = 1 / (UNITY * size)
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
                (1 - release) * s.allowed + release * RELEASE_GOAL,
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
