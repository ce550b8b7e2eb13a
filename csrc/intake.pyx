"""Gathers interleaved audio into hops, and mixes the one channel that analysis hears."""

cimport cython
from libc.math cimport copysignf, sqrtf
from libc.string cimport memcpy, memset

import numpy as np

from pyvt._native.rows cimport clamp, row_add, row_add_line, row_dot, row_sum

cdef enum:
    KEPT_HOPS = 128  # a power of two

cdef float DC_RATE = 0.08  # a hop's step in each of two smoothers: they pass -60 dB of 100 Hz
cdef float MEMORY = 0.99  # a hop's decay of the channels' statistics: half a second
cdef float TAKEOVER = 2  # power ratio at which a channel takes the lead, so that it seldom changes


cdef void interleave(const float* rows, int stride, float* out, int channels, int n) noexcept nogil:
    cdef int channel, i
    if channels == 1:
        memcpy(out, rows, n * sizeof(float))
        return
    for channel in range(channels):
        for i in range(n):
            out[i * channels + channel] = rows[channel * stride + i]


@cython.final
cdef class Intake:
    """Each channel is weighted by its regression on the loudest, so that a silent channel adds
    nothing and one of opposite polarity doesn't cancel."""

    def __init__(self, int channels, int hop, int kept):
        self.hop = hop
        self.audio = Tape(channels, kept)
        self.mono = self.audio if channels == 1 else Tape(1, kept)
        self.arena = Arena()
        self.energies = self.arena.floats(channels)
        self.products = self.arena.floats(channels)
        self.means = self.arena.floats(channels)
        self.offsets = self.arena.floats(KEPT_HOPS * channels)
        self.presence = self.arena.floats(channels)
        self.image = self.arena.floats(channels)
        self.image[0] = self.presence[0] = 1

    cdef void reset(self) noexcept nogil:
        self.audio.reset(0)
        self.mono.reset(0)
        self.arena.clear()
        self.filled = self.leader = 0
        self.image[0] = self.presence[0] = 1

    cdef bint take(self, const float* audio, int frames) noexcept nogil:
        """Add at most `hop - filled` frames. True if that completes a hop."""
        cdef int channel, i, channels = self.audio.channels
        cdef float* row = self.audio.extend(frames)
        if channels == 1:
            memcpy(row, audio, frames * sizeof(float))
        else:
            for channel in range(channels):
                for i in range(frames):
                    row[channel * self.audio.stride + i] = audio[i * channels + channel]
        self.filled += frames
        if self.filled < self.hop:
            return False
        self.filled = 0
        self.remove_dc()
        if channels > 1:
            self.weigh_channels()
            self.mix(self.audio, self.mono)
        return True

    cdef void remove_dc(self) noexcept nogil:
        """DC goes round the engine, whose gaps and gains would make it buzz."""
        cdef int channel, channels = self.audio.channels
        cdef int64_t hop = self.audio.end // self.hop
        cdef float* before = self.offsets + ((hop - 1) & (KEPT_HOPS - 1)) * channels
        cdef float* after = self.offsets + (hop & (KEPT_HOPS - 1)) * channels
        cdef float* row
        cdef float mean, step
        for channel in range(channels):
            row = self.audio.at(channel, self.audio.end - self.hop)
            mean = clamp(row_sum(row, self.hop) / self.hop, -1, 1)
            self.means[channel] += DC_RATE * (mean - self.means[channel])
            after[channel] = before[channel] + DC_RATE * (self.means[channel] - before[channel])
            step = (after[channel] - before[channel]) / self.hop
            row_add_line(row, -before[channel], -step, self.hop)

    cdef void restore_dc(self, float* rows, int stride, int64_t hop) noexcept nogil:
        """Add to `rows` what was removed from the hop that ends at sample `hop * self.hop`."""
        cdef int channel, channels = self.audio.channels
        cdef float* before = self.offsets + ((hop - 1) & (KEPT_HOPS - 1)) * channels
        cdef float* after = self.offsets + (hop & (KEPT_HOPS - 1)) * channels
        cdef float step
        for channel in range(channels):
            step = (after[channel] - before[channel]) / self.hop
            row_add_line(rows + channel * stride, before[channel], step, self.hop)

    cdef void weigh_channels(self) noexcept nogil:
        cdef int channel
        cdef float* row = self.audio.at(0, self.audio.end - self.hop)
        cdef float* other
        for channel in range(self.audio.channels):
            other = row + channel * self.audio.stride
            self.energies[channel] *= MEMORY
            self.energies[channel] += row_dot(other, other, self.hop)
        for channel in range(self.audio.channels):
            if self.energies[channel] > TAKEOVER * self.energies[self.leader]:
                self.leader = channel
        for channel in range(self.audio.channels):
            self.products[channel] *= MEMORY
            self.products[channel] += row_dot(
                row + channel * self.audio.stride, row + self.leader * self.audio.stride, self.hop
            )
        self.products[self.leader] = self.energies[self.leader] + 1e-30
        for channel in range(self.audio.channels):
            self.image[channel] = self.products[channel] / self.products[self.leader]
            self.presence[channel] = copysignf(
                sqrtf(self.energies[channel] / self.products[self.leader]), self.image[channel]
            )

    cdef void mix(self, Tape source, Tape mono) noexcept nogil:
        """Extend `mono` by the mix of the last hop of `source`."""
        cdef int channel
        cdef float norm = row_dot(self.image, self.image, source.channels)
        cdef float* row = mono.extend(self.hop)
        memset(row, 0, self.hop * sizeof(float))
        for channel in range(source.channels):
            row_add(
                row, source.at(channel, source.end - self.hop), self.image[channel] / norm, self.hop
            )


def downmix(const float[:, ::1] audio, int hop):
    """The mono signal that the engine would analyse."""
    cdef Py_ssize_t start = 0, frames = audio.shape[0]
    cdef Intake intake = Intake(audio.shape[1], hop, hop)
    cdef const float[:, ::1] silence = np.zeros((hop, audio.shape[1]), np.float32)
    result = np.empty(frames, np.float32)
    cdef float[::1] mono = result
    cdef int count
    with nogil:
        while start < frames:
            count = min(hop, frames - start)
            if not intake.take(&audio[start, 0], count):
                intake.take(&silence[0, 0], hop - count)
            memcpy(&mono[start], intake.mono.at(0, start), count * sizeof(float))
            start += hop
    return result
