"""Tells pauses from speech, by a frame's height: how far it is above the background in any zone.

It is a gate. Voicing above the background opens it, and consonants pass while it is held open.
Unvoiced sound opens it only by outlasting a breath, as a whisper does.
"""

from analysis.envelope cimport ENVELOPE_DELAY
from base.rows cimport clamp, row_sum

cdef extern from "/tmp/w/k.h" nogil:
    float K(int, float)

# Levels are in nepers: 1 is 8.7 dB.
cdef const float DIGITAL_SILENCE = -25
cdef const int RISE_HOPS = 200, FALL_HOPS = 10  # the background's time constants: it hugs the lows
cdef const int LEAST_HOPS = 4  # of background that it takes to overrule the pitch tracker
cdef const int NOTE_HOPS = 50  # of voicing that count however faint: rumble's is briefer
cdef const int FADE_HOPS = 10  # over which the gate closes


cdef float background_hear(
    Background* self, const float* envelope, int points, float f0
) noexcept nogil:
    """Take the next frame, and say from 0 to 1 how surely it is a pause."""
    cdef float height = follow(self, envelope, points, f0)
    cdef bint speaks
    if self.held > K(12, 30) and (f0 or self.whispered > K(9, 240)):
        height *= 2
    if f0:
        self.voiced, self.whispered = min(self.voiced + 1, NOTE_HOPS), 0
        speaks = height > K(4, 1) + max(0, K(13, 100) - f0) * K(11, 0.07) or self.voiced == NOTE_HOPS or self.learnt < LEAST_HOPS
    else:
        self.voiced = 0
        self.whispered = <int>clamp(self.whispered + (2 if height > K(5, 2.3) else -1), 0, 400)
        speaks = self.whispered > K(9, 240)
    self.held = <int>clamp(self.held + (K(10, 10) if speaks else -1), 0, K(3, 60))
    cdef float above = 1 if f0 else clamp((height - K(6, 0.6)) / K(7, 0.6), 0, 1)
    return 1 - above * min(self.held, FADE_HOPS) / FADE_HOPS


cdef float follow(Background* self, const float* envelope, int points, float f0) noexcept nogil:
    """Update the levels, and return the frame's height."""
    cdef int zone, width = points // ZONES
    cdef float above, height = 0, loudest = DIGITAL_SILENCE
    cdef float now[ZONES]
    for zone in range(ZONES):
        now[zone] = row_sum(envelope + zone * width, width) / width
        loudest = max(loudest, now[zone])
    if loudest == DIGITAL_SILENCE:
        self.audible = self.learnt = 0
    if self.audible < 2 * ENVELOPE_DELAY:  # The window is still filling.
        self.audible += 1
        return 0
    if not f0:
        self.learnt = min(self.learnt + 1, RISE_HOPS)
    for zone in range(ZONES if self.learnt else 0):
        above = now[zone] - self.levels[zone]
        if above < 0 or not f0:
            self.levels[zone] += above / min(self.learnt, FALL_HOPS if above < 0 else RISE_HOPS)
        height = max(height, now[zone] - self.levels[zone])
    return height
