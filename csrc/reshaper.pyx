"""Gives audio the envelope that the transforms want, by filtering it with the difference.

Smoothing the difference, not the envelope, keeps the input's quick detail, and lets the filter
trail the audio by a few hops when there is no time to look ahead.
"""

cimport cython
from libc.math cimport INFINITY, cos, logf, pi
from libc.string cimport memcpy, memset

from pyvt._native.rows cimport row_add
from pyvt._native.transform cimport Frame

cdef float MOST_BOOST = 4.6  # nepers, 40 dB: more would only raise an empty band's noise
cdef float MOST_CUT = 9.2  # nepers, 80 dB: more would make the filter ring beyond its frame
cdef float REPAIR_RATE = 0.1  # a voiced hop's step in the mean repair: 50 ms
cdef float MOST_GAIN = 4  # of a whole frame: a beep is no formant, whatever its envelope says


@cython.final
cdef class Reshaper:
    """Frame i is centred on sample `i * hop`."""

    def __init__(self, Transform transform, int sample_rate, int hop, int channels, frequencies):
        self.transform = transform
        # A trained mapping flickers from frame to frame. A warp follows its input.
        self.reach = SMOOTHING if transform.exact else 1
        for i in range(2 * self.reach + 1):
            self.weights[i] = (1 - cos(pi * (i + 1) / (self.reach + 1))) / (2 * self.reach + 2)
        self.meter = EnvelopeMeter(sample_rate, hop, frequencies)
        self.voice = Filter(sample_rate, hop, channels, frequencies, MOST_GAIN)
        if transform.breathes:
            self.air = Filter(sample_rate, hop, 1, frequencies, INFINITY)
            self.noise = Tape(1, 2 * hop)
        self.arena = Arena()
        self.slots = <Slot*>self.arena.take(SLOTS * sizeof(Slot))
        self.usual_repair = self.arena.floats(MOST_POINTS)
        self.gains = self.arena.floats(MOST_POINTS)

    cdef void reset(self) noexcept nogil:
        self.arena.clear()
        self.voice.arena.clear()
        if self.air is not None:
            self.air.arena.clear()
            self.noise.reset(0)
        self.changed = self.repaired = self.seed = 0

    cdef void hear(self, int64_t index, const float* centre, float f0) noexcept nogil:
        """Measure a frame of the input, and have it transformed."""
        cdef Slot* slot = self.slot(index)
        cdef Frame frame = Frame(f0, 0, &slot.change[0])
        self.meter.measure(centre, f0, slot.heard)
        memcpy(slot.change, slot.heard, sizeof(slot.change))
        self.transform.map_envelope(&frame)
        row_add(slot.change, slot.heard, -1, MOST_POINTS)
        slot.breath, slot.voiced, self.changed = frame.breath, f0 > 0, index

    cdef void compare(self, int64_t index, const float* centre, float f0) noexcept nogil:
        """Measure a frame that was heard again, after overlap-add. NULL if that left it alone."""
        cdef Slot* slot = self.slot(index)
        cdef int i
        if not centre:
            memset(slot.repair, 0, sizeof(slot.repair))
        elif index & 1:  # Every other frame is enough for what is then smoothed.
            memcpy(slot.repair, self.slot(index - 1).repair, sizeof(slot.repair))
        else:
            self.meter.measure(centre, f0, self.gains)
            memcpy(slot.repair, slot.heard, sizeof(slot.repair))
            row_add(slot.repair, self.gains, -1, self.meter.points)
        if f0:
            for i in range(MOST_POINTS):
                self.usual_repair[i] += REPAIR_RATE * (slot.repair[i] - self.usual_repair[i])
        self.repaired = index

    cdef void render(self, int64_t index, Tape source, const float* presence) noexcept nogil:
        """Filter a frame of `source`, which finishes `voice.sums` up to its centre."""
        cdef int i, channel
        cdef Slot* slot = self.slot(min(index, self.changed))
        cdef float* gains = <float*>memset(self.gains, 0, MOST_POINTS * sizeof(float))
        cdef float weight, kept = 0.5 * logf(1 - slot.breath + 1e-20)
        cdef Slot* other
        cdef int64_t near
        for i in range(2 * self.reach + 1):
            near, weight = index + i - self.reach, self.weights[i]
            other = self.slot(min(near, self.changed))
            row_add(gains, other.change, weight, MOST_POINTS)
            if not self.transform.exact:
                continue
            if index <= self.repaired + 1:
                row_add(gains, self.slot(min(near, self.repaired)).repair, weight, MOST_POINTS)
            elif other.voiced:  # One late frame's repair would do harm, but their mean holds.
                row_add(gains, self.usual_repair, weight, MOST_POINTS)
        for i in range(MOST_POINTS):
            gains[i] = max(-MOST_CUT, min(gains[i], MOST_BOOST) + kept)
        self.voice.design(gains)
        for channel in range(source.channels):
            self.voice.apply(channel, source.at(channel, (index - 1) * self.voice.hop))
        if self.air is not None:
            self.breathe(slot, source.channels, presence)

    cdef void breathe(self, Slot* slot, int channels, const float* presence) noexcept nogil:
        """Add white noise filtered to the wanted envelope, placed where the speaker is."""
        cdef int i, channel, hop = self.air.hop
        cdef float* noise = self.noise.extend(hop)
        cdef unsigned int bits
        # Uniform noise from -1 to 1 has a power of 1/3, spread over the sample rate.
        cdef float level = 0.5 * logf(3 * self.meter.sample_rate * slot.breath + 1e-20)
        for i in range(hop):
            bits = (self.seed + i) * 0x9E3779B1u
            bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu
            bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u
            noise[i] = <int>bits * <float>(1 / 2147483648.0) if slot.breath else 0
        self.seed += hop
        for i in range(self.meter.points):
            self.gains[i] = slot.heard[i] + min(slot.change[i], MOST_BOOST) + level
        self.air.design(self.gains)
        self.air.apply(0, noise - hop)
        for channel in range(channels):
            row_add(
                self.voice.sums + channel * self.voice.stride, self.air.sums, presence[channel], hop
            )
