"""Tells pauses from speech, by a frame's height: how far it is above the background in any zone.

It is a gate. Voicing above the background opens it, and consonants pass while it is held open.
Unvoiced sound opens it only by outlasting a breath, as a whisper does.
"""

from analysis.envelope cimport ENVELOPE_DELAY
from base.rows cimport clamp, row_sum

# Levels are in nepers: 1 is 8.7 dB.
cdef const float DIGITAL_SILENCE = -25
cdef const int RISE_HOPS = 200, FALL_HOPS = 10  # the background's time constants: it hugs the lows
cdef const int LEAST_HOPS = 4  # of background that it takes to overrule the pitch tracker
cdef const float VOICE_HEIGHT = 1  # from which voicing opens the gate
cdef const float RUMBLE_HZ = 100, PER_RUMBLE_HZ = 0.07  # it must be higher for each Hz below that
cdef const float OPENING_SCORE = 8  # two hops of a vowel: a breath or a click may seem voiced
cdef const int NOTE_HOPS = 50  # of voicing that count however faint: rumble's is briefer
cdef const float WHISPER_HEIGHT = 2.3  # from which an unvoiced hop scores 2, and doesn't lose 1
cdef const int WHISPER_SCORE = 240, MOST_SCORE = 400  # that opens the gate: 0.6 s, beyond a breath
cdef const float NOISE_HEIGHT = 0.6  # that steady noise reaches. At twice that, a consonant passes.
cdef const int OPENING = 10  # hops of holding that a hop of speech earns
cdef const int HOLD_HOPS = 60  # the most: a cluster of consonants
cdef const int FADE_HOPS = 10  # over which the gate closes


cdef float background_hear(
    Background* self, const float* envelope, int points, float f0
) noexcept nogil:
    """Take the next frame, and say from 0 to 1 how surely it is a pause."""
    cdef float height = follow(self, envelope, points, f0)
    cdef bint speaks
    if self.held > HOLD_HOPS // 2 and (f0 or self.whispered > WHISPER_SCORE):
        height *= 2  # It takes less to keep the gate open.
    if f0:
        self.voiced, self.whispered = min(self.voiced + 1, NOTE_HOPS), 0
        speaks = height > VOICE_HEIGHT + PER_RUMBLE_HZ * max(0, RUMBLE_HZ - f0)
        self.score += height * speaks
        speaks &= self.held > 0 or self.score > OPENING_SCORE
        speaks |= self.voiced == NOTE_HOPS or self.learnt < LEAST_HOPS
    else:
        self.voiced, self.score = 0, 0
        self.whispered += 2 if height > WHISPER_HEIGHT else -1
        self.whispered = <int>clamp(self.whispered, 0, MOST_SCORE)
        speaks = self.whispered > WHISPER_SCORE
    self.held = <int>clamp(self.held + (OPENING if speaks else -1), 0, HOLD_HOPS)
    cdef float above = 1 if f0 else clamp(height / NOISE_HEIGHT - 1, 0, 1)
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
