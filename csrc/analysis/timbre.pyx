"""What voiced envelopes say of whose voice it is, whatever its pitch.

A small network, made by tools/train_timbre.py, turns each into traits and a weight. A trait is
normal about 0 over all people, with the variance `between`. A person's weighted mean lies about
their own value, with the variance `stray + 1 / weight`.
"""

from libc.math cimport expf, fabsf, logf

from analysis.grid cimport LEAST_BAND
from base.rows cimport clamp, row_add, row_sum, row_times_matrix

cdef extern from "timbre.f32.h" nogil:
    # Each layer's matrix, with a row for each input, and its biases. Then `between` and `stray`.
    const float timbre_f32[]
    const int timbre_count

cdef const float MIDDLE_OCTAVES = 7.5  # about which log2 of F0 takes the place of the point at 0 Hz
# The network knows people partly by their microphone, which those who take turns may share.
cdef const float OWN_SHARE = 0.6  # of the evidence that like traits give
cdef const float HABIT_LEEWAY = 0.35  # octaves between two habits, beyond which they tell apart
cdef const float PER_HABIT_OCTAVE = 15  # ln of the odds
cdef const float HABIT_WEIGHT = 5  # of frames, at which a habit counts by half
# In some voices one trait swings widely from word to word, so it counts only as weight gathers.
cdef const float MOST_MISFIT = 3, MISFIT_RISE = 0.5
cdef const float MOST_RELIEF = 12  # nepers about the mean: beyond any voice's, and it stops NaN


cdef const float* layer(
    float* y, int outputs, const float* x, int inputs, const float* weights, bint rectify
) noexcept nogil:
    """Returns the next layer's weights."""
    cdef int i
    row_times_matrix(y, x, weights, inputs, outputs)
    row_add(y, weights + inputs * outputs, 1, outputs)
    for i in range(outputs if rectify else 0):
        y[i] = max(y[i], 0)
    return weights + (inputs + 1) * outputs


cdef void timbre_hear(
    Timbre* self, const float* envelope, int points, float octaves
) noexcept nogil:
    """Add a voiced frame, of which so many points are usable."""
    cdef float[TIMBRE_POINTS] shape
    cdef float[FIRST_UNITS] first
    cdef float[SECOND_UNITS] second
    cdef float[WEIGHT + 1] found
    cdef float level = row_sum(envelope + 1, LEAST_BAND - 1) / (LEAST_BAND - 1)
    cdef int i
    for i in range(TIMBRE_POINTS):
        shape[i] = clamp(envelope[i] - level, -MOST_RELIEF, MOST_RELIEF) if i < points else 0
    shape[0] = octaves - MIDDLE_OCTAVES
    cdef const float* weights = layer(first, FIRST_UNITS, shape, TIMBRE_POINTS, timbre_f32, True)
    weights = layer(second, SECOND_UNITS, first, FIRST_UNITS, weights, True)
    layer(found, WEIGHT + 1, second, SECOND_UNITS, weights, False)
    cdef float weight = 1 / (1 + expf(-found[WEIGHT]))
    found[WEIGHT] = 1
    row_add(self.sums, found, weight, WEIGHT + 1)


cdef float timbre_likeness(const Timbre* known, const Timbre* heard) noexcept nogil:
    """ln of the odds that `heard` is the person of `known`, against a stranger."""
    cdef float ours = 1 / (known.sums[WEIGHT] + 1e-6), theirs = 1 / (heard.sums[WEIGHT] + 1e-6)
    cdef const float* between = timbre_f32 + timbre_count - 2 * TRAITS
    cdef const float* stray = between + TRAITS
    cdef float[TRAITS] misfits, ratios
    cdef float trust, near, far, trait, off, ratio = 1
    cdef float most = MOST_MISFIT + MISFIT_RISE * min(heard.sums[WEIGHT], known.sums[WEIGHT])
    cdef int i
    for i in range(TRAITS):
        trust = between[i] / (between[i] + stray[i] + ours)
        far = between[i] + stray[i] + theirs
        near = far - trust * between[i]
        trait = heard.sums[i] * theirs
        off = trait - trust * known.sums[i] * ours
        misfits[i] = min(off * off / near - trait * trait / far, most)
        ratios[i] = far / near
    for i in range(TRAITS):  # Apart, so that the loop above is done in vectors.
        ratio *= ratios[i]
    cdef float apart = fabsf(known.sums[HABIT] * ours - heard.sums[HABIT] * theirs) - HABIT_LEEWAY
    apart *= PER_HABIT_OCTAVE / (1 + HABIT_WEIGHT * (ours + theirs))
    return (OWN_SHARE * logf(ratio) - row_sum(misfits, TRAITS)) / 2 - max(apart, 0)
