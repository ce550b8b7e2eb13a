"""Keeps the filter's output as loud as its input.

Envelopes can't foretell that loudness, which depends on where the harmonics fall, so it is
measured. The gain is the ratio of recent energies: vowels set it, and fainter sounds share it.
"""

from libc.math cimport sqrtf

from base.rows cimport clamp, row_dot, row_scale_line
from base.tape cimport tape_at

cdef const float MOST_GAIN = 16  # either way: a sung fundamental can lose 20 dB to a warp
cdef const float SILENCE = 1e-30  # a hop's energy, so that the gain returns to 1
# A hop's decay of the energies: 50 ms, or 170 for a mapping, which sets each sound's level itself.
cdef const float MEMORY = 0.9, EXACT_MEMORY = 0.97
cdef const float FORGOTTEN = 1e4  # energy ratio, 40 dB: what was that much louder counts no more
# A gain that lags is biased, which a second one makes up, over a second.
cdef const float TRIM_MEMORY = 0.995, MOST_TRIM = 1.2
cdef const float TRIM_FORGOTTEN = 60  # the ratio of the two energies after a short pause


cdef void leveller_reset(Leveller* self) noexcept nogil:
    self[0] = Leveller(0, 0, 0, 0, 1)


cdef float hop_energy(const float* rows, int stride, int channels, int hop) noexcept nogil:
    cdef float energy = SILENCE
    cdef int channel
    for channel in range(channels):
        energy += row_dot(rows + channel * stride, rows + channel * stride, hop)
    return energy


cdef void leveller_apply(
    Leveller* self, Filter* voice, const Tape* source, int64_t start, float exactness, float pause
) noexcept nogil:
    """Make the finished hop as loud as `source` at `start`. A pause is left as it is."""
    cdef int channel, channels = source.channels, hop = voice.hop
    cdef float heard = hop_energy(tape_at(source, 0, start), source.stride, channels, hop)
    cdef float made = hop_energy(voice.sums, voice.stride, channels, hop)
    cdef float memory = MEMORY + exactness * (EXACT_MEMORY - MEMORY)
    memory = min(memory, FORGOTTEN * max(heard, made) / (self.heard + SILENCE))
    self.heard = memory * self.heard + heard
    self.made = memory * self.made + made
    cdef float gain = clamp(sqrtf(self.heard / self.made), 1 / MOST_GAIN, MOST_GAIN)
    memory = min(TRIM_MEMORY, TRIM_FORGOTTEN * self.heard / (self.owed + SILENCE))
    self.owed = memory * self.owed + heard
    self.paid = memory * self.paid + gain * gain * made
    gain *= 1 + exactness * (clamp(sqrtf(self.owed / self.paid), 1 / MOST_TRIM, MOST_TRIM) - 1)
    gain += pause * (1 - gain)
    for channel in range(channels):
        row_scale_line(
            voice.sums + channel * voice.stride, self.gain, (gain - self.gain) / hop, hop
        )
    self.gain = gain
