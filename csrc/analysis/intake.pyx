"""Gathers interleaved audio into hops, and makes the one channel that analysis hears."""

from libc.math cimport copysignf, fabsf, sqrtf
from libc.string cimport memcpy, memset

from analysis.leader cimport Channel, leader_advance, leader_init, leader_reset
from analysis.pitch cimport hop_length, tracker_clarity, tracker_forget
from base.arena cimport arena_state, arena_state_floats
from base.rows cimport clamp, row_add, row_add_line, row_sum
from base.tape cimport tape_at, tape_extend, tape_init, tape_reset

cdef enum:
    KEPT_HOPS = 128  # a power of two

cdef const float DC_RATE = 0.08  # a hop's step in two smoothers, which pass -60 dB of 100 Hz
cdef const float MOST_PRESENCE = 2  # amplitude ratio: a louder channel holds something else


cdef void interleave(const float* rows, int stride, float* out, int channels, int n) noexcept nogil:
    cdef int channel, i
    if channels == 1:
        memcpy(out, rows, n * sizeof(float))
        return
    for channel in range(channels):
        for i in range(n):
            out[i * channels + channel] = rows[channel * stride + i]


cdef void intake_init(
    Intake* self, Arena* arena, int sample_rate, int channels, int kept, Tracker* pitch
) noexcept nogil:
    """The caller gives `pitch` each hop of `mono`."""
    self.hop, self.mono, self.pitch = hop_length(sample_rate), &self.audio, pitch
    tape_init(&self.audio, arena, channels, kept)
    if channels > 1:
        self.mono = &self.mixed
        tape_init(self.mono, arena, 1, kept)
        leader_init(&self.leader, arena, sample_rate, channels)
        self.leads = <Lead*>arena_state(arena, KEPT_HOPS * sizeof(Lead))
    self.means = arena_state_floats(arena, channels)
    self.offsets = arena_state_floats(arena, KEPT_HOPS * channels)
    self.presence = arena_state_floats(arena, channels)
    self.image = arena_state_floats(arena, channels)


cdef void intake_reset(Intake* self) noexcept nogil:
    tape_reset(&self.audio, 0)
    tape_reset(self.mono, 0)
    if self.audio.channels > 1:
        leader_reset(&self.leader)
    self.filled = 0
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
    cdef Leader* leader = &self.leader
    cdef const Channel* channel
    cdef int i
    if leader_advance(leader, &self.audio, tracker_clarity(self.pitch)):
        tracker_forget(self.pitch)
    cdef float ratio, gain = leader.lead.gain
    cdef float energy = gain * gain * leader.channels[leader.lead.channel].energy + <float>1e-30
    lead_at(self, self.audio.end)[0] = leader.lead
    for i in range(self.audio.channels):
        channel = leader.channels + i
        ratio = copysignf(sqrtf(channel.energy / energy), gain * channel.likeness)
        self.presence[i] = clamp(ratio, -MOST_PRESENCE, MOST_PRESENCE)
        self.image[i] = self.presence[i] * fabsf(channel.likeness)


cdef inline Lead* lead_at(const Intake* self, int64_t end) noexcept nogil:
    return self.leads + (end // self.hop & (KEPT_HOPS - 1))


cdef void intake_mix(const Intake* self, const Tape* source, Tape* mono) noexcept nogil:
    """Extend `mono` by the last hop of `source`, in the channel that led at that time."""
    cdef const Lead* lead = lead_at(self, source.end)
    cdef float* row = <float*>memset(tape_extend(mono, self.hop), 0, self.hop * sizeof(float))
    row_add(row, tape_at(source, lead.channel, source.end - self.hop), lead.gain, self.hop)
