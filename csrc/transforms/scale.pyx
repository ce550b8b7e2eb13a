"""The notes of a musical scale, in equal temperament."""

from libc.math cimport floorf, log2f

cdef const float A4_OCTAVES = 10.75  # above note 0, which is then under 1 Hz


cdef Scale scale_of(const double* values) noexcept nogil:
    """The key is in semitones above C. Bit n of the scale is the note n semitones above the key."""
    cdef int notes = <int>values[1] << <int>values[0]
    return Scale((notes | notes >> 12) & 0xFFF, log2f(values[2]) - A4_OCTAVES)


cdef inline int first_note(Scale self, int note, int direction) noexcept nogil:
    while not scale_has(self, note):
        note += direction
    return note


cdef int scale_nearest(Scale self, float pitch) noexcept nogil:
    cdef int whole = <int>floorf(pitch)
    cdef int below = first_note(self, whole, -1), above = first_note(self, whole + 1, 1)
    return below if pitch - below <= above - pitch else above


cdef int scale_step(Scale self, int note, int steps) noexcept nogil:
    """The note so many steps from one of the scale's."""
    cdef int _, direction = 1 if steps > 0 else -1
    for _ in range(steps * direction):
        note = first_note(self, note + direction, direction)
    return note
