"""A frame's description, which is what voices are trained on and map.

It is the envelope relative to the running speech level, then whether the frame is voiced, its log
F0 about the speaker's mean, and a 1.
"""

from libc.math cimport logf

from analysis.grid cimport LEAST_BAND, loudness
from base.rows cimport clamp
from base.running cimport weigh_in

cdef const int WINDOW_HOPS = 6  # that an envelope's window takes to fill
# Levels are in nepers: 1 is 8.7 dB.
cdef const float MEMORY = 0.998  # a voiced hop's decay of the speech level: 2.5 s of voicing
cdef const float FLOOR_RISE = 0.003  # a hop, 5 dB a second: a sentence doesn't pass for the floor
cdef const float USUAL_SNR = 4.6  # from that floor to the speech level, until speech has been heard
cdef const float MOST_SNR = 5.5  # so that the floor soon rises again after a gate has been shut
cdef const float DIGITAL_SILENCE = -20


cdef float follow(Levels* levels, const float* envelope, float f0, bint tone) noexcept nogil:
    """Update the levels, and return that of speech."""
    cdef float now = loudness(envelope, LEAST_BAND)
    levels.audible = min(levels.audible + 1, WINDOW_HOPS + 1) if now > DIGITAL_SILENCE else 0
    levels.floor = min(now, levels.floor + FLOOR_RISE)
    if levels.tone and not tone:  # It is over, and said nothing of the speech level.
        levels.speech = levels.untoned
    levels.tone = tone
    if f0:
        weigh_in(&levels.speech, now, now, MEMORY)
    else:
        levels.untoned = levels.speech
    if levels.speech.weight:
        levels.floor = max(levels.floor, levels.speech.value - MOST_SNR)
        return levels.speech.value
    if levels.audible <= WINDOW_HOPS:
        levels.floor = now
    return max(levels.floor + USUAL_SNR, now)


cdef float describe(
    Levels* levels, const float* envelope, float f0, bint tone, int band, float mean_log_f0,
    float* out,
) noexcept nogil:
    """Update the levels, write the description, and return the level that it is relative to."""
    cdef int i
    cdef float level = follow(levels, envelope, f0, tone)
    for i in range(band):
        out[i] = min(max(envelope[i] - level, DEEPEST), 2)
    out[band] = f0 > 0
    out[band + 1] = clamp(logf(f0) - mean_log_f0, -0.7, 0.7) if f0 else 0
    out[band + 2] = 1
    return level
