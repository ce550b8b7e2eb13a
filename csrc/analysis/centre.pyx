"""The pitch that a singer means, beneath the vibrato, with no look-ahead.

A mean over the vibrato's period would be late for every new note. So the centre is tied to the
voice by a slack rope, as long as the vibrato is deep: vibrato hardly moves it, and a new note
drags it there at once. The depth is measured between the voice's turning points.
"""

from libc.math cimport fabsf

from base.rows cimport clamp

# Pitches are in semitones, and rates are for one hop.
cdef const float TURN = 0.25  # back from an extreme, which is then a turning point and no jitter
cdef const float MOST_SWING = 3  # between two turning points of a vibrato
cdef const int LEAST_HOPS = 8, MOST_HOPS = 27  # that such a swing takes: 3.7 to 12 Hz
cdef const float WOBBLE = 0.7  # a smaller swing is no step between notes, so it may be slower
cdef const int WOBBLE_HOPS = 80
cdef const float FADE = 0.93, REST_FADE = 0.99  # of the depth, once a turn is overdue; in a gap
cdef const float SLACK = 1.15  # depths: swings are unequal
cdef const float PULL = 0.06  # towards the voice, which takes up the slack after a new note
cdef const float MEAN_RATE = 0.025, MOST_LAG = 1.5  # of the mean: 200 ms
cdef const float STILL = 0.25  # from the mean, within which the centre isn't moving
cdef const float SAME = 0.3  # from the mean, within which a note goes on after a gap


cdef void centre_rest(Centre* self) noexcept nogil:
    """Take an unvoiced hop."""
    self.voiced = False
    self.depth *= REST_FADE


cdef float centre_movement(const Centre* self) noexcept nogil:
    """From 0 for a held note to 1 just after a step."""
    return clamp(fabsf(self.pitch - self.mean) - STILL, 0, 1)


cdef void centre_hear(Centre* self, float pitch) noexcept nogil:
    """Take a voiced hop."""
    if not self.voiced:
        begin(self, pitch)
    self.hops = min(self.hops + 1, WOBBLE_HOPS + 1)
    cdef float onward = pitch - self.extreme
    if onward * self.direction > 0:
        self.extreme = pitch
    elif fabsf(onward) > TURN:
        turn(self)
        self.direction, self.extreme = 1 if onward > 0 else -1, pitch
    if self.hops > most_hops(2 * self.depth):
        self.depth *= FADE
    self.pitch += PULL * (pitch - self.pitch)
    self.pitch = within(self.pitch, pitch, SLACK * self.depth)
    self.mean = within(self.mean + MEAN_RATE * (self.pitch - self.mean), self.pitch, MOST_LAG)


cdef inline float within(float value, float middle, float reach) noexcept nogil:
    return clamp(value, middle - reach, middle + reach)


cdef inline int most_hops(float swing) noexcept nogil:
    return WOBBLE_HOPS if swing < WOBBLE else MOST_HOPS


cdef void begin(Centre* self, float pitch) noexcept nogil:
    self.pitch = within(self.pitch, pitch, self.depth)
    if fabsf(self.pitch - self.mean) > SAME:
        self.mean = self.pitch
    self.voiced, self.extreme = True, pitch
    self.direction = self.turns = self.hops = 0


cdef void turn(Centre* self) noexcept nogil:
    """The first two calls after an onset end no whole swing."""
    cdef float swing = fabsf(self.extreme - self.turn), middle = (self.extreme + self.turn) / 2
    if self.turns == 2 and swing < MOST_SWING and LEAST_HOPS <= self.hops <= most_hops(swing):
        self.pitch, self.depth = middle, swing / 2
    self.turn, self.turns, self.hops = self.extreme, min(self.turns + 1, 2), 0
