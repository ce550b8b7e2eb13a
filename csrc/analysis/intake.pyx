"""Gathers interleaved audio into hops, and mixes the one channel that analysis hears.

Each channel is weighted by its regression on the loudest, so that a silent channel adds nothing and
one of opposite polarity doesn't cancel.
"""

from libc.math cimport copysignf, sqrtf
from libc.string cimport memcpy, memset

from base.arena cimport arena_state_floats
from base.rows cimport clamp, row_add, row_add_line, row_dot, row_sum
from base.tape cimport tape_at, tape_extend, tape_init, tape_reset

cdef enum:
    KEPT_HOPS = 128  # a power of two

cdef const float DC_RATE = 0.08  # a hop's step in two smoothers, which pass -60 dB of 100 Hz
cdef const float MEMORY = 0.99  # a hop's decay of the channels' statistics: half a second
cdef const float TAKEOVER = 2  # power ratio at which a channel takes the lead, which is seldom


cdef void interleave(const float* rows, int stride, float* out, int channels, int n) noexcept nogil:
    cdef int channel, i
    if channels == 1:
        memcpy(out, rows, n * sizeof(float))
        return
    for channel in range(channels):
        for i in range(n):
            out[i * channels + channel] = rows[channel * stride + i]


cdef void intake_init(Intake* self, Arena* arena, int channels, int hop, int kept) noexcept nogil:
    self.hop, self.mono = hop, &self.audio
    tape_init(&self.audio, arena, channels, kept)
    if channels > 1:
        self.mono = &self.mixed
        tape_init(self.mono, arena, 1, kept)
    self.energies = arena_state_floats(arena, channels)
    self.products = arena_state_floats(arena, channels)
    self.means = arena_state_floats(arena, channels)
    self.offsets = arena_state_floats(arena, KEPT_HOPS * channels)
    self.presence = arena_state_floats(arena, channels)
    self.image = arena_state_floats(arena, channels)


cdef void intake_reset(Intake* self) noexcept nogil:
    tape_reset(&self.audio, 0)
    tape_reset(self.mono, 0)
    self.filled = self.leader = 0
    self.image[0] = self.presence[0] = 1


cdef bint intake_take(Intake* self, const float* audio, int frames) noexcept nogil:
    """Add at most `hop - filled` frames, which are silence if NULL. True if that ends a hop."""
    cdef int channel, i, channels = self.audio.channels
    cdef float* row = tape_extend(&self.audio, frames)
    if not audio:
        for channel in range(channels):
            memset(row + channel * self.audio.stride, 0, frames * sizeof(float))
    elif channels == 1:
        memcpy(row, audio, frames * sizeof(float))
    else:
        for channel in range(channels):
            for i in range(frames):
                row[channel * self.audio.stride + i] = audio[i * channels + channel]
    self.filled += frames
    if self.filled < self.hop:
        return False
    self.filled = 0
    remove_dc(self)
    if channels > 1:
        weigh_channels(self)
        intake_mix(self, &self.audio, self.mono)
    return True


cdef void remove_dc(Intake* self) noexcept nogil:
    """DC goes round the engine, whose gaps and gains would make it buzz."""
    cdef int channel, channels = self.audio.channels
    cdef int64_t hop = self.audio.end // self.hop
    cdef float* before = self.offsets + ((hop - 1) & (KEPT_HOPS - 1)) * channels
    cdef float* after = self.offsets + (hop & (KEPT_HOPS - 1)) * channels
    cdef float* row
    cdef float mean, step
    for channel in range(channels):
        row = tape_at(&self.audio, channel, self.audio.end - self.hop)
        mean = clamp(row_sum(row, self.hop) / self.hop, -1, 1)
        self.means[channel] += DC_RATE * (mean - self.means[channel])
        after[channel] = before[channel] + DC_RATE * (self.means[channel] - before[channel])
        step = (after[channel] - before[channel]) / self.hop
        row_add_line(row, -before[channel], -step, self.hop)


cdef void intake_restore_dc(
    const Intake* self, float* rows, int stride, int64_t hop
) noexcept nogil:
    """Add to `rows` what was removed from the hop that ends at sample `hop * self.hop`."""
    cdef int channel, channels = self.audio.channels
    cdef float* before = self.offsets + ((hop - 1) & (KEPT_HOPS - 1)) * channels
    cdef float* after = self.offsets + (hop & (KEPT_HOPS - 1)) * channels
    cdef float step
    for channel in range(channels):
        step = (after[channel] - before[channel]) / self.hop
        row_add_line(rows + channel * stride, before[channel], step, self.hop)


cdef void weigh_channels(Intake* self) noexcept nogil:
    cdef int channel
    cdef float* row = tape_at(&self.audio, 0, self.audio.end - self.hop)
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


cdef void intake_mix(const Intake* self, const Tape* source, Tape* mono) noexcept nogil:
    """Extend `mono` by the mix of the last hop of `source`."""
    cdef int channel
    cdef float norm = row_dot(self.image, self.image, source.channels)
    cdef float* row = tape_extend(mono, self.hop)
    memset(row, 0, self.hop * sizeof(float))
    for channel in range(source.channels):
        row_add(
            row, tape_at(source, channel, source.end - self.hop), self.image[channel] / norm,
            self.hop,
        )
