from libc.math cimport M_LN2, log

from base.arena cimport Arena
from base.rows cimport clamp
from engine.transform cimport Frame


cdef struct PitchLine:  # in ln of Hz
    double low, high  # the source's speaking range
    double source, target, spread


cdef struct Mapping:  # one stream's use of a model: the first member of a struct
    # Writes the first `band` points of the target's envelope. Frames come in order, once each.
    void (*predict)(Mapping* self, const Frame* frame, float* wanted) noexcept nogil
    void (*reset)(Mapping* self) noexcept nogil  # or NULL


cdef struct Model:  # a trained voice: the first member of a struct
    PitchLine line
    bint adapts  # it has no source, and takes anyone's usual pitch for `line.source`
    int band  # the envelope points that it was trained on
    Mapping* (*open)(const Model* self, Arena* arena, int band) noexcept nogil  # on so many of them


cdef inline PitchLine pitch_line(
    double min_hz, double max_hz, double source, double target, double spread
) noexcept nogil:
    return PitchLine(log(min_hz), log(max_hz), source, target, spread)


cdef inline double line_shift(const PitchLine* line, double octaves) noexcept nogil:
    """Octaves from the source's F0 to the target's. Beyond the speaking range they stay the same,
    so that a sung interval is kept."""
    cdef double log_f0 = clamp(octaves * M_LN2, line.low, line.high)
    return (line.target + line.spread * (log_f0 - line.source) - log_f0) / M_LN2
