"""Time stretching: the engine's overlap-add, reading its input at another speed."""

cimport cython
from libc.math cimport ceil

import numpy as np

from pyvt._native.grains cimport Synthesiser
from pyvt._native.intake cimport Intake, interleave
from pyvt._native.marks cimport Marker
from pyvt._native.node cimport Parameters
from pyvt._native.pitch cimport PITCH_DELAY, PITCH_SETTLING, PitchTracker
from pyvt._native.transform cimport Transform

cdef int PERIOD_HOPS = 5  # more than the longest period
cdef int HISTORY_HOPS = 96  # covers every grain in use at four times the speed


@cython.final
cdef class Stretcher:
    """Output trails input by up to `lag` input frames: feed that much silence to finish."""

    cdef Intake intake
    cdef PitchTracker pitch
    cdef Marker marker
    cdef Synthesiser synthesiser
    cdef readonly Py_ssize_t lag

    def __init__(self, int sample_rate, int channels, double speed):
        cdef Transform identity = Transform(Parameters([]))
        self.pitch = PitchTracker(sample_rate, identity.min_hz, identity.max_hz)
        cdef int hop = self.pitch.hop
        self.intake = Intake(channels, hop, HISTORY_HOPS * hop)
        self.marker = Marker(self.intake.mono, self.pitch, sample_rate)
        self.synthesiser = Synthesiser(self.intake, self.marker, identity, speed, 8 * hop)
        self.synthesiser.reset(0)
        self.lag = hop * (PITCH_DELAY + PITCH_SETTLING + 2 + <int>ceil(PERIOD_HOPS * (speed + 1)))

    def process(self, const float[:, ::1] block):
        """The output that `block` completes."""
        cdef Synthesiser synthesiser = self.synthesiser
        cdef Py_ssize_t done = 0, made = 0, count, hop = self.pitch.hop, now
        cdef double speed = synthesiser.speed
        cdef Py_ssize_t most = <Py_ssize_t>((len(block) + hop) / speed) + 2 * hop
        result = np.empty((most, block.shape[1]), np.float32)
        cdef float[:, ::1] out = result
        with nogil:
            while done < block.shape[0]:
                count = min(block.shape[0] - done, hop - self.intake.filled)
                if self.intake.take(&block[done, 0], count):
                    now = self.intake.mono.end
                    self.pitch.advance(self.intake.mono.at(0, now))
                    self.marker.advance(now - (PITCH_DELAY + PITCH_SETTLING) * hop)
                    while synthesiser.out.end * speed + self.lag - hop <= now:
                        self.play(&out[made, 0])
                        made += hop
                done += count
        return result[:made]

    cdef void play(self, float* audio) noexcept nogil:
        cdef int hop = self.pitch.hop
        self.synthesiser.advance()
        cdef long long end = self.synthesiser.out.end
        cdef float* rows = self.synthesiser.out.at(0, end - hop)
        cdef int stride = self.synthesiser.out.stride
        self.intake.restore_dc(rows, stride, <long long>(end // hop * self.synthesiser.speed))
        interleave(rows, stride, audio, self.intake.audio.channels, hop)
