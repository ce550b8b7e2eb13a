"""Keeps the filter's output as loud as its input.

Envelopes can't foretell that loudness, which depends on where the harmonics fall, so it is
measured. The gain is the ratio of recent energies: vowels set it, and fainter sounds share it.
"""

from libc.math cimport sqrtf

from base.rows cimport clamp, row_dot, row_scale_line
from base.tape cimport tape_at

cdef const float MOST_GAIN = 32  # either way: a mapping can take 25 dB from telephone speech
cdef const float SILENCE = 1e-30  # a hop's energy, so that the gain returns to 1
# A hop's decay of the energies: 50 ms, or a second for a mapping, which sets each sound's level.
cdef const float MEMORY = 0.9, EXACT_MEMORY = 0.995
cdef const float PEAK_MEMORY = 0.97  # 26 dB a second
cdef const float PAUSE_DECAY = 0.15  # more in a pause, after which anything may come
cdef const float MOST_FALL = 3e4  # 45 dB, from that peak to any hop
cdef const float MOST_PEAKS = 500  # of energy that is remembered: what was far louder soon goes
cdef const float DOUBT_PEAKS = 0.5  # added to both energies: at an onset the filter is filling
cdef const float MOST_TRIM = 1.25  # of a second gain, which makes up for the lag of the first


cdef void leveller_reset(Leveller* self) noexcept nogil:
    self[0] = Leveller(0, 0, 0, 0, 1)


cdef float hop_energy(const float* rows, int stride, int channels, int hop) noexcept nogil:
    cdef float energy = SILENCE
    cdef int channel
    for channel in range(channels):
        energy += row_dot(rows + channel * stride, rows + channel * stride, hop)
    return energy


cdef inline float balance(float wanted, float energy, float most) noexcept nogil:
    return clamp(sqrtf(wanted / energy), 1 / most, most)


cdef void leveller_apply(
    Leveller* self, Filter* voice, const Tape* source, int64_t start, float exactness, float pause
) noexcept nogil:
    """Make the finished hop as loud as `source` at `start`. A pause is left as it is."""
    cdef int channel, channels = source.channels, hop = voice.hop
    cdef float heard = hop_energy(tape_at(source, 0, start), source.stride, channels, hop)
    cdef float made = hop_energy(voice.sums, voice.stride, channels, hop)
    self.peak = min(self.peak, MOST_FALL * max(heard, made))
    self.peak = max((PEAK_MEMORY - PAUSE_DECAY * pause) * self.peak, heard, made)
    cdef float memory = MEMORY + exactness * (EXACT_MEMORY - MEMORY)
    memory = min(memory, MOST_PEAKS * self.peak / (max(self.heard, self.made, self.paid) + SILENCE))
    self.heard = memory * self.heard + heard
    self.made = memory * self.made + made
    cdef float doubt = exactness * DOUBT_PEAKS * self.peak
    cdef float gain = balance(self.heard + doubt, self.made + doubt, MOST_GAIN)
    self.paid = memory * self.paid + gain * gain * made
    gain *= 1 + exactness * (balance(self.heard + doubt, self.paid + doubt, MOST_TRIM) - 1)
    gain += pause * (1 - gain)
    for channel in range(channels):
        row_scale_line(
            voice.sums + channel * voice.stride, self.gain, (gain - self.gain) / hop, hop
        )
    self.gain = gain
