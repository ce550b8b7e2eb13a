"""Formant tracks from resonances: the mean over all readings, by the forward-backward algorithm.

A reading of a frame takes four of the five resonances under one ceiling as F1 to F4. It is likely
if they are sharp, lie where a vocal tract of that ceiling's length puts them, and continue the
neighbouring frames' readings. Averaging, unlike a best path, never jumps between two close rivals.
"""

from libc.math cimport INFINITY, log
from libc.stdlib cimport abs

from analysis.resonances cimport CEILINGS, POLES
from base.arena cimport arena_take
from base.rows cimport row_dot, row_exp, row_log

cdef extern from "simd/formants.h" nogil:
    enum:
        READINGS
    void carry "CHOSEN(carry)"(float*, float*, float[][16], float[][16], float, float*)

cdef const float SHARP_HZ = 60  # a bandwidth under this is no better sign of a formant
cdef const float MISSING_HZ = 1500  # the bandwidth of a formant that the spectrum doesn't show
# Costs are negative log likelihoods.
cdef const float PLACE_COST = 0.15  # for each squared deviation from the usual place
cdef const float WIDTH_COST = 0.6  # for each ln of bandwidth taken, and a reward for one skipped
cdef const float MOVE_COST = 0.01  # for each Hz that a formant moves
cdef const float SWITCH_COST = 1  # for each step between ceilings
cdef const float MOST_COST = 20  # one frame can't rule out a reading


cdef struct Readings:
    float hz[FORMANTS][READINGS]
    float bandwidths[FORMANTS][READINGS]
    float evidence[READINGS]  # the likelihood of this frame
    float past[READINGS]  # the chance given this frame and those before


cdef void fill_gaps(float* hz, float* bandwidths, float spacing) noexcept nogil:
    """Put a broad resonance into the widest gap for each pole that has none."""
    cdef int found, i, widest
    cdef float low, high, width, middle = 0
    for found in range(POLES):
        if hz[found]:
            continue
        width, widest, low = -1, 0, -spacing / 2
        for i in range(found + 1):
            high = hz[i] if i < found else (POLES + 0.5) * spacing
            if high - low > width:
                width, widest, middle = high - low, i, low + min(spacing, (high - low) / 2)
            low = high
        for i in range(found, widest, -1):
            hz[i], bandwidths[i] = hz[i - 1], bandwidths[i - 1]
        hz[widest], bandwidths[widest] = middle, MISSING_HZ


cdef void read_frame(
    Readings* frame, float* poles, const float* spacings, const float* usual, float weight
) noexcept nogil:
    cdef float[FORMANTS] deviation = [0.4, 0.35, 0.14, 0.1]  # of the logs of F1 to F4 in speech
    cdef float places[FORMANTS][READINGS]
    cdef float widths[FORMANTS][READINGS]
    cdef float skipped_widths[READINGS]
    cdef float* costs = frame.evidence
    cdef float* hz
    cdef float miss, least = INFINITY
    cdef int ceiling, skipped, reading, k
    for ceiling in range(CEILINGS):
        hz = poles + ceiling * 2 * POLES
        fill_gaps(hz, hz + POLES, spacings[ceiling])
        for skipped in range(POLES):
            reading = ceiling * POLES + skipped
            for k in range(FORMANTS):
                frame.hz[k][reading] = hz[k + (k >= skipped)]
                frame.bandwidths[k][reading] = hz[POLES + k + (k >= skipped)]
            # The top one may well be a sharp F5.
            skipped_widths[reading] = SHARP_HZ + (
                hz[POLES + skipped] if skipped < FORMANTS else MISSING_HZ
            )
    for k in range(FORMANTS):
        for reading in range(READINGS):
            widths[k][reading] = SHARP_HZ + frame.bandwidths[k][reading]
    row_log(&places[0][0], &frame.hz[0][0], 1, FORMANTS * READINGS)
    row_log(&widths[0][0], &widths[0][0], WIDTH_COST, FORMANTS * READINGS)
    row_log(costs, skipped_widths, -WIDTH_COST, CEILINGS * POLES)
    for k in range(FORMANTS):
        for reading in range(READINGS):
            miss = (places[k][reading] - usual[k * READINGS + reading]) / deviation[k]
            costs[reading] += PLACE_COST * miss * miss + widths[k][reading]
    for reading in range(CEILINGS * POLES):
        least = min(least, costs[reading])
    for reading in range(READINGS):
        costs[reading] = min((costs[reading] - least) * weight, MOST_COST)
    row_exp(frame.evidence, costs, -1, READINGS)
    frame.evidence[READINGS - 1] = 0  # the spare


cdef void fill_priors(float* switching, float* usual, const float* spacings) noexcept nogil:
    """The cost of going from each reading to each, and ln of where each expects its formants."""
    cdef float[FORMANTS] places = [0.47, 1.45, 2.45, 3.4]  # in units of the formant spacing
    cdef int i, j, ceiling
    for i in range(READINGS):
        ceiling = min(i // POLES, CEILINGS - 1)
        for j in range(READINGS):
            switching[i * READINGS + j] = SWITCH_COST * abs(ceiling - min(j // POLES, CEILINGS - 1))
        for j in range(FORMANTS):
            usual[j * READINGS + i] = log(<double>places[j] * spacings[ceiling])


cdef void track_formants(
    Arena* arena, float* poles, Py_ssize_t count, const float* spacings, float weight, float* out
) noexcept nogil:
    """`out` is (2, count, FORMANTS): frequencies, then bandwidths. `weight` scales each frame's
    evidence. Gaps in `poles` are filled in."""
    cdef Readings* frames = <Readings*>arena_take(arena, count * sizeof(Readings))
    cdef Readings* frame
    cdef float switching[READINGS * READINGS]
    cdef float usual[FORMANTS * READINGS]
    cdef float future[READINGS]
    cdef float chances[READINGS]
    cdef float total
    cdef Py_ssize_t t
    cdef int i
    if not frames:
        return
    fill_priors(switching, usual, spacings)
    for i in range(READINGS):
        future[i] = chances[i] = 1
    for t in range(count):
        frame = frames + t
        read_frame(frame, poles + t * CEILINGS * 2 * POLES, spacings, usual, weight)
        if t:
            carry(chances, frames[t - 1].past, frames[t - 1].hz, frame.hz, MOVE_COST, switching)
        for i in range(READINGS):
            frame.past[i] = frame.evidence[i] * chances[i]
    for t in range(count - 1, -1, -1):
        frame = frames + t
        total = row_dot(frame.past, future, READINGS)
        for i in range(READINGS):
            chances[i] = frame.past[i] * future[i] / total
        for i in range(FORMANTS):
            out[t * FORMANTS + i] = row_dot(chances, frame.hz[i], READINGS)
            out[(count + t) * FORMANTS + i] = row_dot(chances, frame.bandwidths[i], READINGS)
        for i in range(READINGS):
            chances[i] = frame.evidence[i] * future[i]
        if t:
            carry(future, chances, frame.hz, frames[t - 1].hz, MOVE_COST, switching)
