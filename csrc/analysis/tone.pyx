"""Cuts voicing into runs, and tells a machine's tone from a voice, which can't start so steadily.

A run is a tone from the hop at which that is known, to its end.
"""

cdef const float LEAP = 1.25  # F0's ratio from one hop to the next that starts a new run
cdef const float STEADY = 1.0015  # its ratio either way, 2.6 cents, within which a noisy beep stays
cdef const int STEADY_HOPS = 11
cdef const int START_HOPS = 26  # a singer may be as steady later on


cdef inline bint within(float f0, float other, float ratio) noexcept nogil:
    return other < f0 * ratio and f0 < other * ratio


cdef void steadiness_hear(Steadiness* self, float f0) noexcept nogil:
    if not within(f0, self.f0, LEAP):
        self.age, self.tone = 0, False
    if not within(f0, self.held_f0, STEADY):
        self.held_f0, self.held = f0, 0
    self.f0 = f0
    if f0 and self.age < START_HOPS:
        self.age += 1
        self.held += 1
        self.tone |= self.held >= STEADY_HOPS
