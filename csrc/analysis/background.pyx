"""Tells pauses from speech, by a frame's height: how far it is above the background in any zone.

It is a gate. Voicing above the background opens it, and consonants pass while it is held open.
Unvoiced sound opens it only by outlasting a breath, as a whisper does. Until then it may be either.
"""

from libc.math cimport fabsf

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
cdef const int RECENT_HOPS = 20  # the time constant of the mean from which sound swings
cdef const float SWING_HEIGHT = 1.2  # the height that a swing counts for
cdef const float NOISE_HEIGHT = 0.6  # that steady noise reaches. At twice that, a consonant passes.
cdef const float STIR_HEIGHT = 1  # that a fluttering fan reaches. Twice that isn't the room.
cdef const int OPENING = 10  # hops of holding that a hop of speech earns
cdef const int HOLD_HOPS = 60  # the most: a cluster of consonants
cdef const int TAIL_HOPS = 22  # after speech, in which the faintest sound is part of it: a closure
cdef const int FADE_HOPS = 10  # over which the gate closes


cdef Pause background_hear(
    Background* self, const float* envelope, int points, float f0
) noexcept nogil:
    """Take the next frame."""
    cdef float swing = 0, height = follow(self, envelope, points, f0, &swing)
    # Sound that starts a recording has no height until it first dips, but it swings.
    cdef float stirs = clamp(max(height, SWING_HEIGHT * swing) / STIR_HEIGHT - 1, 0, 1)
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
    cdef float speech = 1 if f0 else clamp(height / NOISE_HEIGHT - 1, 0, 1)
    speech = max(speech, clamp((self.held - HOLD_HOPS + TAIL_HOPS) / <float>FADE_HOPS, 0, 1))
    speech *= min(self.held, FADE_HOPS) / <float>FADE_HOPS
    return Pause(1 - speech, 1 - max(speech, stirs))


cdef float follow(
    Background* self, const float* envelope, int points, float f0, float* swing
) noexcept nogil:
    """Update the levels, set how far any zone is from its recent mean, and return the height."""
    cdef int zone, width = points // ZONES
    cdef float above, height = 0, loudest = DIGITAL_SILENCE
    cdef float now[ZONES]
    for zone in range(ZONES):
        now[zone] = row_sum(envelope + zone * width, width) / width
        loudest = max(loudest, now[zone])
    if loudest == DIGITAL_SILENCE:
        self.audible = self.learnt = 0
    if self.audible < 2 * ENVELOPE_DELAY:  # The window is still filling.
        self.audible, self.recent = self.audible + 1, now
        return 0
    for zone in range(ZONES):
        swing[0] = max(swing[0], fabsf(now[zone] - self.recent[zone]))
        self.recent[zone] += (now[zone] - self.recent[zone]) / RECENT_HOPS
    if not f0:
        self.learnt = min(self.learnt + 1, RISE_HOPS)
    for zone in range(ZONES if self.learnt else 0):
        above = now[zone] - self.levels[zone]
        if above < 0 or not f0:
            self.levels[zone] += above / min(self.learnt, FALL_HOPS if above < 0 else RISE_HOPS)
        height = max(height, now[zone] - self.levels[zone])
    return height
