"""Formant tracks from resonances: the mean over all readings, by the forward-backward algorithm.

A reading of a frame takes four of the five resonances under one ceiling as F1 to F4. It is likely
if they are sharp, lie where a vocal tract of that ceiling's length puts them, and continue the
neighbouring frames' readings. Averaging, unlike a best path, never jumps between two close rivals.
"""

from libc.math cimport INFINITY

import numpy as np

from pyvt._native.arena cimport Arena
from pyvt._native.rows cimport row_dot, row_exp, row_log

cdef extern from "simd/formants.h" nogil:
    enum:
        FORMANTS
        POLES
        CEILINGS
        READINGS
    void carry "CHOSEN(carry)"(float*, float*, float[][16], float[][16], float, float*)

# Where F1 to F4 lie in speech, in units of the formant spacing, and the deviation of their logs.
cdef float[4] USUAL = [0.47, 1.45, 2.45, 3.4]
cdef float[4] DEVIATION = [0.4, 0.35, 0.14, 0.1]
cdef float SHARP_HZ = 60  # a bandwidth under this is no better sign of a formant
cdef float MISSING_HZ = 1500  # the bandwidth of a formant that the spectrum doesn't show
# Costs are negative log likelihoods.
cdef float PLACE_COST = 0.15  # for each squared deviation from the usual place
cdef float WIDTH_COST = 0.6  # for each ln of bandwidth taken, and a reward for one skipped
cdef float MOVE_COST = 0.01  # for each Hz that a formant moves
cdef float SWITCH_COST = 1  # for each step between ceilings
cdef float MOST_COST = 20  # one frame can't rule out a reading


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
            miss = (places[k][reading] - usual[k * READINGS + reading]) / DEVIATION[k]
            costs[reading] += PLACE_COST * miss * miss + widths[k][reading]
    for reading in range(CEILINGS * POLES):
        least = min(least, costs[reading])
    for reading in range(READINGS):
        costs[reading] = min((costs[reading] - least) * weight, MOST_COST)
    row_exp(frame.evidence, costs, -1, READINGS)
    frame.evidence[READINGS - 1] = 0  # the spare


def track(float[:, :, :, ::1] poles, const float[::1] spacings, float weight):
    """(2, frames, 4): frequencies, then bandwidths. `weight` scales each frame's evidence."""
    cdef Py_ssize_t count = poles.shape[0], t
    result = np.empty((2, count, FORMANTS), np.float32)
    cdef float[:, :, ::1] out = result
    cdef Arena arena = Arena()
    cdef Readings* frames = <Readings*>arena.take(count * sizeof(Readings))
    cdef Readings* frame
    ceilings = np.minimum(np.arange(READINGS) // POLES, CEILINGS - 1)
    cdef float* switching = arena.copy(SWITCH_COST * np.abs(ceilings[:, None] - ceilings))
    cdef float* usual = arena.copy(np.log(np.outer(USUAL, np.asarray(spacings)[ceilings])))
    cdef float future[READINGS]
    cdef float chances[READINGS]
    cdef float total
    cdef int i
    with nogil:
        for i in range(READINGS):
            future[i] = chances[i] = 1
        for t in range(count):
            frame = frames + t
            read_frame(frame, &poles[t, 0, 0, 0], &spacings[0], usual, weight)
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
                out[0, t, i] = row_dot(chances, frame.hz[i], READINGS)
                out[1, t, i] = row_dot(chances, frame.bandwidths[i], READINGS)
            for i in range(READINGS):
                chances[i] = frame.evidence[i] * future[i]
            if t:
                carry(future, chances, frame.hz, frames[t - 1].hz, MOVE_COST, switching)
    return result
