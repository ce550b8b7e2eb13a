"""Pitch-synchronous overlap-add with fractional marks (Moulines and Charpentier, 1990)."""

from libc.math cimport ceil, floor

import numpy as np

cdef extern from "simd/psola.h" nogil:
    void add_windowed "CHOSEN(add_windowed)"(
        float*, const float*, const float*, float, float, float, float, int
    )

cdef enum:
    PHASES = 128  # fractional delays in the table

cdef float[PHASES][2 * SINC_REACH] SINC


cdef _fill_sinc():
    offsets = np.arange(1 - SINC_REACH, SINC_REACH + 1) - np.arange(PHASES)[:, None] / PHASES
    taps = np.sinc(offsets) * np.cos(np.pi / 2 * offsets / (SINC_REACH + 0.4)) ** 1.5
    for phase, row in enumerate((taps / taps.sum(axis=1, keepdims=True)).tolist()):
        SINC[phase] = row


_fill_sinc()


cdef void add_half_grain(
    Span out, Span source, double time, double length, double shift, float gain, float bias
) noexcept nogil:
    """Add `gain * source(t + shift) + bias` under a window that is 1 at `time` and 0 at
    `time + length`, as far as both spans reach. A negative length makes the rising half."""
    cdef double whole = floor(shift + 0.5 / PHASES)
    cdef int phase = min(<int>((shift - whole) * PHASES + 0.5), PHASES - 1)
    cdef int64_t offset = <int64_t>whole, reach = SINC_REACH if phase else 0
    cdef int64_t start = <int64_t>ceil(min(time, time + length))
    cdef int64_t end = <int64_t>ceil(max(time, time + length))
    start = max(start, out.start, source.start + reach - offset)
    end = min(end, out.end, source.end - reach - offset)
    if start < end:
        add_windowed(
            out.data + (start - out.start), source.data + (start + offset - source.start),
            &SINC[phase][0] if phase else NULL, gain, bias,
            0.5 * (start - time) / length, 0.5 / length if end - start > 1 else 0, end - start,
        )


def psola(const float[:, ::1] rows, const double[::1] marks, const double[::1] new_marks):
    """Each channel's row has MARGIN zeros at both ends. Marks, two or more, are all in order."""
    cdef Py_ssize_t channel, i, near, last = len(marks) - 1, frames = rows.shape[1] - 2 * SINC_REACH
    result = np.zeros((len(rows), frames), np.float32)
    cdef float[:, ::1] samples = result
    cdef Span source, out
    cdef double time, rise, fall
    with nogil:
        for channel in range(rows.shape[0]):
            source = Span(<float*>&rows[channel, 0], -SINC_REACH, frames + SINC_REACH)
            out, near = Span(&samples[channel, 0], 0, frames), 0
            for i in range(new_marks.shape[0]):
                time = new_marks[i]
                while near < last and marks[near + 1] - time < time - marks[near]:
                    near += 1
                rise = marks[max(near, 1)] - marks[max(near, 1) - 1]
                fall = marks[min(near + 1, last)] - marks[min(near + 1, last) - 1]
                add_half_grain(out, source, time, -rise, marks[near] - time, 1, 0)
                add_half_grain(out, source, time, fall, marks[near] - time, 1, 0)
    return result


MARGIN = SINC_REACH
