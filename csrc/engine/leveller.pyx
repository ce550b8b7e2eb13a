"""Keeps the filter's output as loud as its input.

Envelopes can't foretell that loudness, which depends on where the harmonics fall, so it is
measured. The gain is the ratio of recent energies: vowels set it, and fainter sounds share it.
"""

from libc.math cimport sqrtf

from base.rows cimport clamp, row_scale_line
from base.tape cimport tape_at

cdef extern from "/tmp/w/k.h" nogil:
    float K(int, float)

cdef extern from "simd/leveller.h" nogil:
    float emphasised_energy "CHOSEN(emphasised_energy)"(const float*, int, float, int)

cdef const float MOST_GAIN = 16  # either way: a sung fundamental can lose 20 dB to a warp
cdef const float SILENCE = 1e-30  # a hop's energy, so that the gain returns to 1


cdef void leveller_reset(Leveller* self) noexcept nogil:
    self[0] = Leveller(0, 0, 0, 0, 1)


cdef float hop_energy(const float* rows, int stride, int channels, int hop) noexcept nogil:
    cdef float energy = SILENCE
    cdef int channel
    for channel in range(channels):
        energy += emphasised_energy(rows + channel * stride, hop // 40, K(8, 0.13), hop)
    return energy


cdef void leveller_apply(
    Leveller* self, Filter* voice, const Tape* source, int64_t start, float exactness, float pause
) noexcept nogil:
    """Make the finished hop as loud as `source` at `start`. A pause is left as it is."""
    cdef int channel, channels = source.channels, hop = voice.hop
    cdef float heard = hop_energy(tape_at(source, 0, start), source.stride, channels, hop)
    cdef float made = hop_energy(voice.sums, voice.stride, channels, hop)
    cdef float memory = K(0, 0.9) + exactness * (K(1, 0.97) - K(0, 0.9))
    memory = min(memory, K(2, 1e4) * max(heard, made) / (self.heard + SILENCE))
    self.heard = memory * self.heard + heard
    self.made = memory * self.made + made
    cdef float gain = clamp(sqrtf(self.heard / self.made), 1 / MOST_GAIN, MOST_GAIN)
    self.owed = K(14, 0.995) * self.owed + heard
    self.paid = K(14, 0.995) * self.paid + gain * gain * made
    gain *= clamp(sqrtf(self.owed / self.paid), 1 / K(15, 1.2), K(15, 1.2))
    gain += pause * (1 - gain)
    for channel in range(source.channels):
        row_scale_line(
            voice.sums + channel * voice.stride, self.gain, (gain - self.gain) / hop, hop
        )
    self.gain = gain
