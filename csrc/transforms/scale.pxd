cdef enum:
    SCALE_VALUES = 3  # the key, the scale and the tuning, with which a transform's values start


cdef struct Scale:
    int notes  # bit n is set if it has the note n semitones above C
    float origin  # log2 of the F0 of note 0, a C far below any voice


cdef extern nogil:
    Scale scale_of(const double* values) noexcept
    int scale_nearest(Scale self, float pitch) noexcept
    int scale_step(Scale self, int note, int steps) noexcept


cdef inline float scale_pitch(Scale self, float octaves) noexcept nogil:
    """In semitones above note 0."""
    return 12 * (octaves - self.origin)


cdef inline bint scale_has(Scale self, int note) noexcept nogil:
    return self.notes >> (note % 12 + 12) % 12 & 1
