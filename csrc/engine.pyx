"""One pass of analysis, frame transforms and synthesis, as a stream.

Everything happens once a hop, at fixed times, so where the host cuts its blocks changes nothing.
Counting hops back from the newest sample, with all the time that it can use:

    2   pitch, still open to revision
    8   settled pitch: marks, the input's envelope, the transforms
    15  overlap-add
    18  the envelope of that
    22  the filter, whose output is played during the next hop

With less latency the later stages close up, and then use the newest analysis that there is.
"""

cimport cython
from libc.stdint cimport int64_t

from functools import reduce

import numpy as np

from pyvt._native.envelope cimport ENVELOPE_DELAY
from pyvt._native.grains cimport Synthesiser
from pyvt._native.intake cimport Intake, interleave
from pyvt._native.marks cimport Marker
from pyvt._native.node cimport Node
from pyvt._native.pitch cimport PITCH_DELAY, PITCH_SETTLING, PitchTracker
from pyvt._native.reshaper cimport SMOOTHING, Reshaper
from pyvt._native.tape cimport Tape
from pyvt._native.transform cimport Cascade, Transform

from pyvt._native.pitch import hop_length

cdef int GRAIN_HOPS = 4  # of look-ahead that overlap-add gets before others: two male periods
cdef int HISTORY_HOPS = 20  # beyond the latency: a grain may reach back three long periods


@cython.final
cdef class Engine(Node):
    cdef Transform transform
    cdef Intake intake
    cdef PitchTracker pitch
    cdef Marker marker
    cdef Synthesiser synthesiser
    cdef Reshaper reshaper
    cdef Tape excitation, mono_excitation
    cdef int hop, stride
    cdef int pitch_delay, mark_delay, envelope_delay, grain_delay, filter_delay  # in hops
    cdef float* ready  # the hop being played, a row of `stride` for each channel

    def __init__(self, transforms, int sample_rate, int channels, int latency, frequencies):
        cdef Transform transform = reduce(Cascade, transforms)
        self.transform, self.channels, self.latency = transform, channels, latency
        self.share_latency(latency // hop_length(sample_rate) - 1)
        self.pitch = PitchTracker(sample_rate, transform.min_hz, transform.max_hz, self.pitch_delay)
        self.hop = self.pitch.hop
        self.intake = Intake(channels, self.hop, latency + HISTORY_HOPS * self.hop)
        self.excitation = self.intake.audio
        if transform.maps_pitch:
            self.marker = Marker(self.intake.mono, self.pitch, sample_rate)
            self.synthesiser = Synthesiser(
                self.intake, self.marker, transform, 1, self.grain_delay * self.hop
            )
            self.excitation = self.mono_excitation = self.synthesiser.out
            if channels > 1:
                self.mono_excitation = Tape(1, self.excitation.kept)
        if transform.maps_envelope:
            self.reshaper = Reshaper(transform, sample_rate, self.hop, channels, frequencies)
        self.reset()

    cdef share_latency(self, int hops):
        cdef int settled = PITCH_DELAY + PITCH_SETTLING
        cdef int lead = self.transform.maps_envelope  # of overlap-add over the filter
        if self.transform.exact:
            lead = max(1, min(hops - GRAIN_HOPS, (hops + 1) // 2, 1 + ENVELOPE_DELAY + SMOOTHING))
        self.filter_delay, self.grain_delay = hops, hops - lead
        # A lopsided window that can be revised beats a centred one that can't.
        self.pitch_delay = PITCH_DELAY if hops > settled else 1
        self.mark_delay = max(0, min(self.grain_delay - GRAIN_HOPS - 1, settled))
        self.envelope_delay = max(ENVELOPE_DELAY, min(hops - SMOOTHING - 1, settled))

    cdef int reset(self) except -1 nogil:
        self.transform.reset()
        self.intake.reset()
        self.pitch.reset()
        if self.synthesiser is not None:
            self.marker.reset()
            self.mono_excitation.reset(-self.grain_delay * self.hop)
            self.synthesiser.reset(-self.grain_delay * self.hop)
        if self.reshaper is not None:
            self.reshaper.reset()
        self.ready, self.stride = self.excitation.data, self.excitation.stride
        return 0

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil:
        cdef int count, played
        cdef bint whole
        while frames:
            played = self.intake.filled
            count = min(frames, self.hop - played)
            whole = self.intake.take(audio, count)
            interleave(self.ready + played, self.stride, audio, self.channels, count)
            if whole:
                self.advance()
            audio += count * self.channels
            frames -= count
        return 0

    cdef void advance(self) noexcept nogil:
        cdef int64_t now = self.intake.mono.end // self.hop, heard = now - self.envelope_delay
        self.pitch.advance(self.intake.mono.at(0, now * self.hop))
        self.transform.follow_parameters(now == 1)
        self.transform.hear(self.pitch.f0(heard), self.pitch.frame(heard).loudness)
        if self.synthesiser is not None:
            self.marker.advance((now - self.mark_delay) * self.hop)
            self.synthesiser.advance()
        if self.reshaper is not None:
            self.reshape(now, heard)
        else:
            self.ready = self.excitation.at(0, self.excitation.end - self.hop)
        self.intake.restore_dc(self.ready, self.stride, now - self.filter_delay)

    cdef void reshape(self, int64_t now, int64_t heard) noexcept nogil:
        self.reshaper.hear(heard, self.intake.mono.at(0, heard * self.hop), self.pitch.f0(heard))
        if self.transform.exact:
            self.measure_excitation(now - self.grain_delay - ENVELOPE_DELAY)
        self.reshaper.render(now - self.filter_delay, self.excitation, self.intake.presence)
        self.ready, self.stride = self.reshaper.voice.sums, self.reshaper.voice.stride

    cdef void measure_excitation(self, int64_t index) noexcept nogil:
        cdef float f0 = self.pitch.f0(index)
        cdef const float* centre = NULL
        if self.channels > 1:
            self.intake.mix(self.excitation, self.mono_excitation)
        if self.synthesiser.altered_until > (index - ENVELOPE_DELAY) * self.hop:
            centre = self.mono_excitation.at(0, index * self.hop)
        self.reshaper.compare(index, centre, self.transform.map_pitch(f0) if f0 else 0)

    def render(self, const float[::1] signal):
        """One whole channel through a new engine, with the delay trimmed."""
        result = np.pad(signal, (0, self.latency))
        cdef float[::1] samples = result
        with nogil:
            self.process(&samples[0], samples.shape[0])
        return result[self.latency :]
